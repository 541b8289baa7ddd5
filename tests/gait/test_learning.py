from dataclasses import replace

import numpy as np
import pytest

from bridge.labfiles import read_walk
from firmware_sim.evaluation import evaluate, pooled, summary
from firmware_sim.landings import mean_of
from firmware_sim.strides import strides
from firmware_sim.walks import generated_walk
from tests.gait import walks
from tests.gait.forecasts import forecasts, overground
from tripcore import InputError, Reason
from tripcore.gait.adaptive import AdaptivePredictor
from tripcore.gait.bodies import bodies_of
from tripcore.gait.playback import play, select_profile
from tripcore.gait.predictors import make_predictor
from tripcore.gait.profile import KIND, Profile, shipped_prior
from tripcore.gait.training import fit_prior, fit_profile
from tripcore.stored import save_versioned


def stride_of(profile):
    return AdaptivePredictor([profile]).usual_step()[1]


def steps_in(profile):
    return AdaptivePredictor([profile]).usual_step()[0]


def test_the_right_profile_helps_the_first_steps():
    walk, profile = overground(6, 0.7, seed=3), fit_profile([overground(30, 0.7)])
    errors = [mean_of(evaluate(walk, profile=p, skipped=1)[0.45]["error"]) for p in (profile, None)]
    assert errors[0] < 0.8 * errors[1]


@pytest.mark.parametrize(("samples", "jump"), [(4, [0.1, 0.1, 0.05]), (2, [0, 0, 0.08])])
def test_a_glitch_in_mid_swing_is_not_learned(samples, jump):
    walk = overground(30)
    stride = strides(walk.t, walk.left_ankle)[4]
    spoiled = replace(walk, left_ankle=walk.left_ankle.copy())
    spoiled.left_ankle[stride.start + 12 :][:samples] += jump
    before, after = (
        fit_profile([walks.part(spoiled, 0, walk.t[stride.landing] + seconds)])
        for seconds in (0.1, 1.1)
    )
    assert steps_in(before) == steps_in(after) > 4 and stride_of(before) == stride_of(after)


def test_a_few_odd_steps_leave_the_template_whole():
    walk = overground(30)
    spoiled, stride = walks.pushed(walk, "left", 12, length=-0.45, width=0.3)
    spoiled, stride = walks.pushed(spoiled, "left", 13, length=0.3, width=0.4)
    plain, after = (
        steps_in(fit_profile([walks.part(each, 0, walk.t[stride.end] + 1)]))
        for each in (walk, spoiled)
    )
    assert after > 0.6 * plain


@pytest.mark.parametrize("mishap", ["stumble", "glitch"])
def test_a_mishap_does_not_poison_the_model(mishap):
    walk = overground(30)
    spoiled, stride = walks.pushed(walk, "left", 12, length=-0.45, width=0.15)
    if mishap == "glitch":
        spoiled = replace(walk, left_ankle=walk.left_ankle.copy())
        spoiled.left_ankle[stride.start + 8 : stride.start + 12] += [0.1, 0.1, 0.05]
    errors = []
    for each in (walk, spoiled):
        scores = evaluate(each)[0.3]
        errors.append(mean_of(scores["error"][scores["time"] > walk.t[stride.end] + 2][:10]))
    assert errors[1] < errors[0] + 0.004
    plain, after = (
        fit_profile([walks.part(each, 0, walk.t[stride.end] + 1)]) for each in (walk, spoiled)
    )
    assert stride_of(after) == pytest.approx(stride_of(plain), 0.01)
    assert steps_in(after) > 5  # less sure of the template, but it is not dropped


def test_a_new_speed_is_learned_within_a_few_steps():
    slow = fit_profile([overground(30, 0.6)])
    faster = fit_profile([overground(5, 1.2)], slow)
    assert stride_of(faster) == pytest.approx(stride_of(fit_profile([overground(30, 1.2)])), 0.03)


@pytest.mark.parametrize("name", ["default", "paper"])
def test_assisted_strides_are_not_learned_from(name):
    predictor, bodies = make_predictor(name), bodies_of(overground())
    play(predictor, bodies, assisted=np.ones((len(bodies), 2), bool))
    profile = predictor.profile()
    assert not len(profile.swings) and not stride_of(profile)


def test_one_persons_steps_never_stay_in_anothers_profile():
    short, tall = (fit_profile([overground(20, speed)]) for speed in (0.5, 1.4))
    predictor = make_predictor("default", None, [short, tall])
    select_profile(predictor, 1)
    play(predictor, bodies_of(overground(10, 0.5, seed=1)))
    own = predictor.profile().to_arrays()["ankle"].tobytes()
    assert own != short.to_arrays()["ankle"].tobytes()

    # The tall one takes over, and the floor knows them only after several steps.
    bodies = bodies_of(overground(12, 1.4, seed=1))
    play(predictor, bodies[:300])
    assert stride_of(predictor.profile()) > 1.3 * stride_of(short)
    select_profile(predictor, 2)
    play(predictor, bodies[300:], resume=True)
    assert predictor.profile().to_arrays()["ankle"].tobytes() != tall.to_arrays()["ankle"].tobytes()
    select_profile(predictor, 1)
    assert predictor.profile().to_arrays()["ankle"].tobytes() == own


def test_each_stranger_starts_from_the_population():
    predictor = make_predictor("default", None, [fit_profile([overground()])])
    bodies = bodies_of(overground(8, 0.6))
    first = play(predictor, bodies)
    for index in (1, 0):
        select_profile(predictor, index)
        play(predictor, bodies[:2])
    again = play(predictor, bodies)
    np.testing.assert_array_equal(again["swings"]["landing_cov"], first["swings"]["landing_cov"])


def test_a_saved_profile_is_small_and_predicts_the_same(tmp_path):
    profile = fit_profile([overground(30)])
    profile.save(tmp_path / "me.npz")
    assert (tmp_path / "me.npz").stat().st_size < 100_000
    loaded = Profile.load(tmp_path / "me.npz")
    for name in ("default", "paper"):
        before, after = (forecasts(overground(5), name, each) for each in (profile, loaded))
        assert before.tobytes() == after.tobytes() and after["count"][-1]


@pytest.mark.parametrize(
    ("version", "damage", "message"),
    [
        (3, {}, "version 3"),
        (2, {"ankle": np.zeros(3)}, "wrong shape"),
        (2, {"swings": np.full((1, 32), np.nan)}, "impossible"),
        (1, {"learned_knots": np.zeros(3)}, "wrong shape"),
        (2, {"swings": np.zeros((2, 32))}, "not swings"),
        (2, {"swings": np.array("text")}, "wrong shape"),
    ],
)
def test_a_damaged_or_later_profile_is_refused(tmp_path, version, damage, message):
    save_versioned(
        tmp_path / "p.npz", KIND, version, fit_profile([overground()]).to_arrays() | damage
    )
    with pytest.raises(InputError, match=message):
        Profile.load(tmp_path / "p.npz")


@pytest.mark.parametrize("seed", range(4))
def test_nonsense_that_passes_for_a_profile_gives_numbers_or_unknown(seed):
    random = np.random.default_rng(seed)
    arrays = fit_profile([overground()]).to_arrays()
    arrays["has"] = np.full_like(arrays["has"], 15)
    for name in ("ankle", "foot_rotation", "pelvis")[seed % 3 :]:
        arrays[name] = random.uniform(-1e4, 1e4, arrays[name].shape)
    found = forecasts(overground(5), profile=Profile.from_arrays(arrays))[30:]
    assert (found["reasons"][found["count"] == 0] == Reason.GAIT_UNPREDICTABLE).all()
    assert np.isfinite(found["swings"]["landing_cov"]).all()


def test_a_profile_keeps_its_latest_minute_and_not_where_or_when_that_was():
    walk = walks.mapped(overground(70), lambda at: at + np.array([5000, 0, 0]))
    bodies = fit_profile([replace(walk, t=walk.t + 1e9)]).samples["body"]
    assert len(bodies) == 3600 and bodies["time"].max() < 62 and abs(bodies["ankle"]).max() < 70


def test_a_version_1_prior_keeps_its_slopes_and_shapes(tmp_path):
    shipped = shipped_prior()
    arrays = {f"prior_{name}": 0.9 * shipped[name] for name in shipped.dtype.names}
    arrays |= {"prior_shape_model": arrays["prior_shape_model"][:6], "swings": np.zeros((0, 32))}
    save_versioned(tmp_path / "lab.npz", KIND, 1, arrays | {"prior_first": np.zeros((92, 96))})
    profile = Profile.load(tmp_path / "lab.npz")
    assert (profile.prior["slopes"] == arrays["prior_slopes"]).all()
    assert (profile.prior["shape_model"][:6] == arrays["prior_shape_model"]).all()
    assert profile.prior_name != Profile().prior_name
    assert forecasts(overground(5), profile=profile)["count"][-1] == 3


def test_a_prior_needs_enough_walking():
    with pytest.raises(InputError, match="toes"):
        fit_prior([overground(40)])
    with pytest.raises(InputError, match="30 swings"):
        fit_prior([generated_walk(5)])


def test_recorded_walkers_with_a_prior_fitted_without_them(data):
    everyone = [
        walks.part(read_walk(path), 0, 55) for path in sorted((data / "walks").glob("*.npz"))
    ]
    left_out = [walk for walk in everyone if walk.name.startswith(("moore", "wbds_01"))]
    prior = fit_prior([w for w in everyone if all(w is not x for x in left_out)], effort=0.15)
    for feed, most in (("ankles", (2.9, 2.5, 1.9)), ("pelvis", (2.6, 2.2, 1.7))):
        figures = summary(pooled([evaluate(walk, profile=prior, feed=feed) for walk in left_out]))
        errors = [figures[f"error_{lead}ms_cm"] for lead in (450, 300, 150)]
        assert figures["predicted_percent"] == 100 and np.less(errors, most).all()
        assert 92 <= figures["inside_95_percent"] <= 99
