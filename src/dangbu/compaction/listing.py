"""A list of files on one line. A long folder is named once, as a shell would: `src/shop/{cart.py, tax.py}`."""

from collections.abc import Sequence

from dangbu.compaction.files import TouchedFile

_SAVING_WORTH_BRACES = 24


def file_line(state: str, files: Sequence[TouchedFile], left_out: int) -> str:
    names = _grouped([(file.path.split("/"), file.ref) for file in files], "")
    return f"- {state}: {', '.join(names)}" + (f" (+{left_out} earlier)" if left_out else "")


def _grouped(files: list[tuple[list[str], str]], folder: str) -> list[str]:
    """`folder` is the part of their path that the files share and that is not yet written."""
    names: list[str] = []
    subfolders: dict[str, list[tuple[list[str], str]]] = {}
    for (first, *rest), ref in files:
        if rest:
            subfolders.setdefault(f"{first}/", []).append((rest, ref))
        else:
            names.append(f"{first} ({ref})")
    if not names and len(subfolders) == 1:
        ((subfolder, inside),) = subfolders.items()
        return _grouped(inside, folder + subfolder)
    names += (name for subfolder, inside in subfolders.items() for name in _grouped(inside, subfolder))
    if len(folder) * (len(names) - 1) < _SAVING_WORTH_BRACES:
        return [folder + name for name in names]
    return [f"{folder}{{{', '.join(names)}}}"]
