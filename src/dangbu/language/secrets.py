"""Redaction of credentials, before any text is cut, stored, summarised, quoted or sent.

A secret is known by its shape, not by its vendor: a private key, a long random word, a value near a secret's name, or
one in a place that only a secret takes. Every pattern is bounded or possessive, so time is linear in the text.
"""

import re
from collections.abc import Iterator
from itertools import islice

Span = tuple[int, int]

REDACTED = "[redacted]"
_COLUMN_NAMES = ("password", "비밀번호", "비번")
_LONGEST_JUDGED = 200  # A longer value is judged by its start.
_MARGIN = 8000  # Read beyond a cut, so that a secret which lies across it is seen whole, with its name.


def redact(text: str) -> str:
    lowered = text.lower()
    spans = [*_random_words(text)]
    for find, hints in _FINDERS:
        # Compiling is most of the cost in a hook, so a pattern waits until one of its hints is in the text.
        if any(map(lowered.__contains__, hints)):
            spans += find(text)
    pieces, reached = [], 0
    for start, end in sorted(spans):
        if start >= reached:
            pieces += [text[reached:start], REDACTED]
        reached = max(reached, end)
    return "".join([*pieces, text[reached:]])


def redacted_start(text: str, length: int) -> str:
    """The first characters of the redacted text, at a cost that does not grow with the rest."""
    if len(text) <= length + _MARGIN:
        return redact(text)[:length]
    start = redact(text[: length + _MARGIN])
    # What the margin's own cut has halved shows only if much before it was hidden.
    return start[: min(length, max(0, len(start) - _LONGEST_JUDGED))]


def redacted_end(text: str, length: int) -> str:
    if len(text) <= length + _MARGIN:
        return redact(text)[-length:]
    return redact(text[-length - _MARGIN :])[_LONGEST_JUDGED:][-length:]


def has_password_column(text: str) -> bool:
    """Most secrets are known by their own line, so a long output can be cut first, which is far quicker. Not these."""
    is_named = any(hint in text for hint in ("assword", "ASSWORD", *_COLUMN_NAMES[1:]))
    return is_named and _has(rf"(?i)[|,\t] *(?:{'|'.join(_COLUMN_NAMES)}) *[|,\t\r\n]", text)


def _matches(pattern: str, text: str) -> Iterator[re.Match[str]]:
    return re.finditer(pattern, text, re.ASCII)  # So that a Korean particle is no part of the word that it follows.


def _has(pattern: str, text: str) -> bool:
    return re.search(pattern, text, re.ASCII) is not None


def _is(pattern: str, text: str) -> bool:
    return re.fullmatch(pattern, text, re.ASCII) is not None


# What a value looks like.

_UUID = r"(?i:[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})"
_PLACEHOLDER = (
    r"\$(?:[A-Z_\d]+|[a-z_]+)|<.*>|\[.*|\$?\{.*|\$\(.*|%\w+%|\W+|.*(?:://|\.\.\.|\$\{|\*\*\*|(?i:xxxx)).*"
    r"|(?i:true|false|null|none|undefined|str(?:ing)?|text|required|optional|hidden|redacted|your[_-].*)"
)
_NO_VALUE = (
    rf"{_PLACEHOLDER}|#[\da-fA-F]{{6}}|(?i:sha\d+):.*"  # A colour, or a digest.
    r"|[A-Za-z_./-]+\*|(?:\*[*.]|\^[(\[]).*"  # A glob, or a regex.
    r"|(?:[<(]|(?:[~.]*|\$\w+)[/\\]|--?[a-z-]+\b|\d?>).*|[A-Za-z_][\w.]{2,}[(\[<].*"  # A path, an option, or a call.
    r"|[\w@/-]+(?:\.[\w/-]+)*\.(?:[a-z_]+|[a-z]+(?:[A-Z][a-z]+)+|[A-Z_\d]+)!?(?::\d+)*"  # A member, or a file.
    r"|v?\d+(?:[.:/~-]\d+)+\w?|localhost:\d+|(?:a-z|A-Z|0-9)+"  # A version, a port, or a range.
    r"|(?i:(?:sha|aes|rsa|md|base|utf|argon|pbkdf|[ehr]s|oauth|uuidv?|ed|pkcs|x?chacha|rfc|gpt)-?\d+"  # An algorithm.
    r"(?:id|o|url|gcm|cbc|(?:[+-]|with).*)?)"
)
_PLAIN_NAME = (
    r"[A-Za-z]+\d?[a-z]*!?|[a-z\d]+(?:[_/-][a-z\d]+)+|[A-Z\d]+(?:[_-][A-Z\d]+)+|\d+[a-z]+|1Password"
    r"|@[A-Z][A-Za-z.]+|[a-z/-]+(?:@v\d|(?:@|[=>~]=)\d\d?\.[\d.]+)"  # An annotation, or a package with its version.
)
# What words and names seldom have: a change of case that starts no word, a digit beside a letter, four consonants in
# a row, a rare letter. 99 identifiers and paths in 100 have under 0.2 for each character; random text has about 0.6.
_ODDITY = r"(?=[a-z][A-Z](?![a-z]{2})|[A-Z]{2}[a-z]|[A-Za-z]\d|\d[A-Za-z]|(?i:[b-df-hj-np-tv-xz]{4}|[jqxz]))"


def _is_random(value: str, shortest: int) -> bool:
    if len(value) < shortest:
        return False
    return 4 * len(re.findall(_ODDITY, value)) > len(value) or _has(rf"(?=\d*[a-f])[\da-f]{{32}}|{_UUID}", value)


def _has_both_cases(value: str) -> bool:
    return 10 * min(sum(map(str.isupper, value)), sum(map(str.islower, value))) > len(value)


def _is_password(value: str) -> bool:
    """Letters with digits or signs, in a way that no word or name has them."""
    is_mixed = _is(r"(?=.*[A-Za-z])(?=.*[\d!@#$%^&*]).{6,}", value)
    return (is_mixed and not _is(_PLAIN_NAME, value)) or (_has_both_cases(value) and _is_random(value, 8))


# A long random word.

_NAMES_A_THING = (
    r"(?i:sha\d*|md5|h1|hash|digest|fingerprint|checksum|integrity|commit|revision|ssh-\w+|address|base64|커밋|해시|주소)"
    r"|(?<![a-z])(?i:u?u?id)|Id"
)
_PREFIX = r"(?:[a-z][A-Za-z\d]{1,16}|[A-Z]{2,10})[_.-](?:(?:[a-z]{2,10}\d{0,2}|[A-Z]{3,10}|v?\d+)[_.-]){0,3}"
_PREFIX_OF_A_KEY = r"(?i:(?:[sr]k|pat|key|token|secret|[_-]api|live|test|xox.)[_-])"


def _random_words(text: str) -> Iterator[Span]:
    """A prefix and a long random tail, or a longer one alone. What is called an id or a digest is none."""
    for found in _matches(r"(?<![\w+/.-])(?:(?<=\\)[nrt])?+([\w+/.-]{20,}+={0,2})", text):
        word, start = found[1].rstrip("."), found.start(1)
        if not _has(r"[A-Z\d][a-z]?[A-Z\d]", word):  # Most paths end here.
            continue
        if _is_token(word[:_LONGEST_JUDGED]):
            if not _has(rf"(?:{_NAMES_A_THING})\W{{0,5}}$|\\$", text[max(0, start - 30) : start]):
                yield start, start + len(word)
            continue
        # In a path, a random name is a file's or a page's, unless it has a prefix and both cases.
        for part in _matches(rf"(?<=/){_PREFIX}[\w.-]{{16,}}+", word):
            if _has_both_cases(part[0]) and _is_token(part[0][:_LONGEST_JUDGED]):
                yield start + part.start(), start + part.end()


def _is_token(word: str) -> bool:
    if _has(rf"\.[a-z]{{1,6}}(?:/|$)|^/\w+/\w*[a-z]{{4}}|^(?:--|(?:{_NAMES_A_THING})[_-])|xxxx", word):
        return False
    if _is(r"(?:AKIA|ASIA)[A-Z\d]{16}|[A-Za-z]{1,3}[G-Zg-z][\da-f]{32}(?:-\d)?", word):  # A prefix with no joint.
        return True
    prefix = re.match(_PREFIX, word)
    tail = word[prefix.end() :] if prefix else word
    if prefix and (_has(_PREFIX_OF_A_KEY, prefix[0]) or _is(r"[a-z]{3}\.[A-Za-z\d]+", word)):
        return "/" not in tail and _is_random(tail, 16)
    is_mixed = _has_both_cases(tail) and not _has(_UUID, tail)
    # The ids that APIs give to things have the same shape, with a tail of up to 26 characters.
    if prefix and "/" not in tail[:27]:
        return (is_mixed or _has(r"[A-Za-z\d]{27}", tail)) and _is_random(tail, 27)
    return is_mixed and _is_random(word, 32)


# A private key.


def _private_keys(text: str) -> Iterator[Span]:
    """With whatever numbers or quotes its lines. If its start was cut off, the lines but the last are random words."""
    edge = r"-----%s [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----"
    begin, end, between = edge % "BEGIN", edge % "END", r"(?:\\[nr]|[^A-Za-z/]){0,30}?"
    whole = rf"{begin}(?:[^-]|-(?!----[BE]))*+{end}"
    unfinished = rf"{begin}(?:{between}[A-Za-z\d+/=]{{16,}}+)++"
    last_line = rf"(?<![\w+/])(?P<last>[A-Za-z\d+/]{{4,}}+=*+)[\"',; +]{{0,5}}(?:\\[nr]|[\r\n]){between}{end}"
    for found in _matches(f"{whole}|{unfinished}|{last_line}", text):
        if found["last"] or _has(r"[A-Za-z\d+/]{16}", found[0]):  # Prose names the two edges too.
            yield found.span()


# A value near a secret's name.

_PASSWORD_NAME = (
    r"pass(?:word|wd|phrase|code)|secret|identified by|(?<=_)pass(?![a-z])|(?:(?<![a-z])pw|(?-i:Pw))(?![a-z])"
    r"|(?:(?<!must )(?<!should )(?<!tests )(?-i:\bpass)|pwd)(?=[\"']? ?[:=])"
    r"|비밀 ?번호|비번|패스(?:워드|프레이즈)|암호(?!화)|시크릿(?! ?(?:모드|창|탭))"
)
_KEY_NAME = r"token|key|credential|bearer|authorization|signature|(?<![a-z])(?:sig|auth)(?![a-z])|토큰|키"
_NAME_START = r"(?=p[aw]|s[ei]|id|to|ke|cr|be|au|[비패암토시키])"  # Three times as quick with it.
_NAME = rf"(?i){_NAME_START}(?:(?P<password>{_PASSWORD_NAME})|{_KEY_NAME})(?=(?P<suffix>[\w-]{{0,30}}))"
# From a name to its value: quotes, Markdown, a table's bar, `=>`, a comma in a call, or YAML's next line.
_LINK = (
    r"(?:\s{1,40}value[:=]|[ \t\"'`:=|]|[\]>](?!@)|(?<=[가-힣])\(|\*\*|\\(?=\")|(?<=[A-Z][\"']),|(?<=[:*])\r?\n"
    r"|(?:is|to)\b|[은는이가을를](?= )){1,60}+"
)
# Printable, up to a quote, a comma, a semicolon, a tag, an escape, or the next parameter of an address.
_VALUE = rf"(?:(?!&\w+=|</|\\[nrt\"])[!#-&(-+\--:<-_a-{{}}~]){{1,{_LONGEST_JUDGED}}}"
_QUOTED_VALUE = (
    rf"(?<=(?P<quote>[\"'`]))(?:(?!\\\"|(?P=quote))[!-~]|(?<=\w) (?=\w)){{1,{_LONGEST_JUDGED}}}(?=\\?(?P=quote))"
)
_GIVEN = f"(?P<link>{_LINK})(?P<value>{_QUOTED_VALUE}|{_VALUE})"
_MOST_WORDS_BETWEEN = 6
_UNIT = r" ?(?:자|번|회|개|비트|바이트|char|bit|byte|times)|년|초(?!기)"


def _named_values(text: str) -> Iterator[Span]:
    reached = 0
    for name in _matches(_NAME, text):
        if name.start() < reached:
            continue
        given = re.compile(_GIVEN, re.ASCII).match(text, name.end("suffix"))
        if span := _given_span(given) if given and _is_secret(name, given) else _further_on(name, given):
            reached = span[1]
            yield span


def _given_span(given: re.Match[str]) -> Span:
    return given.span("value") if given["quote"] else _bare_span(given.string, *given.span("value"))


def _is_secret(name: re.Match[str], given: re.Match[str]) -> bool:
    """Of the value that directly follows a name. After a password's, even a plain word may be one."""
    link, value = given["link"], given["value"] if given["quote"] else _bare(given["value"])
    after, is_assigned = given.string[given.end() : given.end() + 8], _has("[:=]", link)
    if _is(_PLACEHOLDER if given["quote"] in ("'", '"') and name["password"] else _NO_VALUE, value):
        return False
    if " " in value:  # Mostly a label or a message.
        return bool(name["password"]) and not name["suffix"] and name[0].isupper() and link[-2:-1] == "="
    if name["suffix"]:  # As in SECRET_KEY_BASE, but also in PASSWORD_MIN_LENGTH.
        return not _has(_NAMES_A_THING, name["suffix"]) and _is_random(value, 16)
    if not name["password"]:
        full_name = name.string[max(0, name.start() - 7) : name.end()]
        is_plainly_one = is_assigned and _has("(?i)(?:(?:api|access|secret).?key|token|credential)$", full_name)
        return _is_random(value, 16) or (is_plainly_one and _is_password(value))
    if _is_password(value):
        return True
    if _is(r"\d{4,}|[A-Za-z]{4,}\d", value):
        return not re.match(_UNIT, after)
    if len(value) < 4 or _is(r"(?i)(?:new|old|current)?[_-]?(?:password|secret)", value):
        return False
    is_a_variable = name[0].isupper() and link[-1] == "="
    is_a_literal = bool(given["quote"]) and link[-1] != "`" and (is_assigned or name[0].isupper())
    ends_a_line = _has(r"^\r?(?:\n|$)", after) and _is(r"[a-z-]{6,}|(?:[A-Z][a-z]+){3,}|.*\d.*", given["value"])
    return is_a_variable or is_a_literal or (is_assigned and ends_a_line)


def _further_on(name: re.Match[str], given: re.Match[str] | None) -> Span | None:
    """A few words on in the same sentence, where only the look of a value can tell."""
    text, reach = name.string, name.end() + 2 * _LONGEST_JUDGED
    if name["suffix"] not in ("", "s"):
        return None
    is_code = given is not None and "=" in given["link"]  # There, only a literal is a value.
    # A password may stand alone on the next line.
    line_end = rf"\n(?![!-~]{{6,{_LONGEST_JUDGED}}}\r?(?:\n|$))" if name["password"] else r"\n"
    words = re.compile(rf"\*\*|{_VALUE}|[가-힣]+|{line_end}", re.ASCII).finditer(text, name.end("suffix"), reach)
    for word in islice(words, _MOST_WORDS_BETWEEN + 1):
        value = _bare(word[0])
        if _has(rf"^(?:{_NAMES_A_THING})[은는]?$|\n|\w=[^=]|^\\|\[redacted", word[0].rstrip(":")):
            return None
        if len(value) >= 6 and text[word.start() - 1] in ("\"'" if is_code else "\"'`* \t\n"):
            looks_so = _is_password(value) if name["password"] else _has(r"\d", value) and _is_random(value, 20)
            looks_so = looks_so and not _is_about_secrets(name, word)
            if (looks_so or _is_random(value, 32)) and not _is(rf"{_NO_VALUE}|{_UUID}", value):
                return _bare_span(text, *word.span())
        if word[0].endswith((".", "?")) and value[-1:].isalpha():
            return None
    return None


def _is_about_secrets(name: re.Match[str], word: re.Match[str]) -> bool:
    """Whether the sentence says how secrets are handled, so that this word names a place, a tool or a code."""
    between, after = name.string[name.end() : word.start()], name.string[word.end() : word.end() + 4]
    if _has(r"[:=]|\b(?:is|are)\b", between) or (_has(r"\d", word[0]) and _has(r"[!@#$%^&*]", word[0])):
        return False
    is_in_general = name[0].lower() == "secret" and name["suffix"] == "s"
    is_a_place = _has(r"(?<!type)(?<!put)(?<!log) (?:in|from|via) $", between) and after != " to "
    is_another_thing = _has(r"^ (?:error|rule|policy|에러|오류|검증|규칙|정책|알고리즘|모듈)", between)
    return is_in_general or is_a_place or _has("^에(?![요용])", after) or is_another_thing


def _bare(value: str) -> str:
    """Without the sentence's or the markup's own marks."""
    return value.rstrip(".:?)]}>").removesuffix("**").rstrip(".:")


def _bare_span(text: str, start: int, end: int) -> Span:
    if end - start < _LONGEST_JUDGED:
        return start, start + len(_bare(text[start:end]))
    rest = re.compile(r"[\w+/=.%-]*", re.ASCII).match(text, end)
    return start, rest.end() if rest else end


# A place that only a secret takes.


def _in_addresses(text: str) -> Iterator[Span]:
    password = r"://[^\s:/@]{0,100}:(?!\d+/|[$<{\[*]|password@)([^\s\"'`]{1,200}?)@(?=[\w.-]+(?![\w.!#$%^&*-]*@)|\[)"
    user = r"://([\w-]{20,200})@(?=\w)"
    webhook = r"(?:hooks\.slack\.com/services|/webhooks)/((?=[\w/-]{0,60}\w{20})[\w/-]+)"
    for found in _matches(f"{password}|{user}|{webhook}", text):
        yield found.span(found.lastindex or 0)


def _in_headers(text: str) -> Iterator[Span]:
    basic = r"(?i:authorization[\"']?: *[\"']?(?:basic|token|bearer)) +((?=\S{0,40}[\d=])[\w.~+/-]{8,}+=*)"
    cookie = r"(?i:cookie): *((?=[^\n]{0,200}=\w{8})[\w-]{1,60}=[!#-&(-~]++(?:(?<=;) [!#-&(-~]++)*+)"
    for found in _matches(f"{basic}|{cookie}", text):
        yield found.span(found.lastindex or 0)


def _in_commands(text: str) -> Iterator[Span]:
    """The option that takes a password has one letter, which means other things to other programs."""
    glued = r"(?:mysql|mariadb)\w{0,8} [^\n]{0,200}?(?<= )-p"
    apart = r"(?:(?:login|sshpass|mongo\w{0,8}) [^\n]{0,200}?(?<= )-p|redis-cli [^\n]{0,200}?(?<= )-a) +"
    user = r"curl [^\n]{0,200}?(?<= )(?:-u|--user) +[\"']?[^\s:]{1,100}:"
    prose = "password|with|on|in|or|and|for|to|flag|option"  # A rule about the option gives it no value.
    for found in _matches(rf"\b(?:{glued}|{apart}|{user})[\"']?((?![$<{{\[-]){_VALUE})", text):
        if not _is(prose, _bare(found[1])):
            yield found.span(1)


def _after_an_option(text: str) -> Iterator[Span]:
    for found in _matches(rf"(?<!mkdir) -[pPaw] [\"']?((?=\S{{0,40}}[A-Z])(?=\S{{0,40}}[a-z]){_VALUE})", text):
        if not _has("[/:_-]", found[1]):
            yield from _if_a_password(text, *found.span(1))


def _in_logins(text: str) -> Iterator[Span]:
    """As people give them: `admin / hunter22`, `hunter22 as the password`, and `echo hunter22 | sudo -S`."""
    account = r"(?:(?i:\b(?:log ?in|account|credentials|admin)\b)|계정|로그인|@\w)[^\n/]{0,40}$"
    for found in _matches(rf" / [\"'`]?({_VALUE})", text):
        if _has(account, text[max(0, found.start() - 60) : found.start()]):
            yield from _if_a_password(text, *found.span(1))
    called = r" (?:(?:as|is) (?:the|my|its) (?:\w{1,20} )?password|비(?:밀번호|번)|\| sudo -S)"
    last_word = re.compile(r"(?<![!-~])[\"'`]?([!#-&(-_a-~]++)[\"'`]?(?: ?(?:[이가을를]|이게|이거))?$")
    for found in _matches(called, text):
        if before := last_word.search(text, max(0, found.start() - _LONGEST_JUDGED), found.start()):
            yield from _if_a_password(text, *before.span(1))


def _if_a_password(text: str, start: int, end: int) -> Iterator[Span]:
    value = _bare(text[start:end])
    if _is_password(value) and not _is(_NO_VALUE, value):
        yield start, start + len(value)


def _in_tables(text: str) -> Iterator[Span]:
    """The column under a password's name, in Markdown, CSV or a database's output."""
    column, start = None, 0
    for line in text.split("\n"):
        cells = re.split(r"[|,\t]", line)
        if column is not None and column < len(cells) > 1:
            value = cells[column].strip(" \r`\"'")
            if _is(_VALUE, value):
                at = start + line.index(value, sum(len(cell) + 1 for cell in cells[:column]))
                yield from _if_a_password(text, at, at + len(value))
        elif "-+-" not in line:
            names = (cell.strip().lower() in _COLUMN_NAMES for cell in cells)
            column = next((at for at, is_it in enumerate(names) if is_it and at), None)
        start += len(line) + 1


_PASSWORD_HINTS = ("pass", "pw", "secret", "identified by", "비밀", "비번", "패스", "암호", "시크릿")
_KEY_HINTS = ("token", "key", "credential", "bearer", "auth", "sig", "토큰", "키")
_FINDERS = (
    (_private_keys, ("private key",)),
    (_named_values, _PASSWORD_HINTS + _KEY_HINTS),
    (_in_addresses, ("://", "hooks")),
    (_in_headers, ("authorization", "cookie:")),
    (_in_commands, ("mysql", "mariadb", "login ", "sshpass", "mongo", "redis-cli", "curl ")),
    (_after_an_option, (" -p ", " -a ", " -w ")),
    (_in_logins, (" / ", " password", " 비밀번호", " 비번", "sudo -s")),
    (_in_tables, _COLUMN_NAMES),
)
