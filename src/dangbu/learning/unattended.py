"""Whether a session runs with no person at it, in which case a script may have written its prompts."""

import os

from dangbu.home.hosts import Host


def is_unattended(host: Host, transcript: str, told: bool) -> bool:
    """`told` is what the host's hooks said. Where only the transcript can say, a run that keeps none is unattended."""
    if told or host.tells_unattended:
        return told
    from dangbu.transcripts.reader import read_session

    return not transcript or (os.path.isfile(transcript) and read_session(transcript).unattended)
