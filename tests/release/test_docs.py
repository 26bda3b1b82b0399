"""Each page's examples run, in order, in an empty folder."""

import re
import shlex
import subprocess
from pathlib import Path

import pytest

from tests.chat.chatbot import RIGHT, running, self_reading

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r'^```(\w+)(?: title="(.+?)")?\n(.*?)^```$', re.M | re.S)


def runnable(page):
    blocks = BLOCK.findall(page.read_text(encoding="utf-8"))
    return [block for block in blocks if block[0] in ("console", "python") or block[1]]


def matches(expected, output):
    """`...` stands for any text, and line wrapping does not count."""
    parts = [re.escape(" ".join(part.split())) for part in expected.split("...")]
    return re.fullmatch(".*".join(parts), " ".join(output.split()))


def test_the_matcher_notices_a_wrong_line():
    assert matches("VALID\n...", "VALID\n  more")
    assert not matches("VALID\n...", "INVALID\n  more")


@pytest.mark.parametrize("page", [p for p in PAGES if runnable(p)], ids=lambda page: page.name)
def test_examples(page, run, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("policies").symlink_to(ROOT / "policies")  # as in a checkout
    names = {}
    with running() as chatbot:
        monkeypatch.setenv("OPENAI_BASE_URL", chatbot.url)
        monkeypatch.setenv("OPENAI_API_KEY", "key")
        monkeypatch.setenv("ANTHROPIC_BASE_URL", chatbot.url.removesuffix("/v1"))
        monkeypatch.setenv("ANTHROPIC_API_KEY", "key")
        chatbot.will(self_reading(RIGHT))
        for language, file, text in runnable(page):
            if file:
                Path(file).parent.mkdir(exist_ok=True)
                Path(file).write_text(text, encoding="utf-8")
            elif language == "python":
                exec(compile(text, page.name, "exec"), names)
                capsys.readouterr()
            else:
                run_console(text, run)


def run_console(text, run):
    for step in re.split(r"^\$ ", text.replace("\\\n", ""), flags=re.M)[1:]:
        command, _, expected = step.partition("\n")
        program, *args = shlex.split(command)
        if program != "guardrail":
            subprocess.run(command, shell=True, check=True)
            continue
        done = run(*args)
        if expected.strip():
            assert any(matches(expected, out) for out in (done.out, done.err + done.out)), done
        else:
            assert done.code == 0, done


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    targets = re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
