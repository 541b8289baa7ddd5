"""The time of each sample, from a file's stamps, frame numbers and rate."""

import numpy as np

from bridge.labfiles.cells import plain
from bridge.labfiles.header import VICON_SECTIONS, Header
from bridge.labfiles.medians import middle
from bridge.labfiles.options import RATES, stated_rate
from bridge.labfiles.recording import Timing
from tripcore import InputError
from tripcore.walk import Floats

TIME = (
    "time", "t", "timestamp", "seconds", "times", "timesec", "timeseconds", "elapsed time",
    "sim time", "tout", "abs time",
)  # fmt: skip
COUNTER = ("frame", "frame number", "frames", "frame no", "frame index", "sample", "field", "item")
RATE = (
    "data rate", "export frame rate", "frequency", "frame rate", "sample rate", "sampling rate",
    "sampling frequency", "rate", "fps", "rate hz", "fs",
)  # fmt: skip
SECONDS_IN = {
    "s": 1.0, "sec": 1.0, "seconds": 1.0, "ms": 1e-3, "msec": 1e-3, "milliseconds": 1e-3,
    "us": 1e-6, "\u00b5s": 1e-6, "ns": 1e-9,
}  # fmt: skip
COUNTER_RANGE = 2**16
ROUNDING = 0.006  # s: stamps may be written with two decimals
ASK_FOR_RATE = "give it with --map rate=HZ"


def rate_above(header: Header) -> float | None:
    """The rate that a table states above its columns."""
    if len(header.above) > 1 and plain(header.above[0][0]) in VICON_SECTIONS:
        return stated_rate(header.above[1][0])  # alone, under the title
    return stated_rate(header.setting(*RATE))


def seconds_in(unit: str, step: float) -> float:
    """With no known `unit`, the one in which samples `step` apart come at a sensor's pace."""
    if unit in SECONDS_IN:
        return SECONDS_IN[unit]
    return next((each for each in (1.0, 1e-3, 1e-6) if step * each < 0.25), 1e-9)


def counter_step(earlier: int, later: int) -> int:
    """The shorter way round a 16-bit counter; negative if that is backwards."""
    return (later - earlier + COUNTER_RANGE // 2) % COUNTER_RANGE - COUNTER_RANGE // 2


def sample_times(timing: Timing, ankle: Floats, rate: float | None) -> tuple[Floats, str]:
    """Seconds from the first sample, and how they were found. A given `rate` overrules the file."""
    if rate is not None or timing.stamps is None or (timing.rate and not timing.stamps.any()):
        rate = rate or timing.rate
        if rate is None:
            raise InputError(
                f"it has neither a time column nor a rate; {ASK_FOR_RATE}, or name the column with "
                "--map time=NAME"
            )
        return frame_numbers(timing.counter, len(ankle)) / rate, "from the rate"
    stamps = _seconds(timing.stamps, timing.stamp_unit)
    usable = timing.counter is not None and bool(np.all(np.diff(timing.counter) > 0))
    frames = frame_numbers(timing.counter if usable else None, len(ankle))
    even = None if timing.exact else _even_times(stamps, frames, timing.rate)
    repeats = np.flatnonzero(np.diff(stamps) == 0)
    if even is not None and (len(repeats) or _truer(even, stamps, ankle)):
        return even, "evenly spaced"
    if len(repeats):
        raise InputError(f"time stands still at sample {repeats[0] + 2} ({stamps[repeats[0]]:g} s)")
    return timing.stamps if timing.exact else stamps, "as stamped"


def frame_numbers(counter: Floats | None, count: int) -> Floats:
    """Frames since the first, counting any that were dropped. A 16-bit counter may wrap."""
    if counter is None or np.isnan(counter).all():
        return np.arange(count, dtype=float)
    steps = np.diff(counter)
    steps[(steps < 1000 - COUNTER_RANGE) & (steps > -COUNTER_RANGE)] += COUNTER_RANGE
    if not np.all(good := (steps > 0) & np.isfinite(steps)):
        at = int(np.argmin(good))
        raise InputError(
            f"time runs backwards or stands still at sample {at + 2}: "
            f"frame {counter[at + 1]:g} follows frame {counter[at]:g}"
        )
    return np.concatenate([[0.0], np.cumsum(steps)])


def _require_forward(stamps: Floats) -> None:
    if not np.all(finite := np.isfinite(stamps)):
        raise InputError(f"sample {np.argmin(finite) + 1} has no time")
    if np.any(backwards := np.diff(stamps) < 0):
        at = int(np.argmax(backwards))
        raise InputError(
            f"time runs backwards at sample {at + 2}: "
            f"{stamps[at + 1]:.12g} follows {stamps[at]:.12g}"
        )


def _seconds(stamps: Floats, unit: str) -> Floats:
    _require_forward(stamps)
    elapsed = stamps - stamps[0]
    step = float(middle(np.diff(elapsed))) or elapsed[-1] / (len(elapsed) - 1)
    if step == 0:
        raise InputError(
            f"time stands still at {stamps[0]:g}, so the rate is unknown; {ASK_FOR_RATE}"
        )
    if step == 1 and unit not in SECONDS_IN:
        raise InputError(f"its times count 1, 2, 3..., so the rate is unknown; {ASK_FOR_RATE}")
    scale = seconds_in(unit, step)
    if not RATES[0] * 2 <= 1 / (step * scale) <= RATES[1]:
        raise InputError(
            f"its samples are {step * scale:g} s apart, which is no rate; {ASK_FOR_RATE}"
        )
    return np.asarray(elapsed * scale)


def _even_times(stamps: Floats, frames: Floats, stated: float | None) -> Floats | None:
    """The even clock that the stamps mostly keep to, if there is one."""
    measured = frames[-1] / stamps[-1]
    if stated and abs(frames[-1] / stated - stamps[-1]) < max(0.5 / stated, ROUNDING):
        rate = stated
    else:
        whole = max(round(measured), 1)
        fits = abs(frames[-1] / whole - stamps[-1]) < min(0.5 / whole, 0.005 * stamps[-1])
        rate = whole if fits else measured
    even = frames / rate
    error = stamps - even
    slack = max(1 / rate, ROUNDING)
    return even if np.mean(np.abs(error - middle(error)) < slack) >= 0.9 else None


def _truer(even: Floats, stamps: Floats, ankle: Floats) -> bool:
    """Stamps may tell when a sample arrived, not when it was taken. Feet move smoothly in truth."""
    if np.abs(even - stamps).max() < 0.00051:  # only rounded to milliseconds
        return True
    moves = np.diff(ankle, axis=0)
    by_even, by_stamps = (
        np.nansum(np.abs(np.diff(moves / np.diff(t)[:, None], axis=0))) for t in (even, stamps)
    )
    return bool(by_even <= by_stamps)
