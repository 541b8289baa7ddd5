"""The manual's examples run, its commands and options exist, and its links lead somewhere."""

import re
import shlex
import socket
import time
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pytest
import typer

import tripcore
from firmware_sim.floor.forces import generated_steps
from firmware_sim.walks import generated_walk
from tests.controller.walking import Stroll
from tests.labfiles.writers import markers_of, write_c3d
from tests.loop.rig import udp
from tests.loop.running import Running
from tripcore_cli.main import build_app

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


def a_readers_own_data():
    """What the examples leave to the reader: a walk file, a sample, a frame and footsteps."""
    write_c3d(Path("walk.c3d"), markers_of(generated_walk(5), scale=1000))
    steps = {f"steps_{person}": generated_steps(person, 20) for person in (1, 2, 3)}
    stroll = Stroll(tripcore.Controller())
    (t, depth, camera, _), (_, left, right) = stroll.frame(0), stroll.sample(0)
    return dict(
        steps,
        new_steps=[np.repeat(step, 10) for step in steps["steps_1"][:3]], tripcore=tripcore, t=t,
        controller=stroll.controller, left_ankle=left, right_ankle=right, depth=depth,
        camera=camera,
    )  # fmt: skip


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "python")], ids=lambda p: p.name)
def test_python_examples_run(page, tmp_path, monkeypatch):
    """The default ports in an example become those of a loop or a socket that the test opened."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(time, "sleep", lambda seconds: None)  # examples that play in real time
    code = "\n".join(blocks(page, "python"))
    with ExitStack() as closer:
        port = sink = closer.enter_context(udp()).getsockname()[1]
        if "9764" in code:
            with udp() as placeholder:
                verdict_port = placeholder.getsockname()[1]
            port = Running(closer, "run", "--camera", "none", send_to=verdict_port).address[1]
            code = code.replace("9764", str(verdict_port))
            closer.callback(socket.setdefaulttimeout, None)
            socket.setdefaulttimeout(60)
        code = code.replace("9763", str(port)).replace("9770", str(sink))
        exec(compile(code, page.name, "exec"), a_readers_own_data())


def test_commands_and_options_exist():
    commands = typer.main.get_command(build_app([])).commands
    shown = set()
    for page in PAGES:
        text = page.read_text().replace("\\\n", " ")
        for line in re.findall(r"(?:^ *|`|bin/)tripcore ([a-z][^`\n#]*)", text, re.MULTILINE):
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
