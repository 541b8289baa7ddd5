"""Landing error through the real loop, with 10% loss and 20 ms of jitter on each route.

    python -m bench.studies.faulty_link

The five long treadmill walks are scored, each with a prior fitted without its walker.
"""

import tempfile
from collections import defaultdict

import numpy as np

from bench.studies.priors import prior_without, recorded
from firmware_sim.evaluation import ankles_only
from firmware_sim.faulty_link import Faults
from firmware_sim.mvn_stream import MvnStream
from firmware_sim.walks import with_full_body
from tests.link.link_figures import landing_errors, link_faults
from tests.link.routes import answers, sent_by_xsens_side, sent_directly
from tripcore.series import part_of
from tripcore_cli.output import print_table

LONG_WALKS = ("moore", "vanderzee", "wbds")
LONGEST = 55 * 60  # samples; one walker then steps off the belt
LINKS = {"clean": Faults(), "faulty": Faults(loss=0.1, jitter=0.02)}


def routes(walk, profile):
    ankles, own = ankles_only(walk), {"gait__profile": profile}
    split = sent_by_xsens_side(ankles, **{"gait.profile": profile})
    yield "native, ankles", sent_directly(ankles), own
    yield "MVN", sent_directly(with_full_body(walk), MvnStream()), own
    yield "split, ankles", split, {"gait__predictor": "remote"}


def main():
    errors, faults = defaultdict(list), defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch:
        for seed, whole in enumerate(w for w in recorded("walks") if w.name.startswith(LONG_WALKS)):
            prior_without(whole.person).save(profile := f"{scratch}/prior.npz")
            walk = part_of(whole, slice(LONGEST))
            for route, stream, options in routes(walk, profile):
                for name, link in LINKS.items():
                    given = answers(stream, link, seed, **options)
                    errors[route, name].append(landing_errors(walk, given))
                    faults[route, name] += link_faults(given)
    pooled = {key: 100 * np.hstack(parts) for key, parts in errors.items()}
    means = {key: np.nanmean(cm, axis=1) for key, cm in pooled.items()}
    print_table(
        "Mean landing error, real gait over a simulated link",
        ["route", "link", "cm at 450 / 300 / 150 ms", "growth", "predicted", "feed unknown"],
        [
            (
                *key,
                " / ".join(f"{cm:.2f}" for cm in means[key]),
                " / ".join(f"{ratio - 1:.0%}" for ratio in means[key] / means[key[0], "clean"]),
                f"{np.isfinite(pooled[key]).mean():.1%}",
                f"{np.mean(faults[key]):.2%}",
            )
            for key in pooled
        ],
    )


if __name__ == "__main__":
    main()
