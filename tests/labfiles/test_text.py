import re

import numpy as np
import pytest

from bridge.labfiles import read_walk, table
from tests.labfiles.checks import assert_refused, assert_same
from tests.labfiles.writers import (
    FEET,
    Y_UP,
    csv_lines,
    lines_of,
    markers_of,
    trc_lines,
    write_lines,
)
from tripcore import InputError


def each(change):
    return lambda lines: list(map(change, lines))


def european(line):
    return line.replace(",", ";").replace(".", ",")


def quoted(line, separator=","):
    return ",".join(f'"{cell}"' for cell in line.split(separator))


SAVED_AS = {
    "clean": list,
    "semicolons": each(lambda line: line.replace(",", ";")),
    "decimal commas": each(european),
    "quoted decimal commas": each(lambda line: quoted(european(line), ";")),
    "tabs and decimal commas": each(lambda line: european(line).replace(";", "\t")),
    "spaces": each(lambda line: "  " + line.replace(",", "   ")),
    "spaces after commas": each(lambda line: line.replace(",", ", ")),
    "quotes": each(quoted),
    "capitals": each(str.upper),
    "windows": lambda lines: ["\ufeff" + lines[0] + "\r"] + [line + "\r" for line in lines[1:]],
    "trailing separator": each(lambda line: line + ","),
    "minus signs": each(lambda line: line.replace("-", "\u2212")),
    "title": lambda lines: ["Trial 3, left leg first", "", "Exported,2024", *lines],
    "commented header": lambda lines: ["# " + lines[0], *lines[1:]],
    "numpy.savetxt": lambda lines: each(lambda line: line.replace(",", " "))(
        ["# " + lines[0], *lines[1:]]
    ),
    "repeated rows": lambda lines: [*lines[:90], *lines[89:], lines[-1]],
    "writetable": lambda lines: [lines[0].translate(str.maketrans("xyz", "123")), *lines[1:]],
    "empty rows": lambda lines: [lines[0], "", *lines[1:9], ",,,", "  ", *lines[9:], ",,,", ""],
    "unit row": lambda lines: [lines[0], "s" + ",m" * 18, *lines[1:]],
    "row of dashes": lambda lines: [lines[0], "-" + ",-" * 18, *lines[1:]],
    "group row": lambda lines: [",Ankles,,,,,,Toes,,,,,,Heels,,,,,", *lines],
    "text column": lambda lines: ["who," + lines[0]] + ['"Doe, J",' + row for row in lines[1:]],
    "index column": lambda lines: [f"{n - 1 if n else ''},{row}" for n, row in enumerate(lines)],
    "reversed columns": each(lambda line: ",".join(line.split(",")[::-1])),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_csv_as_people_save_it(walk, tmp_path, form, monkeypatch):
    monkeypatch.setattr(table, "BLOCK", 5000)
    lines = SAVED_AS[form](csv_lines(walk.t, markers_of(walk)))
    assert_same(read_walk(write_lines(tmp_path / "walk.CSV", lines)), walk, FEET)


@pytest.mark.parametrize(
    "form", ["{}{}", "{} {} (m)", "{}.Pos{}", "{1}_{0}", "{}_pos_{}", "{}_t{}", "{} ({})"]
)
def test_column_names(walk, tmp_path, form):
    lines = csv_lines(walk.t, markers_of(walk), form)
    assert_same(read_walk(write_lines(tmp_path / "walk.csv", lines)), walk, FEET)


@pytest.mark.parametrize(
    "form", ["clean", "windows", "decimal commas", "title", "short rows", "long rows"]
)
def test_trc(walk, tmp_path, form):
    markers = markers_of(walk, scale=1000, turn=Y_UP) | {"C7": np.full((len(walk.t), 3), np.nan)}
    change = {
        "decimal commas": each(lambda line: line.replace(".", ",")),
        "long rows": lambda lines: [*lines[:50], lines[50] + "\t1\t2\t3", *lines[51:]],
        "short rows": each(str.rstrip),
    }.get(form) or SAVED_AS[form]
    lines = change(trc_lines(walk.t, markers))
    assert_same(read_walk(write_lines(tmp_path / "walk.trc", lines)), walk, FEET)


@pytest.mark.parametrize("digits", [0, 1])
def test_a_trc_with_spaces_for_thousands(walk, tmp_path, digits):
    markers = {
        name: at + np.array([2000, 0, 0]) for name, at in markers_of(walk, scale=1000).items()
    }
    lines = trc_lines(walk.t, markers)
    for at, row in enumerate(np.hstack(list(markers.values())), 6):
        cells = lines[at].split("\t")[:2] + [f"{value:_.{digits}f}" for value in row]
        lines[at] = "\t".join(cells).replace(".", ",").replace("_", " ")
    read = read_walk(write_lines(tmp_path / "walk.trc", lines))
    np.testing.assert_allclose(read.left_ankle, markers["LANK"] / 1000, atol=0.0006)


def test_a_filler_on_every_axis_is_a_gap(walk, tmp_path):
    markers = markers_of(walk, scale=1000)
    markers["LANK"][100:103] = -9999
    path = write_lines(tmp_path / "walk.csv", csv_lines(walk.t, markers))
    assert_same(read_walk(path), walk, tolerance=0.005)


def test_a_trc_with_times_of_zero_goes_by_its_rate(walk, tmp_path):
    lines = trc_lines(walk.t, markers_of(walk, scale=1000))
    lines[6:] = [re.sub(r"\t\S+", "\t0", line, count=1) for line in lines[6:]]
    assert_same(read_walk(write_lines(tmp_path / "walk.trc", lines)), walk, FEET)


def test_vicon_csv_among_other_sections(walk, tmp_path):
    markers, frames = markers_of(walk, scale=1000), np.arange(len(walk.t)) + 57
    lines = [
        "Devices", "600", ",,Plate 1,,", "Frame,Sub Frame,Fx,Fy,Fz", ",,N,N,N",
        *["1,0,1.5,2.5,3.5"] * 500, "",
        "Trajectories", "60", ",," + ",,,".join(f"Jo Doe:{name}" for name in markers) + ",,,",
        "Frame,Sub Frame" + ",X,Y,Z" * 6, "," + ",mm" * 18,
        *lines_of(frames, 0 * frames, *markers.values()), "",
        "Model Outputs", "60", "Frame,Sub Frame,X", "1,0,5",
    ]  # fmt: skip
    path = write_lines(tmp_path / "walk.csv", lines)
    assert_same(read_walk(path), walk, FEET)
    forces = table.open_table(path, section="Devices")
    assert forces.numbers([forces.header.find("fz")]).tolist() == [[3.5]] * 500


def test_motive_csv_takes_the_measured_marker(walk, tmp_path):
    markers = markers_of(walk, ("LAnkleOut", "RAnkleOut"), turn=Y_UP)
    names = "".join(f",Skeleton 001:{name}" * 3 for name in markers)
    fitted = [position + 0.01 for position in markers.values()]
    lines = [
        "Format Version,1.23,Take Name,t,Capture Frame Rate,120.000000,Export Frame Rate,60.000000,"
        "Length Units,Meters,Coordinate Space,Global", "",
        ",Type" + ",Bone" * 4 + ",Bone Marker" * 6 + ",Marker" * 6,
        ",Name" + ",Skeleton 001:LFoot" * 4 + names * 2, ",ID" + ",1" * 16,
        "," + ",Rotation" * 4 + ",Position" * 12, "Frame,Time (Seconds),X,Y,Z,W" + ",X,Y,Z" * 4,
        *lines_of(np.arange(len(walk.t)), walk.t, walk.left_rotation, *fitted, *markers.values()),
    ]  # fmt: skip
    assert_same(read_walk(write_lines(tmp_path / "walk.csv", lines)), walk)


@pytest.mark.parametrize(("timed", "named"), [(0, 0), (0, 1), (1, 0), (1, 1)])
def test_qualisys_tsv(walk, tmp_path, timed, named):
    markers = markers_of(walk, ("Q_LAnkleOut", "Q_RAnkleOut"), scale=1000)
    names = ["Frame", "Time"] * timed + [f"{name} {axis}" for name in markers for axis in "XYZ"]
    clock = [np.arange(len(walk.t)) + 1, walk.t] * timed
    lines = [
        f"NO_OF_FRAMES\t{len(walk.t)}", "NO_OF_CAMERAS\t8", "NO_OF_MARKERS\t2", "FREQUENCY\t60",
        "NO_OF_ANALOG\t0", "ANALOG_FREQUENCY\t0", "DESCRIPTION\t--",
        "TIME_STAMP\t2024-01-02, 10:11:12.131\t1234.5", "DATA_INCLUDED\t3D",
        "MARKER_NAMES\t" + "\t".join(markers), "TRAJECTORY_TYPES\tMeasured\tMeasured",
        *["\t".join(names)] * named, *lines_of(*clock, *markers.values(), separator="\t"),
    ]  # fmt: skip
    assert_same(read_walk(write_lines(tmp_path / "walk.tsv", lines)), walk)


def with_cell(line, cell):
    def change(lines):
        cells = lines[line - 1].split(",")
        return [*lines[: line - 1], ",".join([cells[0], cell, *cells[2:]]), *lines[line:]]

    return change


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (with_cell(2, "#DIV/0!"), "line 2, column LANK_x: '#DIV/0!' is not a number"),
        (with_cell(90, '"1,234"'), "line 90.*thousands"),
        (with_cell(90, "1,5"), "line 90: 20 values under 19 columns"),
        (lambda lines: [*lines[:50], lines[50][:40], *lines[51:]], "line 51: 5 values under 19"),
        (lambda lines: [*lines[:9], lines[10], lines[9], *lines[11:]], "backwards at sample 10"),
        (lambda lines: [lines[0], *("1," + row for row in lines[1:])], "20 values under 19"),
        (lambda lines: lines[:1], "no rows of numbers"),
        (lambda lines: lines[:2], "one sample"),
        (lambda lines: lines[1:], "no markers"),
        (lambda lines: ["", " "], "is empty"),
        (lambda lines: ["x" * 2**18], "longer than"),
        (each(lambda line: line.partition(",")[2]), "--map rate=HZ"),
    ],
)
def test_a_bad_csv_is_named(walk, tmp_path, change, cause):
    lines = change(csv_lines(walk.t, markers_of(walk)))
    assert_refused(write_lines(tmp_path / "walk.csv", lines), cause)


def test_times_of_day_need_a_rate(walk, tmp_path):
    names, *rows = csv_lines(walk.t, markers_of(walk))
    path = write_lines(tmp_path / "walk.csv", [names, *("14:32:0" + row for row in rows)])
    assert_refused(path, "14:32:00.000000.*--map rate=HZ")
    assert_same(read_walk(path, mapping={"rate": 60}), walk)


def test_truncated_and_utf16_text(walk, tmp_path):
    text = "\n".join(csv_lines(walk.t, markers_of(walk)))
    (path := tmp_path / "walk.csv").write_text(text[:-50])
    assert_refused(path, "truncated")
    path.write_text(text, encoding="utf-16")
    assert_refused(path, "UTF-16")
    text = "\n".join(trc_lines(walk.t, markers_of(walk, scale=1000)))
    (path := tmp_path / "walk.trc").write_text(text[: text.rindex("\n", 0, -4000) + 50])
    assert_refused(path, "truncated")


def test_a_table_with_text_and_settings(tmp_path):
    lines = ["Rate: 100 Hz", "Name;Force [N]", "Ana;1,5", "Bo;", "Ana;2", "Ana;1.003,5"]
    found = table.open_table(write_lines(tmp_path / "steps.csv", lines))
    assert (found.header.names, found.header.units) == (["Name", "Force"], ["", "n"])
    assert found.header.setting("rate") == "100 Hz"
    with pytest.raises(InputError, match="line 3, column Name: 'Ana' is not a number"):
        found.numbers([0])
    np.testing.assert_array_equal(found.numbers([1])[:, 0], [1.5, np.nan, 2, 1003.5])
