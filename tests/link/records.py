"""The core's records as dicts, every value distinct, so that a swapped field shows."""

import numpy as np

from bridge.recording.migration import blank_records

LEFT, RIGHT = [0.3, 0.1, 0.08], [-0.2, -0.1, 0.09]


def random_forecast(seed, time=1.0, count=3, others=0):
    random = np.random.default_rng(seed)

    def singles(*shape):
        return random.uniform(-1, 1, shape).astype(np.float32).tolist()

    def swing(index):
        times = ("start_in", "end_in", "toe_off_in", "heel_strike_in", "landing_in")
        return {
            "foot": index % 2,
            "under_way": int(index == 0),
            "triggered": 0,
            "weight": 1.0,
            "first_ahead": int(random.integers(33)),
            **{name: singles() for name in (*times, "toe_clearance")},
            "direction": singles(2),
            "origin": random.normal(size=3).tolist(),
            "landing": random.normal(size=3).tolist(),
            "landing_cov": random.normal(size=(3, 3)).tolist(),
            **{name: singles(3, 32) for name in ("path", "spread", "response")},
            **{name: singles(32) for name in ("pitch", "pitch_spread", "yaw")},
        }

    blank = blank_records()["forecast"]["swings"][0]
    swings = [swing(i) for i in range(3)]
    rest = [swing(i) | {"weight": 0.5**i} if i < others else blank for i in range(6)]
    return {
        "time": time,
        "reasons": 0,
        "count": count,
        "swings": swings,
        "others": {"count": others, "swings": rest},
    }


def full_verdict():
    def foot(base):
        return {
            "predicted": 1,
            "swinging": int(base == 10),
            "landing": [base + 0.1, base + 0.2, base + 0.3],
            "landing_cov": [[base + 1, base + 2, -1], [base + 2, base + 3, -2], [-1, -2, -3]],
            "landing_in": base + 4,
            "toe_off_in": base + 5,
            "heel_strike_in": base + 6,
            "toe_clearance": base + 7,
            "has_free_length": 1,
            "free_length": base + 8,
        }

    return {
        "outside_reasons": 0,
        "has_sample": 1,
        "sample_time": 12.5,
        "feed_age": 0.001,
        "depth_age": 0.04,
        "belt_velocity": [-0.8, 0.02],
        "feet": [foot(10), foot(20)],
        "assessment": {
            "level": 3,
            "reasons": 1 << 21,
            "risk": [0.25, 0.75],
            "hazard": {
                "foot": 1,
                "probability": 0.7,
                "contact_in": 0.35,
                "position": [1.5, -0.15],
                "height": 0.06,
            },
            "advice": [
                {"length": 0.11, "width": 0.012, "clearance": 0.013},
                {"length": 0.14, "width": 0.015, "clearance": 0.016},
            ],
            "stop": 1,
        },
        "walker": 4,
        "command_number": 77,
        "command_accepted": 1,
        "plan": 9,
        "ground": {"kind": 4, "distance": 0.5, "rise": 0.17, "run": 0.28, "slope": 0.6},
    }
