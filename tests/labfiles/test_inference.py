"""Names, units, axes, clocks and gaps."""

import itertools

import numpy as np
import pytest

from bridge.labfiles import read_file, read_walk
from bridge.labfiles.assemble import assemble
from bridge.labfiles.geometry import turning
from bridge.labfiles.markers import select_markers
from bridge.labfiles.options import AXES, Options
from bridge.labfiles.recording import Body, Recording, Timing
from firmware_sim.walks import generated_walk
from tests.labfiles.checks import assert_refused, assert_same
from tests.labfiles.writers import FEET, csv_lines, markers_of, trc_lines, write_lines

# Each set's left ankle, toe and heel, among markers that must not be taken for them.
MARKER_SETS = {
    "Plug-in Gait": "LANK LTOE LHEE | LMED LKNE LTIB LAnkleAngles",
    "CAST and IOR": "L_FAL L_FM2 L_FCC | L_TAM L_FM1 L_FM5 L_FLE",
    "Rizzoli": "LLM LSMH LCA | LMM LLE LHF",
    "Helen Hayes": "L.Ankle L.Toe L.Heel | L.Ankle.Medial V_L.Ankle_JC V_L.Toe_Offset",
    "HBM": "LLM LMT2 LHEE | LMM LMT5 LLEK",
    "OpenSim": "L.Ankle.Lat L.Toe.Tip L.Heel | L.Ankle.Med L.Toe.Lat L.Midfoot.Sup",
    "Rajagopal": "LLMAL LTOE LCAL | LMMAL LAJC LMT5",
    "OpenCap": "L_ankle_study L_toe_study L_calc_study | L_mankle_study L_5meta_study",
    "OptiTrack": "Skeleton_001_LAnkleOut Skeleton_001_LToeTip Skeleton_001_LHeel | Unlabeled_7",
    "Qualisys sports": "Q_LAnkleOut Q_LForefoot2 Q_LHeelBack | Q_LForefoot5 Q_LShinFrontHigh",
    "prefixed": "P.01:LANK P.01:LTOE P.01:LHEE | Wand:A",
    "side last": "ankle_L toe_L heel_L | vel_ankle_L knee_L",
}


@pytest.mark.parametrize("name", MARKER_SETS)
def test_marker_sets(name):
    wanted, others = (part.split() for part in MARKER_SETS[name].split("|"))
    left = others + wanted
    right = [label.replace("L", "R", 1) for label in left]
    choices = select_markers(left + right, Options()).subjects.popitem()[1]
    assert [choices[field][0][0] for field in FEET[::2]] == wanted
    assert [choices[field][0][0] for field in FEET[1::2]] == right[-3:]


@pytest.fixture
def saved(tmp_path):
    return lambda t, markers: write_lines(tmp_path / "walk.csv", csv_lines(t, markers))


def test_unknown_names_are_listed_and_can_be_mapped(walk, saved):
    path = saved(walk.t, markers_of(walk, ("M1", "M2", "M3", "M4")))
    assert_refused(path, "markers are: M1, M2, M3, M4")
    assert_refused(path, "M9 names no marker", left_ankle="M9", right_ankle="M2")
    assert_refused(path, "did you mean 'left_ankle'", left_ancle="M1")
    read = read_walk(path, mapping={"left_ankle": "m1", "right_ankle": "M2", "left_toe": "M1+M3"})
    assert_same(read, walk)
    np.testing.assert_allclose(read.left_toe, (walk.left_ankle + walk.left_toe) / 2, atol=1e-5)


def test_two_subjects_need_a_choice(walk, saved):
    other = generated_walk(4, seed=9)
    both = markers_of(other, ("A:LANK", "A:RANK")) | markers_of(walk, ("B:LANK", "B:RANK"))
    path = saved(walk.t, both)
    assert_refused(path, "several subjects: A, B")
    assert_refused(path, "no subject 'C'", subject="C")
    assert_same(read_walk(path, mapping={"subject": "b"}), walk)
    assert_same(read_walk(path, mapping={"left_ankle": "B:LANK"}), walk)


def test_a_marker_of_the_static_trial_gives_way(walk, saved):
    markers = markers_of(walk, ("LAJC", "RAJC")) | markers_of(walk, ("LANK", "RANK"), scale=0)
    assert_same(read_walk(saved(walk.t, markers)), walk)


def test_units_and_axes_of_every_real_walk_from_its_ankles_alone(data):
    turns = [turning(*pair) for pair in itertools.product(AXES, AXES) if pair[0][1] != pair[1][1]]
    cases = itertools.cycle(itertools.product(turns, (1, 100, 1000)))
    for path in sorted((data / "walks").glob("*.npz")):
        truth = read_walk(path)
        for turn, scale in itertools.islice(cases, 5):
            points = markers_of(truth, FEET[:2], scale, turn)
            recording = Recording("", Body(points, dict.fromkeys(points, "")), Timing(rate=60))
            assert_same(assemble(recording, Options(), "").walk, truth)


def test_millimetres_are_never_taken_for_metres(walk, tmp_path, caplog):
    path = write_lines(tmp_path / "a.trc", trc_lines(walk.t, markers_of(walk, scale=1000), "m"))
    assert_same(read_walk(path), walk)
    assert "read as mm" in caplog.text
    assert_refused(path, "with units=m the ankles are 4.. m apart", units="m")


def test_given_axes_are_obeyed(walk, saved):
    path = saved(walk.t, markers_of(walk, turn=np.diag([-1.0, -1, 1])))
    assert read_file(path).forward == "-x"
    kept = read_walk(path, mapping={"forward": "x", "up": "Z"})
    np.testing.assert_allclose(kept.left_ankle, walk.left_ankle * [-1, -1, 1], atol=1e-5)
    assert_refused(path, "along the up axis", forward="z")


def test_an_up_axis_that_nothing_shows_is_asked_for(walk, saved):
    still = np.ones((len(walk.t), 1))
    path = saved(walk.t, {"LANK": still * [0.0, 0.1, 0.1], "RANK": still * [0.2, 0.1, 0.1]})
    assert_refused(path, "--map up=")


@pytest.mark.parametrize("clock", ["ms", "epoch", "rounded", "arrival"])
def test_even_samples_under_other_stamps(walk, saved, clock):
    late = np.random.default_rng(0).uniform(0, 0.008, len(walk.t))
    stamps = {
        "ms": (1000 * walk.t).round(), "epoch": 1.7e9 + walk.t, "rounded": walk.t.round(2),
        "arrival": walk.t + late,
    }[clock]  # fmt: skip
    assert_same(read_walk(saved(stamps, markers_of(walk))), walk)


def test_truly_uneven_samples_keep_their_stamps(saved):
    fine = generated_walk(4, rate=600)
    taken = np.arange(0, 2390, 10) + np.random.default_rng(0).integers(0, 5, 239)
    read = read_walk(saved(fine.t[taken], {k: at[taken] for k, at in markers_of(fine).items()}))
    np.testing.assert_allclose(read.t, fine.t[taken] - fine.t[taken[0]], atol=1e-5)


def test_dropped_rows_stay_a_gap(walk, saved):
    kept = np.r_[0:100, 110:240]
    read = read_walk(saved(walk.t[kept], {k: at[kept] for k, at in markers_of(walk).items()}))
    np.testing.assert_allclose(read.t, walk.t[kept], atol=1e-5)


def test_a_fast_recording_is_thinned(saved):
    fast = generated_walk(2, rate=500)
    read = read_walk(saved(fast.t, markers_of(fast)))
    np.testing.assert_allclose(read.left_ankle, fast.left_ankle[::3], atol=1e-5)


@pytest.mark.parametrize("hidden", [np.nan, 0.0, 9999999.0, -3.697314e28])
def test_short_gaps_are_bridged_and_long_ones_are_not(walk, saved, hidden):
    markers = markers_of(walk)
    long, short = np.r_[0:3, 150:180], np.r_[20:26, 41, 60:66, 90:96]
    markers["LANK"][np.r_[long, short]] = hidden
    read = read_walk(saved(walk.t, markers))
    assert np.flatnonzero(np.isnan(read.left_ankle).any(axis=1)).tolist() == long.tolist()
    assert np.abs(read.left_ankle - walk.left_ankle)[short].max() < 0.01
