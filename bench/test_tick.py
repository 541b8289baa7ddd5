"""The whole default tick through Python: full feed, boxes ahead, advice and learning."""

import time

import numpy as np

from bench.course import course
from bench.test_gait import peer_job
from bridge.recording.reader import Recording
from bridge.recording.replay import replay
from firmware_sim.walks import generated_walk
from tests.gait.peer import random_prior
from tests.recording.making import record_walk
from tripcore import Controller, Level

SECONDS, PASSES = 12, 7


def timed(job, *arguments, **keywords):
    start = time.perf_counter()
    result = job(*arguments, **keywords)
    return time.perf_counter() - start, result


def one_pass(peer):
    """Seconds for each tick, each tick with its frame, and each call of the peer."""
    controller, ticks, slots, advised = Controller(), [], [], 0
    for frame, sample, parts in course(SECONDS):
        seconds, verdict = timed(controller.tick, *sample, **parts)
        ticks.append(seconds)
        slots.append(seconds + (timed(controller.add_depth, *frame)[0] if frame else 0))
        advised += verdict.level >= Level.CAUTION and any(
            verdict.left.advice + verdict.right.advice
        )
    assert advised > len(ticks) / 10
    peers = [timed(peer)[0] for _ in range(200)]
    return ticks, slots, peers


def test_whole_tick_p99(benchmark, monkeypatch):
    """A tick's time is its median over the passes, which keeps its work and sheds interruptions."""
    peer = peer_job(monkeypatch, random_prior(np.random.default_rng(0)))
    passes = [one_pass(peer) for _ in range(PASSES)]
    ticks, slots, peers = (np.median(each, axis=0) for each in zip(*passes, strict=True))
    seconds, peer_seconds, gate = np.percentile(ticks, 99), np.median(peers), 1.1
    benchmark.extra_info.update(
        peer="movement_primitives, one conditioning", seconds=seconds, peer_seconds=peer_seconds,
        ratio=peer_seconds / seconds, target=2, gate=gate, latencies=ticks.tolist(),
        peer_latencies=peers.tolist(), median=np.median(ticks), worst_with_frame=slots.max(),
    )  # fmt: skip
    benchmark.pedantic(np.median, [ticks])  # the plugin keeps only what it has run
    assert peer_seconds / seconds >= gate


def test_an_hour_through_the_batch_call(benchmark):
    walk = generated_walk(3600)
    benchmark.pedantic(lambda: Controller().run(walk), rounds=1)


def test_replay_of_8_s_with_small_frames(benchmark, tmp_path):
    recording = Recording(record_walk(tmp_path / "walk.mcap").path)
    benchmark.pedantic(
        lambda: sum(1 for _ in replay(recording, recording.header.make_controller())), rounds=3
    )
