"""pytest on a Windows Python under Wine, as a Korean user: code page 949, and a name with Hangul and a space.

PYTHONPATH=tests python -m support.wine PYTEST_ARGS...

It needs Debian on x86-64, and micromamba. All else is fetched into a cache folder, and nothing is installed.
"""

import hashlib
import platform
import shutil
import subprocess
import sys
import tomllib

from support.tools import CHECKOUT, MACHINE, Unavailable, cached, conda_create, run

PYTHON = "3.11"  # A later one asks WMI for the system's name, which ends it under Wine 8.
USER = "홍 길동"
# pip reads a requirement's conditions for the system that it runs on, so what only Windows needs is named here.
TEST_PACKAGES = ["colorama", "psutil", "pywin32", "editables", "hypothesis", "pytest", "pytest-xdist"]


def wine():
    """Debian's Wine, with those of its libraries that this machine lacks."""

    def unpack(folder):
        apt = folder / "apt"
        for name in ("lists", "archives"):
            (apt / name / "partial").mkdir(parents=True)
        own = [f"-oDir::State::Lists={apt}/lists", f"-oDir::Cache={apt}", "-oDebug::NoLocking=true", "-qq"]
        run("apt-get", *own, "update")
        wanted = ["wine64", "libwine", "libz-mingw-w64", "binutils-mingw-w64-x86-64"]
        run("apt-get", *own, "install", "--download-only", "--reinstall", "--no-install-recommends", *wanted)
        for package in (apt / "archives").glob("*.deb"):
            run("dpkg", "--extract", package, folder)
        shutil.rmtree(apt)
        # Debian's wrapper looks for it in /usr.
        shutil.copy(folder / "usr/lib/wine/wineserver64", folder / "usr/lib/wine/wineserver")
        # What the package's install script does: Wine loads from its own folder only what bears this mark.
        zlib = bytearray((folder / "usr/x86_64-w64-mingw32/lib/zlib1.dll").read_bytes())
        zlib[64:96] = b"Wine builtin DLL".ljust(32, b"\0")
        (folder / "usr/lib/x86_64-linux-gnu/wine/x86_64-windows/zlib1.dll").write_bytes(zlib)
        # Wine takes its code page from the locale's name alone.
        shutil.copytree("/usr/lib/locale/C.utf8", folder / "locales/ko_KR.UTF-8")

    return cached("wine", unpack)


def add_random_source(system):
    """Wheels built with Rust need ProcessPrng, which Wine 8 has only under its older name."""
    if not (library := system / "bcryptprimitives.dll").exists():
        exports = library.with_suffix(".def")
        exports.write_text("EXPORTS\nProcessPrng = advapi32.SystemFunction036\n", encoding="ascii")
        run(wine() / "usr/bin/x86_64-w64-mingw32-ld", "--shared", "--entry=0", "-o", library, exports)


class Windows:
    def __init__(self, folder):
        self.folder = folder
        self.python = folder / "drive_c/users" / USER / "venv/Scripts/python.exe"
        self.env = {
            "PATH": "/usr/bin:/bin",
            "HOME": str(folder),
            "USER": USER,
            "LC_ALL": "ko_KR.UTF-8",
            "LOCPATH": str(wine() / "locales"),
            "LD_LIBRARY_PATH": str(wine() / "usr/lib/x86_64-linux-gnu"),
            "WINEPREFIX": str(folder),
            "WINESERVER": str(wine() / "usr/lib/wine/wineserver"),
            "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe=",
            "WINEDEBUG": "-all",
        }

    def run(self, *argv):
        """Its exit code. Python does not start under Wine unless all three streams are pipes."""
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        with subprocess.Popen([wine() / "usr/lib/wine/wine64", *argv], cwd=CHECKOUT, env=self.env, **pipes) as process:
            process.stdin.close()
            with open(process.stdout.fileno(), encoding="utf-8", errors="replace", closefd=False) as lines:
                for line in lines:
                    print(line, end="", flush=True)
        return process.returncode

    def set_up(self):
        base, wheels = self.folder / "drive_c/Python", self.folder / "drive_c/wheels"
        self.folder.mkdir()
        self._must("wineboot", "--init")
        self._must("winecfg", "-v", "win10")
        (self.folder / "dosdevices/w:").symlink_to(CHECKOUT)  # An editable install cannot name a path with Hangul.
        add_random_source(self.folder / "drive_c/windows/system32")
        conda_create(base, "--platform", "win-64", f"python={PYTHON}")
        project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text(encoding="utf-8"))
        packages = [*project["project"]["dependencies"], *project["build-system"]["requires"], *TEST_PACKAGES]
        for_windows = ["--platform", "win_amd64", "--python-version", PYTHON, "--only-binary", ":all:"]
        pinned = ["--constraint", CHECKOUT / "constraints.txt"]
        run(sys.executable, "-m", "pip", "download", *for_windows, *pinned, "--dest", wheels, *packages)
        self._must(base / "python.exe", "-m", "venv", rf"C:\users\{USER}\venv")
        offline = ["--quiet", "--disable-pip-version-check", "--no-index", "--find-links", r"C:\wheels"]
        self._must(self.python, "-m", "pip", "install", *offline, *TEST_PACKAGES, "--editable", ".")

    def _must(self, *argv):
        if self.run(*argv):
            raise Unavailable(f"under Wine, this failed: {' '.join(map(str, argv))}")


def main(arguments):
    if platform.machine() != "x86_64" or not shutil.which("apt-get", path=MACHINE.get("PATH")):
        raise Unavailable("the tests under Wine need Debian on x86-64")
    needs = bytes(CHECKOUT) + (CHECKOUT / "constraints.txt").read_bytes()
    name = f"windows-{PYTHON}-{hashlib.sha256(needs).hexdigest()[:8]}"
    windows = Windows(cached(name, lambda folder: Windows(folder).set_up()))
    # UTF-8 mode is for the tests' own files: what they start does not get it.
    options = ["-X", "utf8", "-X", r"pycache_prefix=C:\pycache"]
    return windows.run(windows.python, *options, "-m", "pytest", "--code-page=949", *arguments)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except Unavailable as reason:
        sys.exit(str(reason))
