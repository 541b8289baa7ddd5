"""`tripcore run` and `xsens-side` as users start them. Nothing here depends on being punctual."""

import json
import signal
import struct
import time

import numpy as np
import pytest

from tests.loop.rig import udp
from tests.loop.running import Feed, Running
from tripcore import Level, Reason


def test_verdicts_flow_with_no_feed_mistakes_are_told_once_and_ctrl_c_ends_it(closer):
    run = Running(closer, "run", "--camera", "none")
    first = struct.unpack("<64d", run.socket.recv(4096))
    assert first[:5] == (7304, 1, 1, 0, Level.UNKNOWN)
    feet = [7301, 1, 1, 0.5, 0, 0.1, 0.1, 0, -0.1, 0.1]
    stranger = closer.enter_context(udp("127.0.0.2"))
    for round_ in range(1, 6):
        run.socket.sendto(struct.pack("<10f", *feet), run.address)
        run.socket.sendto(",".join(map(str, feet)).encode(), run.address)
        run.socket.sendto(struct.pack("<9d", *feet[:9]), run.address)
        stranger.sendto(struct.pack("<10d", *feet), run.address)
        verdict = run.verdict(lambda verdict, sent=4 * round_: verdict.rejected == sent)
        run.said("not the peer")
    assert (verdict.level, verdict.time) == (Level.UNKNOWN, 0)
    run.said("72 bytes")
    summary = run.stop(signal.SIGINT)
    for words in ("singles", "hold text", "72 bytes", "--peer 127.0.0.2", "never clear", "pinned"):
        assert run.log.count(words) == 1, run.log
    assert all(word in summary for word in ("median", "p99", "worst", "missed slots"))


def test_a_junk_flood_costs_no_slot_and_the_feed_is_still_answered(closer):
    run = Running(closer, "run", "--camera", "none", "--json")
    Feed(closer, run.address)
    random = np.random.default_rng(0)
    junk = [random.bytes(size) for size in random.integers(0, 600, 200)]
    start = time.monotonic()
    for burst in range(100):  # 20,000 in a second
        time.sleep(max(0, start + burst / 100 - time.monotonic()))
        for datagram in junk:
            run.socket.sendto(datagram, run.address)
    answered = set()
    last = run.verdict(lambda verdict: answered.add(verdict.time) or verdict.time > 1)
    timing = json.loads(run.stop())
    assert timing["rejected"] > 10_000 and len(answered) > 30 and last.missed_slots < 30
    assert len(run.log.splitlines()) < 10


def test_the_split_runs_as_two_commands(closer):
    main = Running(closer, "run", "--camera", "none", "--predictor", "remote")
    side = Running(closer, "xsens-side", "--json", send_to=main.address[1])
    Feed(closer, side.address, order=">")
    verdict = main.verdict(lambda verdict: any(verdict.left_landing))
    assert not int(verdict.reasons) & Reason.NO_PREDICTION
    assert json.loads(side.stop())["predictions"] > 0


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("run --listen BUSY", "the port is in use"),
        ("run --listen 0.0.0.0:0", "--peer HOST"),
        ("run --listen 9763", "not HOST:PORT"),
        ("run --listen 127.0.0.1:0 --send-to BUSY --camera simm", "none, sim, realsense or a file"),
        ("run --config SETTINGS", "'belt.sped'; the nearest is 'belt.speed'"),
        ("run --config nowhere.toml", "nowhere.toml: No such file"),
        ("xsens-side", "--send-to"),
        ("demo --walk SETTINGS", "settings.toml"),
    ],
)
def test_bad_input_is_one_line_and_a_failure(closer, cli, tmp_path, arguments, cause):
    (tmp_path / "settings.toml").write_text("[belt]\nsped = 1")
    busy = f"127.0.0.1:{closer.enter_context(udp()).getsockname()[1]}"
    words = {"BUSY": busy, "SETTINGS": tmp_path / "settings.toml"}
    done = cli(*(words.get(word, word) for word in arguments.split()))
    assert done.returncode == 1 and cause in done.stderr and done.stderr.count("\n") == 1
