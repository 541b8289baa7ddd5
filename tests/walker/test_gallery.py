import stat
import subprocess
import sys

import numpy as np
import pytest
from scipy.stats import multivariate_t

from firmware_sim.floor.forces import generated_steps
from tripcore import InputError
from tripcore.stored import read_arrays, save_versioned
from tripcore.walker.gallery import Gallery
from tripcore.walker.mixtures import TAIL, Mixtures

STEP = generated_steps(0, 1, seed=9)[0]


def enrol(people, steps=20, rate_hz=100.0):
    cast = {f"P{n}": generated_steps(n, steps, rate_hz=rate_hz) for n in range(people)}
    return Gallery.enroll(cast, rate_hz=rate_hz)


@pytest.mark.parametrize("people", [1, 2, 10, 500])
def test_names_the_enrolled_from_ten_steps_each(people):
    gallery = enrol(people, steps=10)
    tried = range(min(people, 40))
    matches = [gallery.identify(generated_steps(n, 5, seed=1)) for n in tried]
    assert [match.name for match in matches] == [f"P{n}" for n in tried]


def test_a_stranger_has_a_nearest_person_but_no_name():
    gallery = enrol(3)
    matches = [gallery.identify(generated_steps(stranger, 5)) for stranger in range(100, 160)]
    assert all(match.best in gallery.people for match in matches)
    assert np.mean([match.name is None and match.confidence < 0.5 for match in matches]) >= 0.95


def test_confidence_grows_with_steps():
    gallery, steps = enrol(5), generated_steps(2, 8, seed=1)
    assert gallery.identify(steps[:1]).confidence < gallery.identify(steps).confidence <= 1


@pytest.mark.parametrize(("enrolled", "asked"), [(100, 30), (100, 2000), (50, 100), (1000, 60)])
def test_any_sampling_rate(enrolled, asked):
    gallery = enrol(6, rate_hz=enrolled)
    for n in range(6):
        assert gallery.identify(generated_steps(n, 5, 1, asked), asked).name == f"P{n}"


def test_silence_around_a_step_changes_nothing():
    gallery = enrol(3)
    padded = gallery.identify([np.pad(STEP, 40)])
    assert padded.score == pytest.approx(gallery.identify([STEP]).score, abs=1e-3)


def test_the_paper_method_shares_the_gallery():
    assert enrol(3).identify(generated_steps(1, 5, seed=1), method="paper").name == "P1"


BAD_STEPS = {
    "flat": [np.full(70, 700.0)],
    "1 flat": [np.zeros(70)],
    "clipped": [np.minimum(STEP, 0.8 * STEP.max())],
    "NaN": [np.where(np.arange(len(STEP)) == 30, np.nan, STEP)],
    "infinity": [STEP * 1e300],
    "rate of change": [np.diff(STEP)],
    "shorter": [STEP[::8]],
    "1 shorter": [[]],
    "longer": [np.tile(STEP, 10)],
    "mid-stance": [STEP[STEP.argmax() :]],
    "not shaped": [np.tile(np.pad(STEP, 10), 3) * np.repeat([0.3, 1, 0.3], len(STEP) + 20) ** 2],
    "too few": [],
    "1-D arrays": STEP,
    "type <U": [["1", "2"]],
    "list of": None,
    "another unit": [STEP / 9.81],
}


@pytest.mark.parametrize("cause", BAD_STEPS)
def test_bad_steps_get_a_message(cause):
    with pytest.raises(InputError, match=cause):
        enrol(2).identify(BAD_STEPS[cause])


def test_poor_steps_are_left_out_of_a_match():
    match = enrol(2).identify([np.zeros(70), STEP, np.minimum(STEP, 300)])
    assert (match.name, match.steps) == ("P0", 1)


def test_a_coarse_sensor_is_not_taken_for_a_clipped_one():
    gallery, steps = enrol(2), generated_steps(0, 100, seed=1)
    assert gallery.identify([np.round(step / 25) * 25 for step in steps]).steps >= 95
    with pytest.raises(InputError, match="100 clipped"):
        gallery.identify([np.round(np.minimum(step, 0.7 * step.max())) for step in steps])


def test_noise_is_never_named():
    gallery, random = enrol(5), np.random.default_rng(0)
    for _ in range(50):
        noise = np.pad(random.uniform(300, 1000, random.integers(30, 120)), 1)
        assert gallery.identify([noise]).name is None


@pytest.mark.parametrize("rate", [0, -1, float("nan"), 1e9, "100", None])
def test_bad_rates(rate):
    with pytest.raises(InputError, match="sampling rate"):
        enrol(2).identify([STEP], rate)


def test_bad_enrolments():
    steps = generated_steps(0, 10)
    with pytest.raises(InputError, match="A: too few usable steps: 3"):
        Gallery.enroll({"A": steps[:3]})
    for name in ("", "a\nb", "\x1b[2J", 7, "x" * 201):
        with pytest.raises(InputError, match="name"):
            Gallery.enroll({name: steps})
    with pytest.raises(InputError, match="mapping"):
        Gallery.enroll({})


def test_identical_steps_can_be_enrolled():
    gallery = Gallery.enroll({"A": [STEP] * 10, "B": [STEP * 1.3] * 10})
    assert gallery.identify([STEP]).name == "A"


def test_another_sensor_is_refused():
    gallery = Gallery.enroll({"A": generated_steps(0, 10)}, sensor="floor")
    with pytest.raises(InputError, match="'plate' sensor"):
        gallery.identify([STEP], sensor="plate")


def test_people_come_and_go():
    gallery, steps = enrol(2), generated_steps(7, 5, seed=1)
    assert gallery.identify(steps).name is None
    gallery.add("../new", generated_steps(7, 10))
    gallery.add("../new", generated_steps(7, 4, 2, 200), 200)
    assert gallery.people["../new"] == 14 and gallery.identify(steps).name == "../new"
    for name in gallery.people:
        gallery.remove(name)
    with pytest.raises(InputError, match="empty"):
        gallery.identify(steps)


def test_a_removed_person_leaves_no_trace(tmp_path):
    gallery = enrol(3)
    gallery.remove("P2")
    assert gallery.identify([STEP]) == enrol(2).identify([STEP])
    gallery.save(tmp_path / "after")
    enrol(2).save(tmp_path / "never")
    np.testing.assert_equal(read_arrays(tmp_path / "after"), read_arrays(tmp_path / "never"))


def test_a_saved_gallery_is_private_and_gives_the_same_match(tmp_path):
    gallery, path = enrol(3), tmp_path / "gallery.npz"
    path.touch(0o644)
    gallery.save(path)
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    assert list(tmp_path.iterdir()) == [path]
    assert Gallery.load(path).identify([STEP]) == gallery.identify([STEP])


@pytest.mark.parametrize("field", ["names", "rates_hz", "step_counts", "step_lengths", "force"])
@pytest.mark.parametrize("damage", [lambda a: a[:-1], lambda a: a[0], lambda a: a[:, None]])
def test_a_damaged_gallery_gets_a_message(tmp_path, field, damage):
    path = tmp_path / "gallery.npz"
    enrol(2).save(path)
    arrays = read_arrays(path)
    save_versioned(path, "gallery", 1, {**arrays, field: damage(arrays[field])})
    with pytest.raises(InputError, match="damaged"):
        Gallery.load(path)


def test_importing_it_is_light():
    check = "import sys, tripcore.walker.gallery; sys.exit('scipy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0


def test_the_mixtures_agree_with_scipy():
    random = np.random.default_rng(0)
    shares, means = random.dirichlet(np.ones(3), 7), random.normal(0, 0.1, (7, 3, 30))
    roots = random.normal(0, 0.02, (7, 3, 30, 60))
    covariances = roots @ roots.swapaxes(-1, -2)
    points = random.normal(0, 0.2, (5, 30)).astype(np.float32)
    parts = zip(means.reshape(-1, 30), covariances.reshape(-1, 30, 30), strict=True)
    densities = np.array([multivariate_t(*part, TAIL).pdf(points) for part in parts])
    expected = np.log((densities.T.reshape(5, 7, 3) * shares).sum(axis=2))
    assert np.ptp(Mixtures(shares, means, covariances).log_densities(points) - expected) < 1e-3


def test_a_step_that_is_given_again_counts_once():
    steps = generated_steps(0, 12, rate_hz=500)
    gallery = Gallery.enroll({"A": steps[:8]}, rate_hz=500)
    gallery.add("A", steps, rate_hz=500)
    gallery.add("A", steps, rate_hz=500)
    assert gallery.people == {"A": 12}


def test_a_gallery_of_version_1_opens_whole_even_with_repeated_steps(tmp_path):
    steps = generated_steps(0, 3) * 2
    arrays = {
        "sensor": "force",
        "floor_gains": [],
        "names": ["A"],
        "rates_hz": [100.0],
        "step_counts": [6],
        "step_lengths": [len(step) for step in steps],
        "force": np.concatenate(steps, dtype=np.float32),
    }
    save_versioned(tmp_path / "old.npz", "gallery", 1, arrays)
    Gallery.load(tmp_path / "old.npz").save(tmp_path / "new.npz")
    assert Gallery.load(tmp_path / "new.npz").people == {"A": 6}
