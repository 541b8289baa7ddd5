"""Reading a walk, beside the bare library call that parses the same file into numbers.

A ratio of 1 / 2 is the target. Ours also finds the markers, units, axes and clock.
"""

import ezc3d
import numpy as np
import pytest
from lxml import etree
from python_calamine import CalamineWorkbook

from bridge.labfiles import read_walk
from firmware_sim.walks import generated_walk
from tests.labfiles import writers

TARGET = 1 / 2


@pytest.fixture(scope="module")
def walk():
    return generated_walk(60)


@pytest.fixture(scope="module")
def markers(walk):
    """As many as a lower-body set has, in millimetres."""
    others = {f"M{n}": 1000 * walk.pelvis + n for n in range(22)}
    return writers.markers_of(walk, scale=1000) | others


def compare(beside, path, peer, left_ankle, name, gate):
    np.testing.assert_allclose(read_walk(path).left_ankle, left_ankle(peer()), atol=1e-6)
    beside(lambda: read_walk(path), peer, peer_name=name, target=TARGET, gate=gate, rounds=5)


def test_read_c3d(beside, markers, tmp_path):
    path = writers.write_c3d(tmp_path / "walk.c3d", markers)
    peer = lambda: ezc3d.c3d(str(path))["data"]["points"]  # noqa: E731
    compare(beside, path, peer, lambda points: points[:3, 0].T / 1000, "ezc3d", gate=6)


def test_read_csv(beside, walk, markers, tmp_path):
    path = writers.write_lines(tmp_path / "walk.csv", writers.csv_lines(walk.t, markers))
    peer = lambda: np.loadtxt(path, delimiter=",", skiprows=1)  # noqa: E731
    compare(beside, path, peer, lambda table: table[:, 1:4] / 1000, "numpy.loadtxt", gate=0.6)


def test_read_trc(beside, walk, markers, tmp_path):
    path = writers.write_lines(tmp_path / "walk.trc", writers.trc_lines(walk.t, markers))
    peer = lambda: np.loadtxt(path, delimiter="\t", skiprows=6)  # noqa: E731
    compare(beside, path, peer, lambda table: table[:, 2:5] / 1000, "numpy.loadtxt", gate=0.6)


def test_read_mvnx(beside, walk, tmp_path):
    path = writers.write_lines(tmp_path / "walk.mvnx", [writers.mvnx_text(walk)])

    def peer():
        tree = etree.parse(path)
        quantities = ("{*}position", "{*}orientation")
        return [np.loadtxt([each.text for each in tree.iter(name)]) for name in quantities]

    compare(beside, path, peer, lambda arrays: arrays[0][1:, 63:66], "lxml + loadtxt", gate=0.5)


def test_read_excel(beside, tmp_path):
    path = writers.write_workbook(tmp_path / "walk.xlsx", writers.mvn_sheets(generated_walk(10)))

    def peer():
        book = CalamineWorkbook.from_path(path)
        sheets = (book.get_sheet_by_index(n, load_merged_cells=False) for n in (2, 1))
        return [sheet.to_python() for sheet in sheets]

    compare(beside, path, peer, lambda rows: np.array(rows[0][1:])[:, 64:67], "calamine", gate=0.48)


def test_read_npz(beside, walk, tmp_path):
    arrays = {name: getattr(walk, name).astype("f4") for name in (*writers.FEET, "pelvis")}
    np.savez_compressed(path := tmp_path / "walk.npz", t=walk.t, belt_speed=0.8, **arrays)

    def peer():
        with np.load(path) as file:
            return dict(file)

    compare(beside, path, peer, lambda arrays: arrays["left_ankle"], "numpy.load", gate=0.25)
