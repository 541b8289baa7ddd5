"""The Cython decoder and encoder against layouts.py, and against bytes packed by hand."""

import struct

import numpy as np
import pytest

from bridge.wire import layouts
from bridge.wire.decoder import Decoder
from bridge.wire.encoder import Encoder
from bridge.wire.layouts import Command, Valid
from bridge.wire.messages import pack, pack_command, pack_feet, pack_markers, unpack
from bridge.wire.outcomes import CURES, Outcome
from tests.link.records import LEFT, RIGHT, full_verdict
from tripcore import InputError, Reason

FEET = [7301, 1, 5, 2.5, *LEFT, *RIGHT]
EXTRAS = {
    "left_toe": [0.45, 0.11, 0.02],
    "right_toe": [-0.05, -0.11, 0.03],
    "left_rotation": [0.6, 0.8, 0, 0],
    "right_rotation": [0, 0, 0.6, 0.8],
    "pelvis": [0.01, 0.02, 0.95],
    "pelvis_rotation": [0.8, 0, 0.6, 0],
}


def doubles(values, order="<"):
    return struct.pack(f"{order}{len(values)}d", *values)


def changed(slot, value):
    return doubles([*FEET[:slot], value, *FEET[slot + 1 :]])


@pytest.mark.parametrize("order", "<>")
def test_feet_packed_by_hand_decode_in_either_byte_order(order):
    outcome, events = Decoder().read(doubles(FEET, order))
    body = events["body"]
    assert (outcome, body["time"], body["has"]) == (Outcome.DECODED, 2.5, 0)
    assert body["ankle"] == [LEFT, RIGHT]
    assert pack_feet(5, 2.5, LEFT, RIGHT, big_endian=order == ">") == doubles(FEET, order)


def test_long_feet_carry_every_part():
    body = Decoder().read(pack_feet(1, 1.0, LEFT, RIGHT, **EXTRAS))[1]["body"]
    assert body == {
        "time": 1.0,
        "ankle": [LEFT, RIGHT],
        "toe": [EXTRAS["left_toe"], EXTRAS["right_toe"]],
        "foot_rotation": [EXTRAS["left_rotation"], EXTRAS["right_rotation"]],
        "pelvis": EXTRAS["pelvis"],
        "pelvis_rotation": EXTRAS["pelvis_rotation"],
        "has": 15,
    }


def test_parts_without_their_bit_are_zero_and_a_nan_part_is_left_out():
    masked = pack(layouts.LONG_FEET, has=layouts.Has.PELVIS, **EXTRAS)
    body = Decoder().read(masked)[1]["body"]
    assert body["pelvis"] == EXTRAS["pelvis"]
    assert not np.any(body["toe"]) and not np.any(body["foot_rotation"])
    assert unpack(pack_feet(1, 1, LEFT, RIGHT, **{**EXTRAS, "left_toe": [np.nan] * 3})).has == 14


def test_markers_with_one_hidden():
    positions = [[1, 2, 3], [np.nan] * 3, [7, 8, 9]]
    markers = Decoder().read(pack_markers(1, 1.0, positions))[1]["markers"]
    assert markers == {"position": [[1, 2, 3], [0, 0, 0], [7, 8, 9]], "visible": 5}


def test_a_command_is_given_once_however_its_repeats_are_mixed():
    decoder = Decoder()
    belt, mark = pack_command(1, Command.SET_BELT, -0.8, 0.1), pack_command(2, Command.MARK, 9)
    idle = pack_command(0, Command.NONE)
    given = [decoder.read(d)[1] for d in (idle, belt, belt, mark, belt, mark, idle)]
    assert [events["command"] for events in given if events] == [
        {"code": 1, "number": 1, "values": [-0.8, 0.1]},
        {"code": 5, "number": 2, "values": [9, 0]},
    ]


def test_a_restarted_sender_may_use_its_command_numbers_again():
    decoder, reset = Decoder(), pack_command(1, Command.RESET)
    decoder.read(pack_feet(600, 10, LEFT, RIGHT))
    assert decoder.read(reset)[0] == Outcome.DECODED
    for sequence in range(2):
        decoder.read(pack_feet(sequence, sequence / 60, LEFT, RIGHT))
    assert decoder.read(reset)[0] == Outcome.DECODED


def test_landings_become_a_forecast_without_paths_the_swing_under_way_first():
    message = pack(
        layouts.LANDINGS, time=3, left_ankle=LEFT, right_ankle=RIGHT,
        left_state=2, left_landing=[1, 2, 3], right_state=1, right_landing=[4, 5, 6],
    )  # fmt: skip
    events = Decoder().read(message)[1]
    forecast = events["forecast"]
    assert events["body"]["ankle"] == [LEFT, RIGHT]
    assert (forecast["time"], forecast["count"], forecast["reasons"]) == (3, 2, 0)
    assert [(s["foot"], s["under_way"], s["landing"]) for s in forecast["swings"][:2]] == [
        (1, 1, [4, 5, 6]),
        (0, 0, [1, 2, 3]),
    ]
    assert all(s["first_ahead"] == 32 and not np.any(s["path"]) for s in forecast["swings"][:2])


def test_no_landing_is_no_prediction_rather_than_no_hazard():
    forecast = Decoder().read(pack(layouts.LANDINGS, left_ankle=LEFT))[1]["forecast"]
    assert (forecast["count"], forecast["reasons"]) == (0, Reason.NO_PREDICTION)


MISTAKES = {
    "numbers as text": (b"0 1 0.25 0.5\r\n", Outcome.SENT_TEXT, "text"),
    "text of the right length": (b"7301,1,5,2.5".ljust(80), Outcome.SENT_TEXT, "double"),
    "a C string": (b"7301 1 5\0", Outcome.SENT_TEXT, "text"),
    "singles": (struct.pack("<10f", *FEET), Outcome.SENT_SINGLES, "singles"),
    "big-endian singles": (struct.pack(">10f", *FEET), Outcome.SENT_SINGLES, "to double"),
    "a bare double": (
        bytes.fromhex("ab3e575bb1bfe03f"), Outcome.UNKNOWN_KIND, "7301",
    ),
    "a bare double, swapped": (
        bytes.fromhex("ab3e575bb1bfe03f")[::-1], Outcome.UNKNOWN_KIND, "either byte order",
    ),
    "ankles with no header": (doubles(LEFT + RIGHT), Outcome.UNKNOWN_KIND, "10 doubles"),
    "another kind": (changed(0, 7399), Outcome.UNKNOWN_KIND, "7301"),
    "a kind that is not whole": (changed(0, 7301.5), Outcome.UNKNOWN_KIND, "7301"),
    "empty": (b"", Outcome.WRONG_LENGTH, "length"),
    "a value short": (doubles(FEET[:9]), Outcome.WRONG_LENGTH, "80 bytes"),
    "a byte long": (doubles(FEET) + b"\n", Outcome.WRONG_LENGTH, "80 bytes"),
    "two in one": (doubles(FEET * 2), Outcome.WRONG_LENGTH, "one message a datagram"),
    "version": (changed(1, 2), Outcome.WRONG_VERSION, "must be 1"),
    "NaN": (changed(6, np.nan), Outcome.NOT_FINITE, "NaN"),
    "infinite time": (changed(3, np.inf), Outcome.NOT_FINITE, "infinity"),
    "NDI's missing value": (changed(4, -3.697314e28), Outcome.OUT_OF_RANGE, "range"),
    "mask": (pack(layouts.LONG_FEET, has=16), Outcome.OUT_OF_RANGE, "masks"),
    "landing state": (pack(layouts.LANDINGS, left_state=3), Outcome.OUT_OF_RANGE, "codes"),
    "visible": (pack(layouts.MARKERS, visible=0.5), Outcome.OUT_OF_RANGE, "whole"),
    "zero rotation": (pack(layouts.LONG_FEET, has=8), Outcome.BAD_ROTATION, "quaternion"),
    "OSC": (b"/tripcore/feet\0\0,\0\0\0", Outcome.SENT_OSC, "osc.listen"),
    "our own verdict": (pack(layouts.VERDICT), Outcome.SENT_VERDICT, "--send-to"),
}  # fmt: skip


@pytest.mark.parametrize("name", MISTAKES)
def test_a_mistake_is_named_with_its_cure_and_leaves_no_trace(name):
    datagram, expected, words = MISTAKES[name]
    decoder = Decoder()
    assert decoder.read(datagram) == (expected, {})
    assert words in CURES[expected]
    assert decoder.read(doubles(FEET))[0] == Outcome.DECODED


def test_every_fault_has_a_cure():
    assert set(CURES) == {outcome for outcome in Outcome if outcome > Outcome.IGNORED}


def accepted(times):
    decoder = Decoder()
    read = (decoder.read(pack_feet(round(60 * t), t, LEFT, RIGHT))[1] for t in times)
    return [events["body"]["time"] for events in read if events]


def test_duplicates_and_stragglers_are_dropped():
    assert accepted([5, 5, 5.02, 5.06, 5.04, 5.02, 1, 1, 5.08, 1.02]) == [5, 5.02, 5.06, 5.08]


def test_a_sample_that_is_held_goes_on_to_the_core():
    assert accepted([5] * 4 + [5.02] * 6) == [5, 5.02, 5.02, 5.02]


def test_a_restart_is_followed_from_its_second_sample():
    assert accepted([50, 50.02, 0, 0.02, 0.04]) == [50, 50.02, 0.02, 0.04]


def test_a_restart_after_a_short_run_is_followed_within_100_ms():
    again = [i / 60 for i in range(8)]
    assert accepted([0.5, *again]) == [0.5, *again[5:]]


def test_one_wild_time_does_not_silence_the_feed():
    assert accepted([1, 1e9, 1.04, 1.06, 1.08])[-2:] == [1.06, 1.08]


def test_a_constant_or_wrapping_counter_does_no_harm():
    decoder = Decoder()
    for index, sequence in enumerate([254, 255, 0, 0, 0]):
        assert decoder.read(pack_feet(sequence, index / 60, LEFT, RIGHT))[0] == Outcome.DECODED


@pytest.mark.parametrize("big_endian", [False, True])
def test_every_field_of_the_verdict_is_in_its_slot(big_endian):
    names = [field.name for field in layouts.VERDICT.fields]
    health = {name: 100.0 + i for i, name in enumerate(names[names.index("missed_slots") : -3])}
    datagram = Encoder(big_endian).verdict_datagram(full_verdict(), health)
    promised = (7304, 1, 1, 12.5, 3, 1 << 21, 10.1, 10.2, 10.3, 20.1, 20.2, 20.3)
    assert struct.unpack(">64d" if big_endian else "<64d", datagram)[:12] == promised
    assert datagram == pack(
        layouts.VERDICT, big_endian=big_endian, sequence=1, time=12.5, level=3, reasons=1 << 21,
        left_landing=promised[6:9], right_landing=promised[9:], valid=255, stop=1,
        left_advice=(0.11, 0.012, 0.013), right_advice=(0.14, 0.015, 0.016),
        left_risk=0.25, right_risk=0.75, hazard_foot=2, hazard_probability=0.7, hazard_in=0.35,
        hazard_position=(1.5, -0.15), hazard_height=0.06,
        left_swinging=1, left_landing_in=14, left_toe_off_in=15, left_heel_strike_in=16,
        left_toe_clearance=17, left_landing_cov=(11, 12, 13),
        right_swinging=0, right_landing_in=24, right_toe_off_in=25, right_heel_strike_in=26,
        right_toe_clearance=27, right_landing_cov=(21, 22, 23),
        belt_velocity=(-0.8, 0.02), walker=4, command_number=77, command_accepted=1,
        feed_age=0.001, depth_age=0.04, plan=9, left_free_length=18, right_free_length=28, **health,
    )  # fmt: skip


def test_a_field_with_no_value_is_zero_with_its_bit_cleared():
    verdict = full_verdict() | {"depth_age": -1, "command_number": 0, "command_accepted": 0}
    verdict["feet"][0]["predicted"] = verdict["feet"][0]["has_free_length"] = 0
    verdict["assessment"]["hazard"]["probability"] = 0
    sent = unpack(Encoder().verdict_datagram(verdict))
    assert sent.valid == Valid.SAMPLE | Valid.RIGHT | Valid.RIGHT_FREE_LENGTH
    assert sent.left_free_length == 0
    assert (sent.left_landing, sent.depth_age, sent.hazard_foot) == ((0, 0, 0), 0, 0)


def test_a_nan_in_a_verdict_goes_out_as_unknown():
    verdict = full_verdict()
    verdict["assessment"]["level"] = 1
    verdict["feet"][1]["landing"][0] = np.nan
    sent = unpack(Encoder().verdict_datagram(verdict))
    assert (sent.level, sent.valid, sent.left_advice) == (0, 0, (0, 0, 0))


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: pack_feet(1, 1, [1, 2], RIGHT), "left_ankle takes 3"),
        (lambda: pack_feet(1, np.nan, LEFT, RIGHT), "NaN"),
        (lambda: pack_feet(1, 1, LEFT, RIGHT, pelvsi=LEFT), "pelvsi"),
        (lambda: pack_markers(1, 1, [LEFT, RIGHT]), "shape"),
        (lambda: unpack(b"hello"), "kind"),
        (lambda: unpack(doubles(FEET[:9])), "80 bytes"),
        (lambda: unpack(changed(1, 3)), "version 3"),
        (lambda: Decoder(mvn_character=256), "0 to 255"),
    ],
)
def test_the_python_functions_name_bad_input(call, words):
    with pytest.raises(InputError, match=words):
        call()
