import numpy as np
import pytest
from scipy.interpolate import CubicSpline

from bench.studies.foot_sensors import gaitmap_samples, landing_times, score, stride_errors
from bridge.labfiles import read_walk
from bridge.mtw.exports import read_exports
from bridge.mtw.samples import as_walk, tracked
from firmware_sim.walks import generated_walk
from tests.imu.sensors import simulated_samples, spoiled, there_and_back
from tripcore import InputError, Walk
from tripcore.inertial import FootTracker
from tripcore.series import arrays_of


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


def assert_one_body(samples, truth, stride_error):
    tracker = FootTracker()
    widths, faulty, lengths = score(as_walk(tracked(samples, tracker)), truth)
    assert len(widths) > 12 and tracker.losses == 0
    assert np.percentile(widths, 2) > 0.05 and 0 < widths.min() < widths.max() < 0.35
    assert faulty < 0.05
    assert np.abs(lengths).mean() < stride_error


@pytest.mark.parametrize("seed", range(2000, 2008))
def test_biased_sensors_stay_one_body_there_and_back(seed):
    truth = there_and_back(seed)
    assert_one_body(spoiled(simulated_samples(truth, seed), seed), truth, 0.015)


@pytest.mark.parametrize("seed", range(2000, 2003))
def test_so_do_real_sensors_that_are_given_a_bias(data, seed):
    walking = [each for each in gaitmap_samples(data, 2) if each.t > 1]
    assert_one_body(spoiled(walking, seed), read_walk(data / "walks/gaitmap_01_2x20m.npz"), 0.02)


def test_the_feet_come_together_again_after_a_jolt_to_one_heading():
    truth = generated_walk(25, 1.0, treadmill=False, rate=120)
    samples = simulated_samples(truth)
    flat = min((s for s in samples if s.side and 8 < s.t < 9.2), key=lambda s: np.abs(s.rate).sum())
    twist = np.multiply(flat.acceleration, np.radians(40) * 120 / 9.81)  # about the vertical
    jolted = [s._replace(rate=twist) if s is flat else s for s in samples]
    widths = score(as_walk(tracked(jolted, FootTracker())), truth).widths
    assert np.abs(widths - 0.2).max() > 0.25 and np.abs(widths[-12:] - 0.2).max() < 0.07


def test_walking_backwards_keeps_each_foot_on_its_side():
    walk = generated_walk(10, 0.8, treadmill=False, rate=120)
    t = np.arange(0, 20, 1 / 120)
    turning = landing_times(walk.t, walk.left_ankle)[-1] + 0.15  # both feet are on the floor
    clock = turning - np.hypot(t[t < turning + 4] - turning, 0.1) + 0.1
    parts = arrays_of(walk, ("left_ankle", "right_ankle", "left_rotation", "right_rotation"))
    truth = Walk(t[: len(clock)], **{k: CubicSpline(walk.t, v)(clock) for k, v in parts.items()})
    ours = as_walk(tracked(simulated_samples(truth), FootTracker()))
    apart = (ours.left_ankle - ours.right_ankle)[ours.t > turning, 1]
    assert ours.left_ankle[-1, 0] < np.nanmax(ours.left_ankle) - 2.5
    assert 0.05 < apart.min() < apart.max() < 0.35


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
