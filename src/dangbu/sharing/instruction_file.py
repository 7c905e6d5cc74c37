"""Adding a habit to the project's instruction file, where a team gets it with `git pull`."""

import os
import re
from pathlib import Path

from dangbu.home.errors import DangbuError
from dangbu.home.files import read_text, write_atomically
from dangbu.home.locale import language_of, tr
from dangbu.home.text import clean, decode_to_rewrite
from dangbu.language.outline import Outline, outline_of
from dangbu.language.quoting import printable
from dangbu.learning.instruction_files import InstructionLine, lines_in, read_files, refusal_of
from dangbu.store.adopted import BANS_HEADINGS, RULES_HEADINGS, mark_seen
from dangbu.store.database import Store
from dangbu.store.quotes import bare_words
from dangbu.store.records import Record

_SHARED_FILES = ("AGENTS.md", "CLAUDE.md", ".claude/CLAUDE.md")  # The others are one person's.
_MOST_STATEMENTS_OF_A_POINTER = 3
_CODECS = ("utf-8", "cp949", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be")
# A forbidden line with none of these only names a thing, such as "emoji", and needs a heading that forbids it.
_SAYS_WHAT_TO_DO = re.compile(
    r"(?i)\b(?:never|no|not|dont|avoid|stop|always|only|must|instead|without|forbidden|banned|off.limits)\b|n['’]t\b"
    r"|지 ?[마말않]|금지|말고|대신|안 ?[돼됨된되]|항상|반드시|만 (?:써|쓰|사용)"
)
_CODE = r"(?<![\\`])`[^`]+`(?!`)"
_MARKUP = re.compile(r"[<`]|(?<![A-Za-z0-9])@|~~|\]\(|\]:|__|\*\*")
_OPENS_A_BLOCK = re.compile(r"[^\w`\"'“‘(./]|_|\d+[.)]")


def shared_file(top: str) -> str:
    """The one that the project uses, or else a new AGENTS.md."""
    existing = [name for name in _SHARED_FILES if os.path.lexists(os.path.join(top, name))]
    if len(existing) > 1 and not refusal_of(first := os.path.join(top, existing[0]), top):
        text = read_text(first)
        if existing[1] in text and len(outline_of(text).statements) <= _MOST_STATEMENTS_OF_A_POINTER:
            return existing[1]
    return next(iter(existing), _SHARED_FILES[0])


def check_shareable(record: Record, project: str) -> None:
    name = record.id
    if record.file:
        problem = tr(f"it stands in {record.file} already.", f"이미 {record.file}에 있는 줄입니다.")
    elif record.project not in (project, ""):
        problem = tr("it is another project's. Share it there.", "다른 프로젝트의 기록입니다. 그곳에서 공유하세요.")
    elif not record.is_in_force:
        review = f"`dangbu review {name}`"
        problem = tr(f"it is not in force. First keep it: {review}", f"적용 중인 규칙이 아닙니다. 먼저 {review}")
    else:
        return
    raise DangbuError(f"{name}: {problem}")


def share(store: Store, record: Record, top: str, file: str, project: str) -> tuple[InstructionLine, bool]:
    """The line that says it, and whether it was written now. The record stays as it is, with its guard."""
    path, (item, headings) = os.path.join(top, file), _item_for(record)
    is_there = os.path.lexists(path)
    if is_there and (refusal := refusal_of(path, top)):
        raise DangbuError(f"{file}: {refusal}")
    with store.transaction():  # Its lock also keeps two of these from writing the file at once.
        if same := _saying(item, headings, top, file):
            return same, False
        data = Path(path).read_bytes() if is_there else b""
        text = decode_to_rewrite(data, file)
        before, added, after = _with_item(text, item, headings)
        content = _encoded_like(data, text, before + added + after, file)
        line = _only_addition(text, before + added + after, file)
        if not (line and line.text == item):
            english = "it ends in open code or a comment, or is no Markdown, so add the line yourself."
            korean = "닫히지 않은 코드나 주석으로 끝나거나 마크다운이 아닙니다. 직접 적어 주세요."
            raise DangbuError(f"{file}: {tr(english, korean)}")
        if not is_there:
            Path(path).touch()  # With the mode of any new file, which the write keeps.
        elif not os.access(path, os.W_OK):
            raise DangbuError(tr(f"{file} is read-only.", f"{file} 파일이 읽기 전용입니다."))
        known = read_files(top, [file]).lines
        write_atomically(path, content)
        mark_seen(store, project, read_files(top, [file]).lines.keys() - known)
    return line, True


def _item_for(record: Record) -> tuple[str, tuple[str, str]]:
    """Its words, and the headings under which they mean what they did."""
    if record.kind != "forbidden" or _SAYS_WHAT_TO_DO.search(record.quote):
        return _as_text(record.quote), RULES_HEADINGS
    ban = record.stated_ban(language_of(record.quote))
    reason = "" if record.quote in ban else f" ({record.quote})"
    return _as_text(ban + reason if ban else record.quote), BANS_HEADINGS


def _as_text(quote: str) -> str:
    """A word that Markdown or a host would act on, such as a comment's mark or an @import, becomes a code span."""
    words = re.findall(rf"(?:{_CODE}|\S)+", printable(quote))
    for at, word in enumerate(words):
        if _MARKUP.search(re.sub(_CODE, " ", word)) or (at == 0 and _OPENS_A_BLOCK.match(word)):
            inside = re.sub(r"(?<=.)[가-힣,.]+$", "", bare := word.replace("`", ""))
            words[at] = inside and f"`{inside}`{bare[len(inside) :]}"
    return " ".join(filter(None, words))


def _saying(item: str, headings: tuple[str, str], top: str, file: str) -> InstructionLine | None:
    """A bare name says the same only under the same heading."""

    def plain(text: str) -> str:
        return bare_words(re.sub(r"`|\*\*", "", text))

    same = (line for line in read_files(top, [file]).lines.values() if plain(line.text) == plain(item))
    return next((line for line in same if headings == RULES_HEADINGS or set(line.leads) & set(headings)), None)


def _with_item(text: str, item: str, headings: tuple[str, str]) -> tuple[str, str, str]:
    """What comes before the addition, the addition, and what follows it."""
    lines, outline = re.findall(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", text), _outline(text)
    ending = found[0] if (found := re.search(r"\r\n?|\n", text)) else "\n"
    starts = [number for number, _, _ in outline.headings]
    own = [number for number, level, words in outline.headings if words in headings and level <= 2]
    end = next((number - 1 for number in starts if own and number > own[-1]), len(lines))
    while own and not lines[end - 1].strip():
        end -= 1
    before = "".join(lines[:end])
    added = [""] * (not before.endswith(("\r", "\n")) and bool(before))
    bullet = re.match(r"[-*+] ", lines[end - 1]) if own else None
    added += [""] * bool(before and not bullet and lines[end - 1].strip())
    if not own:
        levels = [level for _, level, _ in outline.headings]
        mark = "##" if 2 in levels and 1 not in levels[1:] else "#"  # So that no heading but the title governs it.
        added += [f"{mark} {tr(*headings, language_of(text or item))}", ""]
    added.append(f"{bullet[0] if bullet else '- '}{item}")
    return before, ending.join(added) + ending, "".join(lines[end:])


def _only_addition(old: str, new: str, file: str) -> InstructionLine | None:
    """None unless one line was added, and every other says what it did."""
    before, after = ({line.key: line for line in lines_in(_outline(text), file, ())} for text in (old, new))
    changed = before.keys() ^ after.keys()
    return after.get(changed.pop()) if len(changed) == 1 else None


def _outline(text: str) -> Outline:
    return outline_of(re.sub(r"\r\n?", "\n", clean(text)))


def _encoded_like(data: bytes, old: str, new: str, file: str) -> bytes:
    """With the byte order mark that the file has, if any."""
    for codec in _CODECS:
        body = old.encode(codec, "replace")
        if data in (body, "\ufeff".encode(codec, "ignore") + body):
            try:
                return data[: len(data) - len(body)] + new.encode(codec)
            except UnicodeEncodeError:
                break
    english = "its encoding cannot hold these words. Save it as UTF-8."
    raise DangbuError(f"{file}: {tr(english, '이 파일의 인코딩으로는 적을 수 없습니다. UTF-8로 저장하세요.')}")
