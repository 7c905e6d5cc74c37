"""Building the extension as a .vsix, with no Node, and handing it to the editors on this machine."""

import contextlib
import io
import json
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path
from typing import Any
from xml.sax.saxutils import escape

from dangbu import __version__
from dangbu.home.errors import DangbuError
from dangbu.home.files import make_state_folder, state_path, when_free, write_atomically
from dangbu.home.locale import tr
from dangbu.home.text import one_line, shorten

EXTENSION_ID = "dangbu.dangbu"
_SOURCE = Path(__file__).with_name("extension")
_EDITORS = ("code", "cursor", "code-server")
_MAC_APPLICATIONS = {"code": "Visual Studio Code", "cursor": "Cursor"}  # These don't put themselves on PATH.
_EDITOR_SECONDS = 120
_CONTENT_TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "application/javascript",
    ".json": "application/json",
    ".md": "text/markdown",
    ".svg": "image/svg+xml",
    ".vsixmanifest": "text/xml",
}
_XML = '<?xml version="1.0" encoding="utf-8"?>'


def editors() -> list[str]:
    """The command lines of the editors that are installed."""
    found = []
    for name in _EDITORS:
        bundled = f"/Applications/{_MAC_APPLICATIONS.get(name, name)}.app/Contents/Resources/app/bin"
        if path := shutil.which(name) or shutil.which(name, path=bundled):
            found.append(path)
    return found


def installed() -> list[str]:
    """The editors that have the extension."""
    found = []
    for editor in editors():
        with contextlib.suppress(DangbuError):  # One that cannot run must not keep us from the others.
            found += [editor] if EXTENSION_ID in _run(editor, "--list-extensions").lower().split() else []
    return found


def install(dry_run: bool = False) -> list[str]:
    """What was done, as lines for the user."""
    path, found = _vsix_path(), editors()
    if dry_run:
        commands = [f"{editor} --install-extension {path} --force" for editor in found]
        return [tr(f"Would build {path}", f"만들 파일: {path}"), *commands]
    make_state_folder()
    write_atomically(path, build_vsix())
    if not found:
        how = tr(
            "Neither code, cursor nor code-server is on PATH. In your editor, run 'Extensions: Install from VSIX…' on:",
            "PATH에 code, cursor, code-server가 없습니다. 편집기에서 '확장: VSIX에서 설치…'로 이 파일을 설치하세요:",
        )
        return [how, path]
    lines, failures = [], []
    for editor in found:
        try:
            _run(editor, "--install-extension", path, "--force")
        except DangbuError as error:
            failures.append(str(error))
            continue
        name = Path(editor).stem
        lines.append(
            tr(
                f"Installed the sidebar in {name}. Reload its window, then open dangbu in the activity bar.",
                f"{name}에 사이드바를 설치했습니다. 창을 다시 불러온 뒤 작업 표시줄에서 dangbu를 여세요.",
            )
        )
    if failures:
        failures.append(tr(f"You can install this file by hand: {path}", f"이 파일을 직접 설치해도 됩니다: {path}"))
    if not lines:
        raise DangbuError("\n".join(failures))
    return lines + failures


def uninstall(dry_run: bool = False) -> list[str]:
    found = installed()
    if dry_run:
        return [f"{editor} --uninstall-extension {EXTENSION_ID}" for editor in found]
    for editor in found:
        _run(editor, "--uninstall-extension", EXTENSION_ID)
    when_free(lambda: Path(_vsix_path()).unlink(missing_ok=True))
    names = [Path(editor).stem for editor in found]
    return [tr(f"Removed the sidebar from {name}.", f"{name}에서 사이드바를 제거했습니다.") for name in names]


def build_vsix() -> bytes:
    """The extension remembers this interpreter, because an editor's PATH is not the terminal's."""
    sources = (path for path in sorted(_SOURCE.rglob("*")) if path.suffix in _CONTENT_TYPES)
    files = {f"extension/{path.relative_to(_SOURCE).as_posix()}": path.read_text("utf-8") for path in sources}
    package = json.loads(files["extension/package.json"]) | {"version": __version__}
    package["dangbu"] = {"python": sys.executable}
    files["extension/package.json"] = json.dumps(package, indent=2)
    files["extension.vsixmanifest"] = _manifest(package, json.loads(files["extension/package.nls.json"])["description"])
    types = "".join(f'<Default Extension="{suffix}" ContentType="{kind}"/>' for suffix, kind in _CONTENT_TYPES.items())
    namespace = "http://schemas.openxmlformats.org/package/2006/content-types"
    files["[Content_Types].xml"] = f'{_XML}\n<Types xmlns="{namespace}">{types}</Types>\n'
    vsix = io.BytesIO()
    with zipfile.ZipFile(vsix, "w") as archive:
        for name, text in files.items():
            member = zipfile.ZipInfo(name)
            member.external_attr = 0o100644 << 16
            archive.writestr(member, text, zipfile.ZIP_DEFLATED)
    return vsix.getvalue()


def _manifest(package: dict[str, Any], description: str) -> str:
    return f"""{_XML}
<PackageManifest Version="2.0.0" xmlns="http://schemas.microsoft.com/developer/vsx-schema/2011">
  <Metadata>
    <Identity Language="en-US" Id="{package["name"]}" Version="{__version__}" Publisher="{package["publisher"]}"/>
    <DisplayName>{escape(package["displayName"])}</DisplayName>
    <Description xml:space="preserve">{escape(description)}</Description>
    <Properties>
      <Property Id="Microsoft.VisualStudio.Code.Engine" Value="{package["engines"]["vscode"]}"/>
      <Property Id="Microsoft.VisualStudio.Code.ExtensionKind" Value="workspace"/>
    </Properties>
  </Metadata>
  <Installation><InstallationTarget Id="Microsoft.VisualStudio.Code"/></Installation>
  <Dependencies/>
  <Assets>
    <Asset Type="Microsoft.VisualStudio.Code.Manifest" Path="extension/package.json" Addressable="true"/>
  </Assets>
</PackageManifest>
"""


def _vsix_path() -> str:
    return state_path("dangbu.vsix")


def _run(editor: str, *arguments: str) -> str:
    try:
        done = subprocess.run(
            [editor, *arguments],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=_EDITOR_SECONDS,
            check=False,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise DangbuError(f"{editor} {arguments[0]}: {error}") from error
    if done.returncode:
        raise DangbuError(f"{editor} {arguments[0]}: {shorten(one_line(done.stderr or done.stdout), 400)}")
    return done.stdout
