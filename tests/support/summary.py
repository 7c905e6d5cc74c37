"""A summary taken apart, so that a test can say which section a thing belongs in."""

from dangbu.compaction.summary import summarize
from dangbu.compaction.trim import trim_for_a_summary
from dangbu.language.denoise import load_denoise_rules
from dangbu.transcripts.reader import session_from


class Summary(str):
    def __getitem__(self, heading):
        if not isinstance(heading, str):
            return super().__getitem__(heading)
        return f"\n{self}".partition(f"\n[{heading}]\n")[2].partition("\n\n")[0]


def summary_of(conversation, budget=8000):
    return Summary(
        summarize(
            session_from(conversation.records, trim=trim_for_a_summary(), inner=True), load_denoise_rules(), budget
        )
    )
