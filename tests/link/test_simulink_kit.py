"""The MATLAB files in GNU Octave, against layouts.py."""

import numpy as np
import pytest

from bridge.simulink import write_kit
from bridge.wire import layouts
from bridge.wire.messages import pack, pack_command, pack_feet, pack_markers, pack_plan
from tests.link.octave import needs_octave, octave


def test_the_command_writes_the_kit_and_keeps_a_users_changes(cli, tmp_path):
    assert cli("simulink", tmp_path / "kit").returncode == 0
    edited = tmp_path / "kit/tripcore_build_model.m"
    edited.write_text("mine")
    refused = cli("simulink", tmp_path / "kit")
    assert refused.returncode == 1 and "--replace" in refused.stderr
    assert edited.read_text() == "mine"
    assert cli("simulink", tmp_path / "kit", "--replace").returncode == 0
    assert edited.read_text().startswith("function")


def test_the_kit_needs_no_64_bit_integers_which_a_model_lacks_by_default(tmp_path):
    assert not [file.name for file in write_kit(tmp_path) if "int64" in file.read_text()]


@needs_octave
def test_matlab_packs_every_message_as_python_does(tmp_path):
    feet = {"sequence": 7, "time": 1.5, "left_ankle": [1, 2, 3], "right_ankle": [4, 5, 6]}
    toes = {"left_toe": [7, 8, 9], "right_toe": [10, 11, 12]}
    turns = {"left_rotation": [13, 14, 15, 16], "right_rotation": [17, 18, 19, 20]}
    pelvis = {"pelvis": [21, 22, 23], "pelvis_rotation": [24, 25, 26, 27]}
    calls = {
        "feet": pack_feet(**feet),
        "tripcore_pack_long_feet(feet, 7:9, (10:12)', 13:16, 17:20, 21:23, 24:27)": pack_feet(
            **feet, **toes, **turns, **pelvis
        ),
        "tripcore_pack_long_feet(feet, [NaN 0 0], 10:12, [], [], 21:23, 24:27)": pack_feet(
            **feet, **pelvis
        ),
        "tripcore_pack_landings(feet, 1, 7:9, 2, 10:12)": pack(
            layouts.LANDINGS, **feet, left_state=1, left_landing=[7, 8, 9],
            right_state=2, right_landing=[10, 11, 12],
        ),
        "tripcore_pack_landings(feet, 0, 7:9, 1, NaN(3, 1))": pack(layouts.LANDINGS, **feet),
        "tripcore_pack_markers(int32(7), 1.5, 1:3, [-3.697314e28 0 0], single(7:9))": pack_markers(
            7, 1.5, [[1, 2, 3], [np.nan] * 3, [7, 8, 9]]
        ),
        "tripcore_pack_plan(2, 1, 0.35, 1, 0.05)": pack_plan(2, "left", 0.35, 1, 0.05),
        "tripcore_pack_plan(3, 2, 4, 5, 6, 7, 8)": pack_plan(3, "right", 4, 5, 6, 7, 8),
        "tripcore_pack_plan(4, 0)": pack_plan(4, None),
        "tripcore_pack_command(4, 3)": pack_command(4, 3),
        "tripcore_pack_command(3, 1, -0.5, 0.25)": pack_command(3, 1, -0.5, 0.25),
    }  # fmt: skip
    code = "feet = tripcore_pack_feet(uint32(7), 1.5, single(1:3), (4:6)');\nresult = {"
    code += "\n".join(f"typecast({call}, 'uint8')" for call in calls) + "};"
    assert list(map(bytes, octave(tmp_path, code)[0])) == list(calls.values())


@needs_octave
def test_matlab_finds_every_field_of_the_verdict(tmp_path):
    values = [7304, 1, 102, 103, 2, *range(105, 112), 255, *range(113, 164)]
    result, _ = octave(tmp_path, f"result = tripcore_unpack_verdict({values});")
    slots = layouts.VERDICT.slots
    assert {name: np.ravel(field).tolist() for name, field in result.items()} == {
        name: values[slots[name]] for name in slots.keys() - {"kind", "version"}
    }


STAND_INS = {
    **dict.fromkeys(["load_system", "new_system", "open_system", "add_block", "add_line"], ""),
    "bdIsLoaded": "varargout = {false};",
    "set_param": "global kept; kept = varargin{3};",
    "get_param": """global kept known; varargout = {kept};
        if strcmp(varargin{2}, 'DialogParameters')
            varargout = {cell2struct(known, known, 2)};
        end""",
}


@needs_octave
@pytest.mark.parametrize("size_parameter", ["DataSize", "Dimensions"])
def test_the_model_builder_reports_a_parameter_that_the_block_lacks(tmp_path, size_parameter):
    """Against stand-ins for Simulink's functions: this shows nothing about Simulink itself."""
    for name, body in STAND_INS.items():
        (tmp_path / f"{name}.m").write_text(f"function varargout = {name}(varargin)\n{body}\nend")
    (tmp_path / "sfroot.m").write_text(
        "classdef sfroot\nmethods\nfunction chart = find(varargin)\nchart = struct();\n"
        "end\nend\nend"
    )
    known = f"SampleTime Host Port LocalPort DataType EnableBlockingMode {size_parameter}"
    code = f"global known; known = regexp('{known}', ' ', 'split'); tripcore_build_model();"
    _, printed = octave(tmp_path, code)
    assert ("by hand" in printed) == (size_parameter != "DataSize")
    assert ("Receive: DataSize = [64 1]" in printed) == (size_parameter != "DataSize")
