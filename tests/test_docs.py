"""Runs every `bash` and `python` block of the README and the docs, a page in one empty folder."""

import os
import re
import runpy
import shlex
from pathlib import Path

import pytest

from sabatier.cli.main import main
from scripts import reference
from tests.processes import CHECKOUT, run

PAGES = sorted([*CHECKOUT.glob("*.md"), *CHECKOUT.glob("docs/*.md")])
BLOCK = re.compile(r"^```(bash|python)\n(.*?)^```", re.MULTILINE | re.DOTALL)
SHELL_SYNTAX = re.compile(r"<<|[|>$]|&&")


def blocks(page):
    return BLOCK.findall(page.read_text(encoding="utf-8"))


def run_lines(text):
    """Sabatier's own commands run in this process, which has the libraries loaded already."""
    if SHELL_SYNTAX.search(text):
        run("bash", "-euc", text, cwd=Path.cwd())
        return
    for line in text.replace("\\\n", " ").splitlines():
        match shlex.split(line, comments=True):
            case ["sabatier", *arguments]:
                assert main(arguments) == 0, line
            case ["cd", folder]:
                os.chdir(folder)
            case [*words] if words:
                run(*words, cwd=Path.cwd())


@pytest.mark.parametrize("page", list(filter(blocks, PAGES)), ids=lambda page: page.name)
def test_the_blocks_of_a_page_run(page, tmp_path, monkeypatch):
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    monkeypatch.delenv("SABATIER_DATA_MIRROR", raising=False)
    # The other core runs tests too, so workers would only add their start-up.
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")
    names = {}
    for language, text in blocks(page):
        if language == "bash":
            run_lines(text)
        else:
            (tmp_path / "block.py").write_text(text, encoding="utf-8")
            names = runpy.run_path(str(tmp_path / "block.py"), names, "__main__")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_reference_matches_the_code():
    for name, text in reference.pages().items():
        stored = (CHECKOUT / "docs" / name).read_text(encoding="utf-8")
        assert stored == text, "run `python -m scripts.reference`"
