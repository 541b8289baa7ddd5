import math
import struct

import pytest
from pythonosc.osc_message import OscMessage
from pythonosc.osc_message_builder import OscMessageBuilder, build_msg

from bridge.osc.feedback import Feedback
from bridge.osc.feet_in import ADDRESS, FeetTranslator
from bridge.wire.encoder import Encoder
from bridge.wire.messages import unpack
from bridge.wire.receiver import Reading, Receiver
from tests.link.records import full_verdict
from tripcore import InputError

ANKLES = [0.25, 0.125, 0.0625, -0.5, -0.125, 0.0]


def message(tags, values, address=ADDRESS):
    builder = OscMessageBuilder(address)
    for tag, value in zip(tags, values, strict=True):
        builder.add_arg(value, tag)
    return builder.build().dgram


def bundle(*elements, date=1):
    sized = (struct.pack(">i", len(element)) + element for element in elements)
    return b"#bundle\0" + struct.pack(">Q", date) + b"".join(sized)


FEET = message("dffffff", [86400.001, *ANKLES])


def translated(packet):
    return [unpack(datagram) for datagram in FeetTranslator().translate(packet, now=7.0)]


@pytest.mark.parametrize(
    ("packet", "time"),
    [
        (FEET, 86400.001),
        (message("ffffff", ANKLES), 7.0),
        (message("ffffffi", [1.5, *ANKLES[:5], 0]), 1.5),
        (bundle(build_msg("/other", "text").dgram, bundle(FEET), date=2**64 - 1), 86400.001),
    ],
)
def test_feet(packet, time):
    (feet,) = translated(packet)
    assert (feet.kind, feet.time, [*feet.left_ankle, *feet.right_ankle]) == (7301, time, ANKLES)


def test_long_feet():
    (feet,) = translated(message("d" * 29, [1, *ANKLES, 4, *[0] * 14, 1, 2, 3, *[0] * 4]))
    assert (feet.kind, feet.has, feet.pelvis) == (7302, 4, (1, 2, 3))


@pytest.mark.parametrize(
    ("packet", "words"),
    [
        (bundle() + struct.pack(">i", -4), "sizes"),
        (bundle(FEET)[:-4], "sizes"),
        (bundle(bundle(bundle(bundle(bundle(FEET))))), "nested"),
        *((FEET[:-cut], "cut short") for cut in (1, 2, 3, 4)),
        (FEET.replace(b",dff", b",dfQ"), "send numbers"),
        (message("s", ["1 2 3 4 5 6"]), "text"),
        (message("fff", ANKLES[:3]), "number of arguments"),
        (message("fffffff", [86400.001, *ANKLES]), "double"),
        (message("ffffff", [float("nan")] * 6), "NaN"),
    ],
)
def test_the_parsers_traps_and_the_usual_mistakes_are_named(packet, words):
    with pytest.raises(InputError, match=words):
        translated(packet)


@pytest.mark.parametrize("address", [b"/*\0\0", b"/\xff\xfe\0", b"/tripcore/feet/x\0\0\0\0"])
def test_other_addresses_give_no_feet_and_are_named_if_nothing_else_comes(address):
    translator, packet = FeetTranslator(), address + FEET[16:]
    assert translator.translate(packet, 0) == []
    with pytest.raises(InputError, match=ADDRESS):
        for _ in range(300):
            translator.translate(packet, 0)


def said(feedback, reading):
    messages = map(OscMessage, feedback.packets(reading))
    return {m.address.removeprefix("/tripcore/"): m.params for m in messages}


def reading_of(verdict):
    receiver, encoder = Receiver(), Encoder()
    return [receiver.update(now, [encoder.verdict_datagram(verdict)]) for now in (0, 0.02)][1]


def test_a_verdict_as_osc():
    out = said(Feedback(), reading_of(full_verdict()))
    assert (out["level"], out["stop"], out["reasons"]) == ([3], [1], [1 << 21])
    assert out["right/landing"] == pytest.approx([20.1, 20.2, 20.3])
    assert out["left/advice"] == pytest.approx([0.11, 0.012, 0.013])
    assert out["left/gait"] == [1, 15, 16]


def test_no_verdict_is_unknown_with_no_advice():
    sent = said(Feedback(), Reading())
    assert all(math.isnan(sent.pop(f"{foot}/free_length")[0]) for foot in ("left", "right"))
    assert sent.pop("ground")[0] == 0
    assert sent == {
        "level": [0], "stop": [0], "left/advice": [0, 0, 0], "right/advice": [0, 0, 0],
        "plan": [0, 0],
    }  # fmt: skip


def test_a_gait_event_fires_once_a_stride_ahead_of_time():
    feedback, verdict, fired = Feedback(event_lead=0.1), full_verdict(), []
    for wait in [0.5, 0.2, 0.09, 0.11, 0.05, -0.1, 1.0, 0.12, 0.08, 0.06]:
        verdict["feet"][0]["heel_strike_in"] = wait
        fired += said(feedback, reading_of(verdict)).get("left/heel_strike", [])
    assert fired == pytest.approx([0.09, 0.08])
