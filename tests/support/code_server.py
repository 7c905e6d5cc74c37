"""The real extension in code-server, driven through Chromium."""

import contextlib
import json
import os
import shlex
import shutil
from urllib.parse import quote

from playwright.sync_api import Error, expect

from support import tools
from support.processes import PATIENCE, wait_until
from support.serving import free_port, serving

CODE_SERVER = "code-server=4.114.0"
SETTINGS = {
    "workbench.startupEditor": "none",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "chat.disableAIFeatures": True,
    "extensions.autoCheckUpdates": False,
    "extensions.autoUpdate": False,
    "git.enabled": False,
}

expect.set_options(timeout=PATIENCE * 1000)


def chromium():
    for name in ("chromium", "chromium-browser", "google-chrome"):
        if path := shutil.which(name, path=tools.MACHINE.get("PATH")):
            return path
    raise tools.Unavailable("the sidebar is tested in Chromium, which is not installed")


def _launcher(home):
    """conda-forge's own launcher keeps extensions beside itself, where they would outlive the test."""
    programs = tools.require(tools.conda, CODE_SERVER)
    command = shlex.join([str(programs / "node"), str(programs.parent / "share/code-server/out/node/entry.js")])
    launcher = home / "bin/code-server"
    launcher.parent.mkdir()
    launcher.write_text(f'#!/bin/sh\nexec {command} "$@"\n', encoding="utf-8")
    launcher.chmod(0o755)
    return launcher


class Editor:
    """One window on the project of `dangbu`, with the extension installed as a user installs it."""

    def __init__(self, dangbu, page):
        self.dangbu = dangbu
        self.page = page
        self.chat = _View(page, "chat")
        self.memory = _View(page, "memory")

    @classmethod
    @contextlib.contextmanager
    def opened(cls, dangbu, playwright, *, trusted=True, settings=None, **browser_options):
        browser_path = tools.require(chromium)
        dangbu.env["PATH"] = f"{_launcher(dangbu.home).parent}{os.pathsep}{os.defpath}"
        dangbu.env["EXTENSIONS_GALLERY"] = "{}"  # No marketplace is called.
        assert "code-server" in dangbu("install", "vscode")
        address = f"127.0.0.1:{free_port()}"
        options = ["--auth", "none", "--bind-addr", address, "--disable-telemetry", "--disable-update-check"]
        argv = ["code-server", *options, *["--disable-workspace-trust"] * trusted]
        with (
            serving(argv, dangbu.env, f"http://{address}/healthz"),
            playwright.chromium.launch(executable_path=browser_path, env=dangbu.env) as browser,
        ):
            editor = cls(dangbu, browser.new_page(viewport={"width": 1100, "height": 900}, **browser_options))
            editor.configure(settings or {})
            editor.page.set_default_timeout(PATIENCE * 1000)
            editor.page.goto(f"http://{address}/?folder={quote(str(dangbu.project))}", wait_until="commit")
            yield editor

    def configure(self, settings):
        """A remote editor takes `dangbu.path` from the machine's settings, and some others only from the user's."""
        for scope in ("User", "Machine"):
            path = self.dangbu.home / ".local/share/code-server" / scope / "settings.json"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(json.dumps(SETTINGS | settings), encoding="utf-8")

    def click_activity(self, name):
        """The first whose name begins so."""
        self.page.locator(f'.activitybar a.action-label[aria-label^="{name}"]').first.click()

    def pick_folder(self, folder):
        box = self.page.locator(".quick-input-widget input[type=text]")
        expect(box).to_have_value(f"{self.dangbu.project}/")

        def accepted():  # The dialog ignores OK while it is still reading the folder.
            with contextlib.suppress(Error):
                box.fill(f"{folder}/", timeout=5000)
                self.page.wait_for_timeout(500)
                self.page.locator(".quick-input-widget").get_by_role("button", name="OK").click(timeout=5000)
                box.wait_for(state="hidden", timeout=5000)
            return box.is_hidden()

        wait_until(accepted)

    def ask(self, text):
        turns = self.chat.locator("article").count()
        self.chat.locator("#prompt").fill(text)
        self.chat.locator("#prompt").press("Enter")
        expect(self.chat.locator("article")).to_have_count(turns + 1)
        expect(self.chat.locator("#send")).to_be_visible()


class _View:
    """The page of one of the two webviews. Their frames are alike from outside, and are replaced when hidden."""

    def __init__(self, page, name):
        self._page = page
        self._mark = f'script[src$="/{name}.js"]'

    def __getattr__(self, name):
        return getattr(self.frame(), name)

    def frame(self):
        return wait_until(self._find)

    def _find(self):
        self._page.wait_for_timeout(0)  # Lets Playwright hear of new frames.
        for frame in self._page.frames:
            with contextlib.suppress(Error):
                if frame.url and frame.query_selector(self._mark):
                    return frame
        return None
