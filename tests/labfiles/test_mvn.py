import re
import zipfile
from dataclasses import replace

import pytest

from bridge.labfiles import read_walk
from bridge.labfiles.formats import mvnx
from tests.labfiles.checks import assert_refused, assert_same
from tests.labfiles.writers import (
    FEET,
    csv_lines,
    markers_of,
    mvn_sheets,
    mvnx_text,
    write_lines,
    write_workbook,
)

POSITIONS = (*FEET[:4], "pelvis")
EVERYTHING = (*POSITIONS, "left_rotation", "right_rotation", "pelvis_rotation")
VERSION_4_BLOCKS = (
    '<sensors><sensor label="LeftFoot"/></sensors><joints/><ergonomicJointAngles/>'
    '<footContactDefinition><contactDefinition label="LeftFoot_Heel"/></footContactDefinition>'
)


@pytest.fixture
def saved(tmp_path):
    return lambda text: write_lines(tmp_path / "walk.mvnx", [text])


@pytest.fixture(scope="module")
def short(walk):
    fields = {name: getattr(walk, name)[:30] for name in ("t", *EVERYTHING)}
    return replace(walk, **fields)


def test_a_subject_with_no_configuration(walk, saved):
    assert_same(read_walk(saved(mvnx_text(walk, subject=""))), walk, EVERYTHING)


def test_an_export_with_few_blocks(walk, saved):
    read = read_walk(saved(mvnx_text(walk, version=3, orientation=False)))
    assert_same(read, walk, POSITIONS)
    assert read.left_rotation is None


def test_version_4(walk, saved):
    assert_same(read_walk(saved(mvnx_text(walk, blocks=VERSION_4_BLOCKS))), walk, EVERYTHING)


@pytest.mark.parametrize("batch", [1, 7])
def test_frames_are_joined_across_batches(short, saved, monkeypatch, batch):
    monkeypatch.setattr(mvnx, "BATCH", batch)
    assert_same(read_walk(saved(mvnx_text(short))), short, EVERYTHING)


@pytest.mark.parametrize("dropped", [' xmlns="[^"]*"', ' index="[^"]*"', ' time="[^"]*"', "\n"])
def test_what_an_mvnx_can_do_without(walk, saved, dropped):
    assert_same(read_walk(saved(re.sub(dropped, "", mvnx_text(walk)))), walk, EVERYTHING)


def test_a_frame_with_no_position_is_a_gap(walk, saved):
    text = re.sub(
        '(index="9" .*?)<position>.*?</position>', r"\1", mvnx_text(walk), count=1, flags=re.S
    )
    assert_same(read_walk(saved(text)), walk, tolerance=0.003)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda text: text[: len(text) // 2], "truncated"),
        (lambda text: text.replace("FullBody", "UpperBody"), "no feet"),
        (lambda text: text.replace('time="150"', 'time="15"'), "backwards at sample 10"),
        (lambda text: text.replace("position>", "velocity>"), "'Position' ticked"),
        (lambda text: text.replace("normal", "npose"), "no frames of motion"),
        (lambda text: text.replace("Foot", "Paw"), "markers are: Pelvis.*RightPaw"),
        (lambda text: re.sub(r"( \S+){9}</position>", "</position>", text), "too few numbers"),
        (lambda text: "<html/>", "no MVNX file"),
        (lambda text: "<mvnx>" + "<a>" * 5000, "not XML"),
    ],
)
def test_a_bad_mvnx_is_named(short, saved, change, cause):
    assert_refused(saved(change(mvnx_text(short))), cause)


@pytest.mark.parametrize("encoding", ["UTF-8", "UTF-16"])
def test_entities_are_refused(short, tmp_path, encoding):
    other = write_lines(tmp_path / "other.txt", ["text"])
    for entity in ('"ha ha"', f'SYSTEM "{other.as_uri()}"'):
        text = mvnx_text(short, blocks="<comment>&e;</comment>").replace("UTF-8", encoding)
        text = text.replace("<mvnx ", f"<!DOCTYPE mvnx [<!ENTITY e {entity}>]><mvnx ")
        (path := tmp_path / "walk.mvnx").write_text(text, encoding=encoding)
        assert_refused(path, "entities")


def test_with_no_configuration_the_sensors_tell_of_the_legs(short, saved):
    blocks = '<sensors><sensor label="Head"/></sensors>'
    assert_refused(saved(mvnx_text(short, subject="", blocks=blocks)), "no feet.*sensors are: Head")
    assert_same(read_walk(saved(mvnx_text(short, blocks=blocks))), short)


def test_the_names_of_mvn_points(walk, tmp_path):
    parts = ("LatMalleolus", "Toe", "HeelFoot")
    markers = markers_of(walk, [f"p{side}{part}" for part in parts for side in ("Left", "Right")])
    lines = csv_lines(walk.t, markers | {"pHipOrigin": walk.pelvis})
    assert_same(read_walk(write_lines(tmp_path / "walk.csv", lines)), walk, (*FEET, "pelvis"))


def test_excel_export(short, tmp_path):
    sheets = mvn_sheets(short)
    sheets["Segment Position"][:0] = [["Trial 3"], []]
    assert_same(read_walk(write_workbook(tmp_path / "walk.xlsx", sheets)), short, EVERYTHING)
    path = write_workbook(tmp_path / "walk.xlsx", {"Segment Position": sheets["Segment Position"]})
    assert_refused(path, "--map rate=HZ")
    assert_same(read_walk(path, mapping={"rate": 60}), short, POSITIONS)


def test_a_workbook_of_markers(walk, tmp_path):
    names, *rows = (line.split(",") for line in csv_lines(walk.t, markers_of(walk)))
    sheet = [names, *([float(row[0]), *row[1:]] for row in rows)]  # some numbers typed as text
    assert_same(read_walk(write_workbook(tmp_path / "walk.xlsx", {"Data": sheet})), walk, FEET)


def test_a_bad_workbook_is_named(short, tmp_path):
    path = tmp_path / "walk.xlsx"
    assert_refused(write_workbook(path, mvn_sheets(short, "Upper Body")), "no feet")
    path.write_bytes(path.read_bytes()[:-300])
    assert_refused(path, "truncated")
    assert_refused(write_workbook(path, {"Segment Velocity": []}), "sheets are: Segment Velocity")
    assert_refused(write_workbook(path, {"Sheet": []}), "no rows of numbers")
    stray = [[1]] + [[]] * 3000 + [{"XFD": 1}]
    assert_refused(write_workbook(path, {"Sheet": stray}), "reaches to cell XFD3002")


@pytest.mark.parametrize("name", ["walk.xlsx", "walk.npz"])
def test_zip_bombs_are_refused(tmp_path, name):
    with zipfile.ZipFile(tmp_path / name, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(2**25))
    assert_refused(tmp_path / name, "zip bomb")
