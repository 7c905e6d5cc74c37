"""A person at each host. `claude -p`, `codex exec` and `pi -p` will not do: what they are told is never a habit."""

from support.processes import wait_until


class AtPi:
    recall, remember = "dangbu_recall", "dangbu_remember"

    def __init__(self, host):
        self.rpc = host.rpc()

    def say(self, text):
        self.rpc.prompt(text)

    def compact(self):
        self.rpc.prompt("/dangbu keep:0")

    def clear(self):
        self.rpc.request("new_session")

    def was_told(self, text):
        return any(text in toast for toast in self.rpc.toasts)


class AtCodex:
    recall, remember = "mcp__dangbu__recall", "mcp__dangbu__remember"

    def __init__(self, host):
        self.server = host.app_server()
        self.server.approve_hooks()

    def say(self, text):
        self.server.prompt(text)

    def compact(self):
        self.server.compact()

    def clear(self):
        self.server.new_thread()

    def was_told(self, text):
        hooks = (event["params"]["run"] for event in self.server.events if event.get("method") == "hook/completed")
        return any(text in entry["text"] for run in hooks for entry in run["entries"] if entry["kind"] != "context")


class AtClaude:
    """Its terminal has no protocol, so a hook of the test's own says when it is done."""

    recall, remember = "mcp__dangbu__recall", "mcp__dangbu__remember"

    def __init__(self, host):
        self._log = host.home / "claude-events"
        self._log.write_text("")
        events = ("Stop", "PostCompact", "SessionStart")
        hooks = {
            name: [{"hooks": [{"type": "command", "command": f"echo {name} >> '{self._log}'"}]}] for name in events
        }
        host.write("watch.json", {"hooks": hooks})
        self.terminal = host.terminal("--settings", host.home / "watch.json")
        self._wait_for("SessionStart", 0)

    def say(self, text):
        self._enter(text, "Stop")

    def compact(self, words=""):
        self._enter(f"/compact {words}".strip(), "PostCompact")

    def clear(self):
        self._enter("/clear", "SessionStart")

    def was_told(self, text):
        return text in self.terminal.screen

    def _enter(self, text, last_event):
        before = self._log.read_text().count(last_event)
        self.terminal.enter(text)
        self._wait_for(last_event, before)

    def _wait_for(self, event, before):
        wait_until(lambda: self._log.read_text().count(event) > before, lambda: self.terminal.screen)
        wait_until(lambda: "esc to interrupt" not in self.terminal.screen, lambda: self.terminal.screen)


def attend(host):
    """A new session, with a person at it."""
    return {"pi": AtPi, "claude": AtClaude, "codex": AtCodex}[host.program](host)
