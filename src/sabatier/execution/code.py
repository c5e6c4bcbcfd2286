"""Fingerprints of the installed code, so that a result is never reused after its code changed."""

import hashlib
from functools import cache
from importlib.metadata import version
from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]
_SCIENCE = ("data", "sisso", "models", "evaluate", "explain", "generate", "optimize")
_LIBRARIES = ("botorch", "imbalanced-learn", "numpy", "optuna", "scikit-learn", "scipy", "torch")


def source_digest(subpackage: str) -> str:
    hasher = hashlib.sha256()
    files = (f for f in (PACKAGE / subpackage).rglob("*") if f.suffix in {".py", ".yaml", ".html"})
    for file in sorted(files, key=Path.as_posix):
        hasher.update(file.relative_to(PACKAGE).as_posix().encode())
        hasher.update(file.read_text(encoding="utf-8").encode())
    return hasher.hexdigest()[:16]


@cache
def science_digest() -> str:
    """Covers all that a split or a trial runs, and the versions of the numerical libraries."""
    releases = [version(library).split("+")[0] for library in _LIBRARIES]
    parts = [*map(source_digest, _SCIENCE), *releases]
    return hashlib.sha256(" ".join(parts).encode()).hexdigest()[:16]
