"""Who found a record, and who vouches for it, as the command line and the sidebar name them."""

from dangbu.home.locale import tr
from dangbu.store.records import Record


def voucher(record: Record) -> str:
    """Who vouches for it, in the user's language."""
    return source_name(record.vouched_by)


def by_voucher(record: Record) -> str:
    """As a mark beside a quote, where no heading explains it."""
    return tr(f"by {voucher(record)}", f"근거: {voucher(record)}")


def source_name(source: str) -> str:
    korean = {"user": "사용자", "judge": "판정 모델", "agent": "에이전트", "detector": "자동 감지", "import": "가져옴"}
    return tr(source, korean.get(source, source))
