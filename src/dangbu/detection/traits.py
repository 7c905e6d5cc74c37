"""What else a quote tells, for showing it to an agent or sorting it in a report. Cheap enough for hooks."""

from dangbu.language.phrases import Bilingual, Phrases, words_of

CATEGORIES = ("stopped", "scope", "unverified", "misunderstood", "slow", "wrong", "ignored", "other")

_POINTER = Bilingual(
    r"(?i)\b(?:(?:do|doing|did|use|using|touch|run|add|change|delete|remove|say|write|like|not|of|for|about)"
    r" (?:this|that|these|those)"
    r"(?=\s*(?:$|[,.!;—-]|again\b|ever\b|any ?more\b|way\b|instead\b|from\b|in\b|with|unless\b|before\b))"
    r"|(?:this|that|these|those|the other|the same)"
    r" (?:one|way|kind|sort|file|folder|director|script|command|flag|pattern|approach|thing)"
    r"|^(?:[\w']++ ){1,3}(?:it|them)\b|^(?:this|that)(?:'s| is| was) (?!an? \S+ (?:repo|project)))",
    r"\b(?:[이그저요](?:거|것|건|걸|게|렇게|딴|따위|쪽)|[이그저]런 ?(?:거|건|것|식|짓|방식)|거기|방금|해당"
    r"|[이그저] (?:파일|폴더|명령|스크립트|방식|옵션|부분))",
)
_ROLE = Bilingual(
    r"(?i)\b(?:you(?:'re| are) (?:just |only |now )?(?:the|an?|my|our) (?!\w+ (?:wrong|right))"
    r"|your (?:only )?(?:role|job) |act as\b|orchestrat|delegat|sub-?agents?\b|(?:main|lead|worker) agent)",
    r"(?:^| )(?:너는|넌|당신은) .{0,40}[너어자가터더저원트할](?:이?야|이?다|입니다|예요|이에요)\b"
    r"|(?:너의|네|니|당신의) ?역할|오케스트레이|위임|(?:서브|하위|메인) ?에이전트|에이전트(?:한테|에게)",
)

_COMPLAINTS = Phrases(
    {
        "ignored": """i_told_you told_you i_said ive_said already_said already_told how_many_times you_keep ^again
            once_again you_ignored we_agreed didnt_i as_discussed it_again
            라고_했 말했 랬잖 랬지 라니까 몇_번을 몇_번_말 자꾸 맨날 무시했 기로_했
            또_그러 또_그랬 또_안""",
        "unverified": """verify verified actually_run actually_test did_you_run did_you_test did_you_check
            did_you_actually did_you_even didnt_run didnt_test didnt_check havent_checked without_running
            without_testing without_checking claim you_said_it exit_code guess guessing assume assuming made_that_up
            making_up say_its tell_me_it_works
            검증_안 검증도 확인도_안 확인_안 확인한_거 안_해봤 해보지도 돌려보
            했다며 다더니 성공이라고 됐다고 고쳤다고 된다고
            종료_코드 추측 지어내 지어냈""",
        "stopped": """dont_stop why_did_you_stop whyd_you_stop stop_asking dont_ask keep_going carry_on just_do_it
            finish without_stopping no_need_to_ask
            멈추지 왜_멈 끊지 묻지_마 묻지_말 물어보지_마 물어보지_말 그만_물어 끝까지 마저 일일이""",
        "scope": """didnt_ask never_asked who_asked who_told only_asked scope unrelated anything_else the_rest ^only
            half you_skipped left_out dont_touch do_not_touch more_than alone
            시키지_않 시키지도 시킨 요청_안 요청한_적 한_적_없 누가 범위
            나머지 다른_건 절반 빼먹 누락 건드리지 마음대로 멋대로""",
        "misunderstood": """not_what i_meant i_mean misunderstood misread the_other not_that talking_about i_wanted
            other_way wasnt_clear
            그게_아니 말이_아니 말한_건 말한_거 내_말은 내_의도 뜻이_아니 잘못_이해 오해
            그거_말고 엉뚱 반대로 라는_게""",
        "slow": """slow too_long forever so_long faster hurry overkill overcomplicating overengineering
            over_engineering too_complicated too_much verbose in_circles wasting waste
            느려 오래 빨리 너무_길 과해 과하 너무_복잡 장황 낭비 오버_엔지니어링""",
        "wrong": """wrong incorrect broke broken not_right not_true doesnt_work didnt_work still_fails worse bug
            mistake revert undo
            틀렸 틀린 잘못 깨졌 깨먹 망가 고장 안_되잖 안_고쳐 날렸 날아갔 되돌려 원복""",
    }
)
_MOST_TELLING_FIRST = ("ignored", "unverified", "stopped", "scope", "misunderstood", "slow", "wrong")


def leans_on_context(quote: str) -> bool:
    """Whether a quote points at something ("don't do that", "그거 쓰지 마"), and so needs its request beside it."""
    return _POINTER.is_in(quote)


def is_about_role(quote: str) -> bool:
    """Whether a habit casts the main agent in a part ("you are the orchestrator") that is not its sub-agents'."""
    return _ROLE.is_in(quote)


def category(text: str) -> str:
    """Which of `CATEGORIES` a correction complains of."""
    found = _COMPLAINTS.find(words_of(text))
    return next((name for name in _MOST_TELLING_FIRST if name in found), "other")
