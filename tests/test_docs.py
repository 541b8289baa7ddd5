"""The manual's examples run, its commands and options exist, and its links lead somewhere."""

import re
import shlex
from pathlib import Path

import pytest
import typer

from tripcore_cli.main import build_app

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "python")], ids=lambda p: p.name)
def test_python_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(compile("\n".join(blocks(page, "python")), page.name, "exec"), {})


def test_commands_and_options_exist():
    commands = typer.main.get_command(build_app([])).commands
    shown = set()
    for page in PAGES:
        text = page.read_text().replace("\\\n", " ")
        for line in re.findall(r"(?:^|`|bin/)tripcore ([a-z][^`\n#]*)", text, re.MULTILINE):
            name, *words = shlex.split(line.replace("'", ""))
            if name not in commands and not any(word.startswith("--") for word in words):
                continue  # a sentence that begins with the project's name
            known = {o for p in commands[name].params for o in (*p.opts, *p.secondary_opts)}
            options = {word.strip("[]") for word in words if word.lstrip("[").startswith("--")}
            assert options <= known | {"--help"}, f"{page.name}: tripcore {line}"
            shown.add(name)
    assert shown == set(commands)


@each_page
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(), re.MULTILINE)
            assert anchor in {re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings}
