import numpy as np
import pytest

from bench.studies.foot_sensors import gaitmap_samples, landing_times, stride_errors
from bridge.labfiles import read_walk
from bridge.mtw.exports import read_exports
from bridge.mtw.samples import as_walk, tracked
from firmware_sim.walks import generated_walk
from tests.imu.sensors import simulated_samples
from tripcore import InputError
from tripcore.inertial import FootTracker


@pytest.fixture(scope="module")
def samples():
    return simulated_samples(generated_walk(20, 1.0, treadmill=False, rate=120))


def test_stride_length_against_markers(data):
    walk = as_walk(tracked(gaitmap_samples(data), FootTracker()))
    lengths, _ = stride_errors(walk, read_walk(data / "walks/gaitmap_01_2x20m.npz"))
    assert len(lengths) >= 58
    assert np.abs(lengths).mean() < 0.025


def test_real_mtw_files_give_a_plausible_walk(data):
    files = (data / f"files/imu/mtw_{name}.txt" for name in ("00B4778E", "00B47793"))
    tracker = FootTracker()
    walk = as_walk(tracked(read_exports(*files), tracker))
    assert tracker.losses == 0
    assert walk.t[-1] == pytest.approx(122.45)  # the files state no rate
    steady = walk.t > 30
    for ankle in (walk.left_ankle[steady], walk.right_ankle[steady]):
        landings = landing_times(walk.t[steady], ankle)
        assert np.diff(landings) == pytest.approx(0.95, abs=0.15)
        assert 1.3 < np.linalg.norm(ankle[-1] - ankle[0]) / len(landings) < 1.8
        assert 0.03 < ankle[:, 2].min() < ankle[:, 2].max() < 0.3
    assert np.linalg.norm(walk.left_ankle - walk.right_ankle, axis=1)[steady].max() < 1.05


@pytest.mark.parametrize("speed", [0.4, 0.9, 1.6])
def test_sensors_at_any_angle(speed):
    truth = generated_walk(40, speed, treadmill=False, rate=120)
    walk = as_walk(tracked(simulated_samples(truth, seed=int(10 * speed)), FootTracker()))
    assert np.abs(stride_errors(walk, truth)[0]).mean() < 0.02
    late = walk.t > 15
    apart, truly = (np.linalg.norm(w.left_ankle - w.right_ankle, axis=1) for w in (walk, truth))
    assert np.abs(apart - truly[1:-1])[late].mean() < 0.05
    assert np.abs(walk.left_ankle - truth.left_ankle[1:-1])[late, 2].mean() < 0.01


def test_one_lost_packet_is_bridged_and_many_are_not(samples):
    few = [s for s in samples if not (s.side == 0 and abs(s.t - 8) < 0.005)]
    assert all(ankles for t, ankles in tracked(few, FootTracker()) if t > 5)
    many = [s for s in samples if not (s.side == 0 and 8 < s.t < 8.1)]
    feet = list(tracked(many, FootTracker()))
    assert not any(ankles for t, ankles in feet if 8.02 < t < 8.6)
    assert all(ankles for t, ankles in feet if t > 13)


def test_a_sensor_that_never_rests_is_not_believed(samples):
    loose = [s._replace(rate=[2.0, 0, 0]) if s.side and s.t > 8 else s for s in samples]
    assert not any(ankles for t, ankles in tracked(loose, FootTracker()) if t > 10)


@pytest.mark.parametrize(
    "sample",
    [(2, 0, [0, 0, 9], [0, 0, 0]), (0, 0, [0, 9], [0, 0, 0]), (0, 0, [0, 0, np.nan], [0, 0, 0])],
)
def test_a_bad_sample_is_refused(sample):
    with pytest.raises(InputError):
        FootTracker().add(*sample)
