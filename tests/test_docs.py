"""Runs the manual's examples: `pycon` blocks as doctests, and `console` blocks in a shell."""

import doctest
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import klondike

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    text = page.read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


def pages_with(language):
    pages = [page for page in PAGES if blocks(page, language)]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


@pytest.fixture(autouse=True)
def _scratch_checkout(games_dir, tmp_path, tmp_path_factory, monkeypatch):
    # The pages share a cache, since several of them review the same sample games.
    monkeypatch.setenv("KLONDIKE_CACHE", str(tmp_path_factory.getbasetemp() / "manual-cache"))
    for folder in ("replays", "examples"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    monkeypatch.setenv("LC_ALL", "C.UTF-8")


@pages_with("pycon")
def test_python_examples_give_what_they_show(page):
    source = "\n".join(blocks(page, "pycon"))
    examples = doctest.DocTestParser().get_doctest(source, {}, page.name, str(page), 0)
    results = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples)
    assert results.attempted
    assert not results.failed


@pages_with("console")
@pytest.mark.skipif(sys.platform == "win32", reason="the examples are for a POSIX shell")
def test_shell_examples_give_what_they_show(page):
    for example in re.split(r"^\$ ", "".join(blocks(page, "console")), flags=re.MULTILINE)[1:]:
        command, _, shown = example.partition("\n")
        output = subprocess.check_output(command, shell=True, encoding="utf-8", input="")
        assert doctest.OutputChecker().check_output(shown, output, doctest.ELLIPSIS), output


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / name if name else page
        assert target.exists()
        if anchor:
            prose = re.sub(r"(?ms)^```.*?^```", "", target.read_text("utf-8"))
            headings = re.findall(r"^#+ (.*)", prose.lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]


@pytest.mark.parametrize(("page", "example"), [("simulation", "simple"), ("python", "rollout")])
def test_an_example_policy_is_printed_as_it_is(page, example):
    (shown,) = blocks(ROOT / "docs" / f"{page}.md", "python")
    assert shown in (ROOT / "examples" / f"{example}.py").read_text()


def test_every_public_name_exists_and_is_documented():
    page = (ROOT / "docs" / "python.md").read_text("utf-8")
    for module in (klondike, klondike.events):
        for name in module.__all__:
            assert hasattr(module, name)
            assert re.search(rf"`{name}\b", page), name


@pytest.mark.parametrize("theme", [None, "words"])
def test_a_new_screen_needs_only_its_session_and_its_scene(theme):
    (example,) = blocks(ROOT / "docs" / "architecture.md", "python")
    program = example.replace("Settings(", f"Settings(theme={theme!r}, ")
    output = subprocess.check_output([sys.executable, "-c", program], input="xxq", text=True)
    assert output.splitlines() == [f"This is deal {seed}." for seed in (1, 2, 3)]
