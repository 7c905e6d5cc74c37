"""A project with instruction files."""

import subprocess

from support.hooks import HostSession

RULES = "# Shop\n\n## Git\n\n- Never run `git push --force`.\n- Keep commits small.\n"
RULES_KO = "# 쇼핑몰\n\n## Git\n\n- `git push --force`는 절대 하지 마세요.\n- 커밋은 작게 나눕니다.\n"
FORCE = "git push --force"


class Repository:
    def __init__(self, dangbu):
        self.dangbu = dangbu

    def git(self, *args):
        command = ["git", "-c", "user.name=A", "-c", "user.email=a@example.com", *map(str, args)]
        subprocess.run(command, cwd=self.dangbu.project, env=self.dangbu.env, check=True, capture_output=True)

    def write(self, name, content):
        path = self.dangbu.project / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def adopt(self, content=RULES, name="AGENTS.md"):
        """The ids of all that is adopted afterwards."""
        self.write(name, content)
        return [rule["id"] for rule in self.dangbu.json("adopt", "--yes")["rules"]]

    def offered(self, *args):
        return [f"{rule['file']}:{rule['line']}" for rule in self.dangbu.json("adopt", *args)["rules"]]

    def stops(self, command=FORCE, **session):
        output = HostSession(self.dangbu, **session).shell(command)
        assert not output.notice
        return output.specific.get("permissionDecision") == "deny"
