"""The page and its figures on disk."""

from pathlib import Path

from sabatier.errors import StorageError
from sabatier.execution.files import write_text
from sabatier.report.findings import Findings
from sabatier.report.page import render

_WRITTEN = ".written"
_BRAND = b">Sabatier report<"


def write_report(findings: Findings, folder: Path) -> Path:
    """Write `report.html` and `figures/`, where users' own files are left alone."""
    page, figures, path = render(findings), folder / "figures", folder / "report.html"
    if path.exists() and _BRAND not in path.read_bytes():
        raise StorageError(f"{path} was not written by Sabatier. Move it, or choose another --out.")
    names = {f"{name}.svg": svg for name, svg in page.figures.items()}
    record = figures / _WRITTEN
    ours = set(record.read_text(encoding="utf-8").splitlines()) if record.exists() else set()
    for file in figures.glob("*.svg"):
        if file.name not in ours:
            names.pop(file.name, None)
        elif file.name not in names:
            file.unlink()
    write_text(record, "\n".join(names))
    for name, svg in names.items():
        write_text(figures / name, svg)
    write_text(path, page.html)
    return path
