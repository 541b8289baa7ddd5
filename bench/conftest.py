"""Times a job beside its peer, turn and turn about, so that noise falls on both alike."""

import statistics
import time

import pytest

ROUNDS = 15
ROUND_SECONDS = 0.01


def _seconds_per_call(job, calls):
    start = time.perf_counter()
    for _ in range(calls):
        job()
    return (time.perf_counter() - start) / calls


@pytest.fixture
def beside(benchmark):
    """`beside(ours, peer, peer_name=..., target=..., gate=...)` returns our speed-up.

    `target` is the aim and is only reported; the benchmark fails below `gate`. Where one call of
    `ours` runs the job `repeats` times in a compiled loop, say so.
    """

    def compare(ours, peer, *, peer_name, target, gate, repeats=1, rounds=ROUNDS):
        jobs = (ours, peer)
        for job in jobs:
            job()
        calls = [max(1, int(ROUND_SECONDS / _seconds_per_call(job, 1))) for job in jobs]
        pairs = [list(map(_seconds_per_call, jobs, calls)) for _ in range(rounds)]
        our_seconds = statistics.median(mine for mine, _ in pairs) / repeats
        peer_seconds = statistics.median(theirs for _, theirs in pairs)
        ratio = peer_seconds / our_seconds
        benchmark.extra_info.update(
            peer=peer_name, seconds=our_seconds, peer_seconds=peer_seconds, ratio=ratio,
            target=target, gate=gate,
        )  # fmt: skip
        benchmark.pedantic(ours, iterations=calls[0], rounds=min(rounds, 5))
        assert ratio >= gate, f"{ratio:.3g}x {peer_name}, and the gate is {gate}x"
        return ratio

    return compare
