"""Seeded sessions, habits and notes of any size, in Korean and English."""

import json
import os
import random

from support.conversation import Conversation

NOUNS = (
    "cart invoice coupon ledger refund shipment catalog session token parser router cache queue worker schema report "
    "export banner search review wallet tenant quota webhook locale sitemap gateway receipt address stock"
).split()
VERBS = "rename split merge validate cache sort retry log export simplify document measure".split()
KOREAN_NOUNS = "장바구니 결제 쿠폰 환불 배송 검색 리뷰 주소 재고 정산 알림 로그인".split()
KOREAN_VERBS = "고쳐줘 정리해줘 추가해줘 확인해줘 나눠줘 지워줘".split()


class Writer:
    def __init__(self, seed=1):
        self.random = random.Random(seed)

    def name(self):
        return "_".join(self.random.sample(NOUNS, 2))

    def path(self):
        return f"src/{self.random.choice(NOUNS[:8])}/{self.name()}.py"

    def request(self):
        pick = self.random.choice
        if self.random.random() < 0.5:
            return f"{pick(KOREAN_NOUNS)} 화면에서 {pick(KOREAN_NOUNS)} 처리 {pick(KOREAN_VERBS)}"
        return f"{pick(VERBS)} the {pick(NOUNS)} in {self.path()}, it takes {self.random.randrange(900)} ms now"

    def habit(self):
        return f"always {self.random.choice(VERBS)} the {' '.join(self.random.sample(NOUNS, 6))}"

    def prose(self, sentences):
        pick = self.random.choice
        return " ".join(f"The `{self.name()}` step will {pick(VERBS)} each {pick(NOUNS)}." for _ in range(sentences))

    def code(self, lines):
        return "\n".join(f'    {self.name()} = load("{self.name()}", {number})' for number in range(lines))

    def exchange(self, talk):
        """About 40 KB, most of it tool output and file contents, as in real sessions."""
        talk.user(self.habit() if self.random.random() < 0.03 else self.request())
        for _ in range(3):
            talk.call("read", {"path": self.path()}, self.code(self.random.randrange(20, 250)))
            talk.edit(self.path(), self.code(20))
            talk.run(f"grep -rn {self.name()} src | head -40", self.code(40))
        talk.run(f"pytest -q tests/test_{self.name()}.py", "." * 60 + "\n60 passed in 1.2s").agent(self.prose(8))

    def session(self, path, size, host="pi", folder="/work/shop"):
        talk = Conversation(host, folder, session_id=path.stem)
        with path.open("w", encoding="utf-8") as file:
            while file.tell() < size:
                self.exchange(talk)
                file.writelines(json.dumps(record, ensure_ascii=False) + "\n" for record in talk.records)
                talk.records.clear()
            file.flush()
            os.fsync(file.fileno())  # Or the disk is still busy with it while something is timed.
        return path
