"""The denoise rules, by group and name: the built-ins, and the patterns in dangbu's config and pi-vcc-ko's."""

import re
from collections.abc import Callable, Iterable
from functools import cached_property

from dangbu.home.config import Config, load_layered_config
from dangbu.home.locale import tr

SECONDS_PER_MATCH = 0.2
MAX_PATTERN_LENGTH = 2000
_LONGEST_TEXT = 4000  # Built-ins read forms of sentences, which show long before this.

_LEAD = (
    r"(?:^|[.!?,;:] +|\n[^\w\n]{0,10})(?:(?:ok(?:ay)?|alright|yes|yeah|no|now|so|and|also|then|but|next|first|just"
    r"|actually|good|great|cool)\W+)*"
)
_VERBS = (
    "add address adjust allow analy[sz]e apply ask audit build bump call change check clean clone close commit compare "
    "configure convert copy create cache debug delete deploy describe design disable document draft drop edit enable "
    "ensure explain export extract figure find finish fix format generate get give go handle hide implement import "
    "improve include inline install investigate keep kill leave lint list log look make merge migrate move open "
    "optimi[sz]e plan port print pull push put read rebase refactor release remove rename reorder replace report "
    "research reset resolve restore revert review rewrite roll run scaffold search send set ship show simplify skip "
    "sort split start stop store summari[sz]e support switch sync take tell test tidy translate try turn undo update "
    "upgrade use validate verify wire wrap write"
).replace(" ", "|")
_NO_VERBS = (
    "about after also and before but for from got had into just like love made not now only over ran saw see that "
    "then was were what when where while with"
).replace(" ", "|")
_GAP = r"[\s,.!~^ㅎㅋ]*+"

# Each describes a form of sentence, never one tool's wording, and is matched against lower-cased text.
# A name that ends in `-ko` is tried only on text that is not ASCII.
BUILTIN_RULES: dict[str, dict[str, str]] = {
    # Tried on each paragraph's opening. A hit drops that paragraph alone, so a request beside it stays.
    "agentNotices": {
        "not-from-user": r"^\W*(?:note\W+)?(?:this|the following)[\w ]{0,30} (?:was not|wasn't|is not|isn't) (?:\w+ )?"
        r"(?:by|from) the user"
        r"|^\W*the user (?:did not|didn't) (?:send|write|type) this",
        "automated": r"^\W*(?:this is an? (?:auto(?:mat(?:ed|ic)|-generated)|system|one-(?:time|off)) (?:\w+ )?"
        r"(?:message|notice|reminder|notification)\b(?! (?:feature|service|system|template)\b)"
        r"|(?:auto(?:mated)?|system)[ -](?:message|notice|reminder|notification)[\]:])",
        "later-messages": r"^\W*(?:subsequent|future|the following) (?:user )?messages will "
        r"(?:contain|include|come|be sent)\b",
        "resume": r"^\W*(?:please )?(?:continue|resume|pick up)(?: the \w+)? (?:from )?where (?:you|we) left off\W*$"
        r"|^\W*no (?:response|reply) (?:is )?(?:requested|needed|required)\W*$",
        "not-from-user-ko": r"^\W*(?:이|본|아래) ?(?:메시지|알림|내용)[은는] 사용자가 (?:직접 )?"
        r"(?:보낸|작성한|입력한) ?(?:것이|게|메시지가) 아",
        "automated-ko": r"^\W*(?:(?:이|본) ?(?:메시지|알림|공지)[은는] (?:시스템[이에]서? )?자동(?:으로)? ?(?:생성"
        r"|발송|전송)"
        r"|(?:시스템|자동) ?(?:메시지|알림)[\]:](?!.*줘))",
    },
    # Tried on each line without its bullet. A hit is no goal, and does not make its message a request.
    "goalExclusions": {
        "greeting": r"^(?:(?:hi|hello|hey|yo|good (?:morning|afternoon|evening))(?: there| all| again| claude| codex"
        rf"| pi)?{_GAP})++$",
        "acknowledgement": r"^(?:(?:ok(?:ay)?|yes|yeah|yep|sure|thanks?(?: you)?|thx|great|good|nice|cool|perfect"
        r"|got it"
        rf"|continue|proceed|go (?:on|ahead)|carry on|do it|please|lgtm|(?:sounds|looks) good)\b{_GAP})++$",
        "praise": r"^(?:(?:good (?:call|job|work|catch)|well done|i (?:like|love) (?:it|that|this)|thanks?(?: you)?"
        rf"|that(?:'s| is) (?:exactly |just )?(?:it|right|perfect|great|what i \w+)|awesome|wow)\b{_GAP})++$",
        "no-words": r"^[\W_]*$",
        "bare-label": r"^(?:#{1,6} *[\w ]{1,12}|\[[\w ]{1,24}\]):?$",
        "role-statement": r"^you(?: are|'re) an? [^.]{1,80}\.?$",
        "greeting-ko": rf"^(?:(?:안녕(?:하세요|하십니까)?|하이|ㅎㅇ|헬로|반가워요?|반갑습니다){_GAP})++$",
        "acknowledgement-ko": r"^(?:(?:네|넵|응|ㅇㅇ|ㅇㅋ|오케이|그래|좋아요?|좋습니다|고마워요?|감사합니다|ㄱㄱ|고고"
        rf"|계속|이어서|진행|해 ?줘|해 ?주세요|하자|해){_GAP})++$",
        "praise-ko": r"^(?:(?:오|와|아주|정말|딱|완벽\w{0,3}|훌륭\w{0,3}|깔끔[하해]\w{0,2}|좋[아네다]요?"
        rf"|(?:마음|맘)에 ?(?:들어|드네|든다)요?|잘 ?했\w{{1,2}}|고마워요?){_GAP})++$",
        "role-statement-ko": r"^(?:너는|당신은) [^.]{1,60}(?:전문가|개발자|엔지니어|어시스턴트)"
        r"(?:입니다|이?다|이?야)\.?$",
    },
    # Tried on a follow-up. A hit makes it a request, where a remark such as "확인했어요" is none.
    "taskVerbs": {
        "imperative": rf"{_LEAD}(?:{_VERBS}|do not|don'?t|do)"
        r"(?: (?!(?:is|was|has|looks|works|worked|passe[sd]|fails|failed)\b|\w+ed\W*$)|\W*$)",
        # Any other verb shows by its object: "center the title".
        "verb-and-object": rf"{_LEAD}(?!(?:{_NO_VERBS})\b)[a-z]{{3,}}(?<!ed)(?<!ing)(?<![^s]s) "
        r"(?:the|an?|all|every|each|my|our|these|those)\b|\bsame (?:for|with)\b",
        "asking": r"\b(?:please|pls|(?:can|could|would|will|shall) (?:you|we|u)|let'?s"
        r"|i(?:'d| would)? (?:want|need)|i(?:'d| would) like"
        r"|(?:should|must|needs? to|ha(?:ve|s) to)|how about|what about)\b",
        "question": r"\?(?:\s|$)|^(?:what|why|how|where|which)\b",
        "link": r"^https?://\S+$",
        "at-length": r"^(?s:.{100})|^(?:[\x00-\x7f]*+[^\x00-\x7f]){32}",
        "imperative-ko": r"(?:줘|주세요|주십시오|줄래|주라|[하보]세요|[해어아려춰]라|[하가보말들쓰]자"
        r"|[해어아려춰] ?봐|지 ?마|부탁\w*|바람|바랍니다"
        r"|(?<![상족요분편단일])해|바꿔|고쳐|지워|만들어|넣어|[돌올내]려|옮겨|빼|써)요?(?:[.,!~\n]|\s*$)|줘 |주세요"
        r"|지 ?마",
        "plain-imperative-ko": r"(?<![했었았됐졌왔갔봤났줬썼렸쳤겠있없좋같맞찮싫잖많고])"
        r"(?<!고마)[아어켜려쳐춰꿔워겨][.!~]*(?:\n|$)",
        "verb-left-out-ko": r"(?:똑같이|마찬가지로?|\w으로|(?<![할을볼줄갈올러이그])게)[.!~]*(?:\n|$)",
        "declared-ko": r"(?:한|꾼|든|운|린|긴|[넣잡]는)다[.!]*(?:\s|$)",
        "asking-ko": r"[고면] ?(?:싶|좋겠)|[해어아여돼]야 ?(?:해|돼|한다|함|됨|합니|겠|지|[할될])"
        r"|필요(?:해|하다|함|합니)|[할될을]까",
        "bare-noun-ko": r"(?:수정|추가|삭제|제거|구현|변경|배포|커밋|푸시|정리|개선|확인|검토|분석|적용|작성|실행"
        r"|테스트|시작|머지|리뷰|조사|등록|설명|요약|번역|생성|비교|업데이트|리팩토링)\W*$",
    },
    # Tried on each sentence that is no question, beside the detector of corrections.
    "preferencePatterns": {
        "preferring": r"\bi(?:'d| would)? (?:much |really )?(?:prefer|rather)\b|\bi (?:don'?t|do not) (?:want|like)\b",
        "lasting": r"\b(?:from now on|going forward|every time you|whenever you|next time)\b"
        rf"|{_LEAD}(?:please |we )?(?:always|never) (?!mind)\w",
        "prohibition": rf"{_LEAD}(?:please )?(?:don'?t|do not|avoid|stop \w+ing)\b"
        r"(?! (?:worry|know|think|care|see|understand))",
        "setting": r"^(?:style|format|language|naming|indent(?:ation)?|tone|rule|convention)s? ?[:=]",
        "preferring-ko": r"선호(?:해|합|한|함)",
        "lasting-ko": r"(?:앞으로는?|다음부터|이제부터|항상|절대|반드시|무조건|가급적)(?<![맨제] 앞으로).{1,80}"
        r"(?:줘|세요|해|것|라|마|써|한다|함)\W*$",
        "prohibition-ko": r"(?<!걱정하)(?<!신경 쓰)지 ?(?:마(?![자는지시])|말 ?것|말아)"
        r"|금지(?:야|다|임|입니다|예요|요)?\W*$",
        "setting-ko": r"^(?:스타일|형식|포맷|언어|네이밍|들여쓰기|말투|규칙) ?[:=]",
    },
    # Tried on each sentence, without its URLs. A hit is a problem, unless an exclusion also hits.
    "blockerPatterns": {
        "failing": r"\b(?:fail(?:s|ing|ed)|(?:is|are|still|it's|now) broken|broke|crash(?:es|ed|ing)|hangs"
        r"|blocked (?:on|by))\b",
        "not-working": r"(?:\bnot|n't) (?:yet |still )?"
        r"(?:work(?:ing)?|fixed|resolved|compil\w+|pass(?:ing)?|load(?:ing)?)\b"
        r"|\b(?:i|we) (?:still )?(?:can(?:no|')t|could(?: not|n't)|(?:was|am|were) unable to) "
        r"(?!tell|wait|remember|see why)",
        "error-seen": r"\b(?:get(?:ting)?|got|throws?|gives?|seeing|returns) (?:an? |this |the same )?(?:\w+ )?"
        r"(?:\w{0,30}(?:error|exception)|[45]\d\d)\b",
        "failing-ko": r"실패(?:해|했|합|한다|함|하[고는네])|깨[져졌집]|터[져졌집]|죽[어었습]"
        r"|멈[춰췄춥](?! ?[줘주])|막[혀혔]",
        "not-working-ko": r"안 ?(?:돼(?:요|서)|되[네는고]|됩니다|된다|됨|나[와옴]|보[여임]|열[려림]|[떠뜸])"
        r"|(?<![면선는] )(?<![면선는])안 ?돼"
        r"|(?:[작동]|동작|작동)[이을]? ?안|(?:되|보이|나오|작동하|동작하)지 않[아는습음]|못했",
        "error-seen-ko": r"(?:에러|오류|예외|버그|\b[45]\d\d)[가이]? ?(?:계속 |또 )?"
        r"(?:[나난납났남떠뜨뜹뜬떴]|발생|있|생[겨겼])",
    },
    "blockerExclusions": {
        "none-failed": r"\b(?:0|no|zero|none|nothing|without)\b(?: \w+){0,2} (?:fail|errors?|crash|broke)"
        r"|\bno longer\b",
        "since-fixed": r"^(?!.*\bstill\b)(?:.*?\b(?:now|and|but|then)\b[^.]{0,60}(?<!not )(?<!n't )\b"
        r"(?:pass(?:es|ed)?|works|fixed|succeed(?:s|ed)?|green)\b"
        r"|\W*(?:i )?(?:fixed|resolved)\b|.*?\b(?:previously|used to|was failing|were failing)\b)",
        "hypothetical": r"\b(?:if(?! i )|unless|in case|would|might|should|so that|instead of|make sure|ensure)\b"
        r"(?:(?! but )[^;]){0,80}?(?:fail|br[eo][ak]|crash|hang|error|exception|n't|\bnot\b|\b[45]\d\d)"
        rf"|^\W*(?:{_VERBS})\b.{{1,80}}\b(?:when|whenever|on)\b",
        "only-named": r"[`\"][\w ]{0,20}(?:fail|broken|crash|error|실패)[\w ]{0,20}[`\"]"
        r"|\bfail(?:ed|ing) (?:case|state|path|message|attempt|request|job)s?\b",
        "none-failed-ko": r"(?:실패|에러|오류)[가는은]? ?(?:0|없)"
        r"|(?:에러|오류)[가는도]? ?(?:(?:나|발생하|뜨)지 않|안 ?[나떠뜨뜸남])",
        "since-fixed-ko": r"^(?!.*(?:여전히|아직|그래도|데도))"
        r".*?(?:(?:해결|수정|통과|성공|복구)(?:했|됐|되었|합니다|완료)|고쳤|[았었했]던|(?:[나하]|안 ?되)던)",
        "hypothetical-ko": r"(?:실패하|[에러오류]{2}[가]? ?(?:나|발생하)|안 ?되)면|(?:실패했|났)을 ?때|경우|않도록|않게"
        r"|면 ?안 ?[돼되됩된됨]",
    },
}
GROUPS = tuple(BUILTIN_RULES)


class DenoiseRule:
    def __init__(self, group: str, source: str, name: str = "") -> None:
        self.group = group
        self.source = source
        self.name = name
        self.is_builtin = bool(name)

    def __str__(self) -> str:
        return f"{self.group}.{self.name}" if self.is_builtin else f"/{self.source}/"

    @cached_property
    def search(self) -> Callable[[str], object]:
        if self.is_builtin:
            return re.compile(self.source).search
        from dangbu.language.user_patterns import compile_pattern

        pattern = compile_pattern(self.source)
        return lambda text: pattern.search(text, timeout=SECONDS_PER_MATCH)


class DenoiseRules:
    def __init__(self, configs: Iterable[Config] = ()) -> None:
        self.warnings: list[str] = []
        self.own: dict[str, list[DenoiseRule]] = {group: [] for group in GROUPS}
        self.builtin = {
            group: [DenoiseRule(group, source, name) for name, source in named.items()]
            for group, named in BUILTIN_RULES.items()
        }
        self.configs = list(configs)
        for config in self.configs:
            self._add(config)
            self._disable(config)
            self.warnings += config.warnings

    def hit(self, group: str, text: str) -> DenoiseRule | None:
        """The first rule of the group that matches, the user's before the built-ins."""
        return self.own_hit(group, text) or self._builtin_hit(group, text)

    def own_hit(self, group: str, text: str) -> DenoiseRule | None:
        for rule in self.own[group]:
            try:
                if rule.search(text):
                    return rule
            except TimeoutError:
                self.own[group] = [other for other in self.own[group] if other is not rule]
                self._skip(
                    rule, tr("it takes too long; avoid nested repeats", "너무 오래 걸립니다. 중첩 반복을 피하세요")
                )
        return None

    def split_notices(self, text: str) -> tuple[str, DenoiseRule | None]:
        """What is left of a message without its notices, and the rule that found one."""
        if own := self.own_hit("agentNotices", text):
            return "", own
        paragraphs = text.split("\n\n")
        hits = [self._builtin_hit("agentNotices", paragraph[:300]) for paragraph in paragraphs]
        kept = [paragraph for paragraph, hit in zip(paragraphs, hits, strict=True) if not hit]
        return "\n\n".join(kept).strip(), next(filter(None, hits), None)

    def without_notices(self, text: str) -> str:
        return self.split_notices(text)[0]

    def _builtin_hit(self, group: str, text: str) -> DenoiseRule | None:
        lowered, english = text[:_LONGEST_TEXT].lower().replace("’", "'"), text.isascii()
        for rule in self.builtin[group]:
            if not (english and rule.name.endswith("-ko")) and rule.search(lowered):
                return rule
        return None

    def _add(self, config: Config) -> None:
        for misplaced in config.values.keys() & {"rule", *GROUPS}:
            problem = tr('belongs under "rules"', '항목은 "rules" 아래에 써야 합니다')
            self.warnings.append(f"{config.path}: {misplaced} {problem}")
        groups = config.get("rules")
        if groups is not None and not isinstance(groups, dict):
            self.warnings.append(
                tr(f"{config.path}: rules must be an object", f"{config.path}: rules는 객체여야 합니다")
            )
        for group in groups if isinstance(groups, dict) else ():
            if group not in GROUPS:
                self._unknown(config, f"rules.{group}")
                continue
            for source in config.strings(f"rules.{group}"):
                rule = DenoiseRule(group, source)
                if problem := _problem_with(rule):
                    self._skip(rule, problem, config.path)
                else:
                    self.own[group].append(rule)

    def _disable(self, config: Config) -> None:
        for name in config.strings("disableBuiltinRules"):
            group, _, single = name.partition(".")
            if group not in GROUPS or (single and single not in BUILTIN_RULES[group]):
                self._unknown(config, name)
            else:
                self.builtin[group] = [rule for rule in self.builtin[group] if single and rule.name != single]

    def _unknown(self, config: Config, name: str) -> None:
        self.warnings.append(
            tr(
                f"{config.path}: {name} names no rule or group; `dangbu analyze --rules` lists them",
                f"{config.path}: {name} 규칙이나 그룹은 없습니다. `dangbu analyze --rules`로 목록을 볼 수 있습니다",
            )
        )

    def _skip(self, rule: DenoiseRule, problem: str, path: str = "") -> None:
        shown = rule.source[:200].replace("\b", "\\b")
        where = f"{path}: {rule.group}" if path else rule.group
        self.warnings.append(tr(f"{where}: skipped /{shown}/: {problem}", f"{where}: /{shown}/ 건너뜀: {problem}"))


def load_denoise_rules(trial: str | None = None) -> DenoiseRules:
    """The rules in force, or those that would be with the file `trial` as dangbu's config."""
    config = load_layered_config(trial)
    rules = DenoiseRules(config.layers)
    rules.warnings[:0] = config.warnings
    return rules


def _problem_with(rule: DenoiseRule) -> str:
    if "\b" in rule.source:
        return tr(
            'it holds a backspace; in JSON, write a word boundary as "\\\\b"',
            '백스페이스 문자가 들어 있습니다. JSON에서 단어 경계는 "\\\\b"로 쓰세요',
        )
    if len(rule.source) > MAX_PATTERN_LENGTH:
        return tr(f"over {MAX_PATTERN_LENGTH} characters", f"{MAX_PATTERN_LENGTH}자를 넘습니다")
    try:
        if rule.search("") and rule.search("\0\1"):
            return tr("it matches any text", "모든 글에 일치합니다")
    except (ValueError, TimeoutError) as error:
        return str(error)
    return ""
