"""Datagrams in, verdicts out, over loopback and on an injected clock."""

import struct

import numpy as np
import pytest

from bridge.loop.commentary import Commentary
from bridge.loop.mistakes import Mistakes
from bridge.wire.layouts import Command
from bridge.wire.messages import pack_command, pack_feet
from firmware_sim.contact import first_contact
from firmware_sim.live.course import lay_course
from firmware_sim.walks import generated_walk
from tests.loop.rig import PERIOD, Rig, Wearer, send_all, udp
from tripcore import Controller, Level, Reason
from tripcore.controller.records import record_of

WALK = generated_walk(20, seed=3)
TWO_STRIDES = 2.6  # s


def levels(verdicts):
    return {Level(int(verdict.level)) for verdict in verdicts}


def has(verdict, reason):
    return bool(int(verdict.reasons) & reason)


@pytest.fixture
def rig(closer):
    return Rig(closer)


@pytest.fixture
def wearer(rig):
    """Four seconds into a walk, and clear."""
    wearer = Wearer(rig, WALK)
    assert wearer.walk(4)[-1].level == Level.CLEAR
    return wearer


def test_a_box_in_the_way_is_warned_of_and_one_beside_the_path_is_not(rig):
    in_the_way, beside, *_ = lay_course(WALK)
    verdicts = Wearer(rig, WALK, [in_the_way.box, beside.box]).walk(12)
    contact = first_contact(WALK, in_the_way.box).time
    assert first_contact(WALK, beside.box) is None
    assert levels(v for v in verdicts if contact - 0.45 < v.time < contact) <= {2, 3}
    assert levels(v for v in verdicts if contact - 0.1 < v.time < contact) == {Level.TRIP}
    assert levels(v for v in verdicts if beside.is_near(v.time)) == {Level.CLEAR}
    assert [verdict.time for verdict in verdicts] == WALK.t[:720].tolist()
    assert all(has(verdict, Reason.SIMULATED) for verdict in rig.verdicts)


@pytest.mark.parametrize("frozen", [False, True])
def test_a_silent_or_frozen_feed_is_unknown_within_100_ms(rig, wearer, frozen):
    feet = WALK.left_ankle[239], WALK.right_ankle[239]
    before = len(rig.verdicts)
    for number in range(240, 246):
        rig.tick(*[pack_feet(number, number / 60, *feet)] * frozen)
    assert rig.verdicts[-1].level == Level.UNKNOWN
    assert has(rig.verdicts[-1], Reason.FEED_FROZEN if frozen else Reason.FEED_STALE)
    assert len(rig.verdicts) - before in (5, 6)


def test_one_datagram_sent_over_and_over_is_named_a_frozen_feed(rig, wearer):
    held = wearer.next_datagrams()
    verdicts = [rig.tick(*held) for _ in range(120)][6:]
    assert levels(verdicts) == {Level.UNKNOWN}
    assert all(has(verdict, Reason.FEED_FROZEN) for verdict in verdicts)
    wearer.walk(TWO_STRIDES)
    assert levels(wearer.walk(1)) == {Level.CLEAR}


def test_a_camera_that_falls_silent_or_reports_a_fault_is_unknown(rig, wearer):
    rig.wait(PERIOD / 4)
    rig.service.rings.depth.write_fault(Reason.CAMERA_FROZEN)
    rig.service.rings = type(rig.service.rings).create()  # frames go nowhere from now on
    verdicts = wearer.walk(1)
    assert levels(verdicts[1:]) == {Level.UNKNOWN} and has(verdicts[1], Reason.CAMERA_FROZEN)
    assert has(verdicts[-1], Reason.CAMERA_STALE)


def test_bad_datagrams_are_counted_and_change_nothing(rig, wearer, closer):
    good = struct.pack("<10d", 7301, 1, 9999, 99, 0, 0.1, 0.1, 0, -0.1, 0.1)
    bad = [b"", good[:-1], good + bytes(8), good[:8] + struct.pack("<d", 2) + good[16:]]
    bad += [good[:-8] + struct.pack("<d", value) for value in (np.nan, np.inf)]
    bad += [struct.pack("<d", 7) + good[8:], bytes(60000)]
    rig.send(*bad)
    send_all(closer.enter_context(udp("127.0.0.2")), rig.loop.inlet, [good])
    verdicts = wearer.walk(2)
    assert levels(verdicts) == {Level.CLEAR} and verdicts[-1].rejected == len(bad) + 1
    for note in (Reason.FEED_MALFORMED, Reason.WRONG_PEER):
        assert has(verdicts[5], note) and not has(verdicts[-1], note)


def test_adapters_are_heard_from_loopback_while_the_peer_is_another_host(closer):
    rig = Rig(closer, network__peer="127.0.0.2", osc__listen="127.0.0.1:0")
    feet = pack_feet(1, 5.0, [0, 0.1, 0.1], [0, -0.1, 0.1])
    rig.tick(feet)
    assert rig.loop.samples == 0
    send_all(rig.socket, rig.loop.adapters, [feet])
    rig.wait(2 * PERIOD)
    assert (rig.verdicts[-1].time, rig.verdicts[-1].rejected) == (5.0, 1)


def test_a_backlog_is_gone_in_one_turn(rig, wearer):
    for _ in range(120):  # the loop is held up for two seconds
        rig.send(*wearer.next_datagrams())
        rig.now += PERIOD
    rig.step()
    assert rig.verdicts[-1].time == WALK.t[359] and rig.verdicts[-1].missed_slots >= 118
    verdicts = wearer.walk(4)
    assert [verdict.time for verdict in verdicts[1:]] == WALK.t[361:600].tolist()
    assert levels(verdicts[round(60 * TWO_STRIDES) :]) == {Level.CLEAR}


def test_samples_that_were_held_up_are_not_taken_for_fresh(rig, wearer):
    rig.wait(0.3)
    assert levels(wearer.walk(0.25)) == {Level.UNKNOWN}


@pytest.mark.parametrize(
    ("skipped", "clock_shift"), [(120, 0), (0, 0), (120, -6)], ids=["gap", "pause", "restart"]
)
def test_it_recovers_within_two_strides(rig, wearer, skipped, clock_shift):
    for _ in range(skipped):
        next(wearer.samples)
    rig.wait(2)
    assert rig.verdicts[-1].level == Level.UNKNOWN
    verdicts = wearer.walk(5, clock_shift=clock_shift)
    assert levels(verdicts[round(60 * TWO_STRIDES) :]) == {Level.CLEAR}


@pytest.mark.parametrize(("speed", "word"), [(3, "faster"), (0.5, "slower")])
def test_an_unpaced_sender_is_unknown_and_told_once(rig, wearer, caplog, speed, word):
    mistakes = Mistakes(rig.loop)
    before, start = len(rig.verdicts), rig.now
    verdicts = wearer.walk(3, after=PERIOD / speed)[30:]
    assert levels(verdicts) == {Level.UNKNOWN} and has(verdicts[-1], Reason.FEED_CLOCK)
    assert len(rig.verdicts) - before == pytest.approx(60 * (rig.now - start), rel=0.03)
    mistakes.check()
    mistakes.check()
    assert len(caplog.messages) == 1 and f"{word} than real time" in caplog.text


def ankles(change):
    return lambda s: {f"{side}_ankle": change(s[f"{side}_ankle"]) for side in ("left", "right")}


@pytest.mark.parametrize(
    ("change", "cure"),
    [
        (ankles(lambda at: 1000 * at), "divide millimetres by 1000"),
        (ankles(lambda at: 100 * at), "centimetres by 100"),
        (ankles(lambda at: at[[1, 2, 0]]), "if y is up"),
        (lambda s: {"left_ankle": s["right_ankle"], "right_ankle": s["left_ankle"]}, "swapped"),
    ],
)
def test_a_first_day_mistake_is_unknown_and_told_once_with_its_cure(rig, caplog, change, cure):
    wearer, mistakes = Wearer(rig, WALK), Mistakes(rig.loop)
    for _ in range(6):
        verdicts = wearer.walk(1, change=change)
        mistakes.check()
    assert levels(verdicts) == {Level.UNKNOWN}
    assert len(caplog.messages) == 1 and cure in caplog.text


@pytest.mark.parametrize(
    ("options", "cure"),
    [
        ({"camera__source": "realsense"}, "no pelvis pose"),
        ({"gait__predictor": "remote"}, "xsens-side"),
    ],
)
def test_a_combination_that_can_never_be_clear_is_named(closer, caplog, options, cure):
    rig = Rig(closer, **options)
    Wearer(rig, WALK).walk(1, change=ankles(lambda at: at))
    Commentary(rig.loop, rig.service.settings, None).check()
    assert len(caplog.messages) == 1 and cure in caplog.text and "never clear" in caplog.text


def test_commands_are_carried_out_and_acknowledged(closer, tmp_path):
    Controller().profile().save(tmp_path / "ann.npz")
    rig = Rig(closer, profiles__ann=tmp_path / "ann.npz")
    wearer = Wearer(rig, WALK)

    def command(number, *arguments):
        rig.send(*[pack_command(number, *arguments)] * 2)
        verdict = wearer.walk(3)[-1]
        assert verdict.command_number == number
        return verdict

    assert command(1, Command.LOAD_PROFILE, 1).walker == 1
    assert not command(2, Command.LOAD_PROFILE, 2).command_accepted
    wrong = command(3, Command.SET_BELT, -1.5, 0)
    assert wrong.belt_velocity == (-1.5, 0) and has(wrong, Reason.BELT_MISMATCH)
    assert command(4, Command.ESTIMATE_BELT).belt_velocity[0] == pytest.approx(-0.8, abs=0.03)
    assert command(5, Command.MARK, 7).command_accepted
    rig.send(pack_command(6, Command.RESET))
    assert wearer.walk(PERIOD)[0].level == Level.UNKNOWN


def test_a_command_that_another_overtook_is_acknowledged_when_it_is_sent_again(rig):
    refused, mark = pack_command(1, Command.LOAD_PROFILE, 7), pack_command(2, Command.MARK)
    for sent, answer in (([refused, mark], (2, 1)), ([refused], (1, 0)), ([mark], (2, 1))):
        rig.tick(*sent)
        verdict = rig.tick(after=2 * PERIOD)
        assert (verdict.command_number, verdict.command_accepted) == answer


def test_the_journal_has_every_event_in_order_and_snapshots_come_only_when_asked(closer, rig):
    watched = Rig(closer, view__enabled=True)
    for each in (rig, watched):
        Wearer(each, WALK).walk(2)
        each.wait(PERIOD / 4)
    journal = watched.service.rings.journal.reader(from_start=True)
    records = [record_of(raw) for _, raw in journal.drain()]
    assert journal.missed == 0
    cycle = "body verdict depth learn" + " body verdict learn" * 3
    assert " ".join(kind for kind, _ in records).count(cycle) >= 28
    assert sum(kind == "verdict" for kind, _ in records) == len(watched.verdicts)
    assert rig.service.rings.snapshots.count == 0
    assert watched.service.rings.snapshots.count == pytest.approx(20, abs=1)
    snapshot = watched.service.rings.snapshots.newest()
    ahead = np.array(snapshot.body["pelvis"][:2]) + np.array([1, 0])
    i, j = (50 * ahead).astype(int) - snapshot.first
    assert snapshot.forecast["count"] > 0 and snapshot.state[i, j] == 1  # floor
