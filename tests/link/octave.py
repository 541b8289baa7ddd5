"""Runs MATLAB code in GNU Octave, with the kit on its path."""

import json
import shutil
import subprocess

import pytest

from bridge.simulink import write_kit

needs_octave = pytest.mark.skipif(not shutil.which("octave-cli"), reason="Octave is not installed")


def octave(folder, code):
    """Run `code` in `folder`. Returns what it left in `result`, and what it printed."""
    write_kit(folder / "kit")
    ending = "file = fopen('result.json', 'w'); fputs(file, jsonencode(result)); fclose(file);"
    (folder / "script.m").write_text(f"addpath('kit');\nresult = struct();\n{code}\n{ending}\n")
    command = ["octave-cli", "--norc", "--quiet", "--no-history", "script.m"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=120)
    assert (folder / "result.json").exists(), done.stderr
    return json.loads((folder / "result.json").read_text()), done.stdout + done.stderr
