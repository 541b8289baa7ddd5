"""A forecast over numbered datagrams."""

import random

import numpy as np
import pytest

from bridge.wire.decoder import Decoder
from bridge.wire.encoder import Encoder
from bridge.wire.layouts import PREDICTION
from bridge.wire.messages import pack_feet, unpack
from bridge.wire.outcomes import Outcome
from firmware_sim.faulty_link import Faults, FaultyLink
from tests.link.records import LEFT, RIGHT, random_forecast
from tripcore import Reason


def split(forecast, encoder=None):
    feet = pack_feet(1, forecast["time"], LEFT, RIGHT, pelvis=[0, 0, 1])
    return (encoder or Encoder()).split_datagrams(feet, forecast)


def events_from(datagrams, decoder=None):
    decoder = decoder or Decoder()
    return [event for datagram in datagrams for event in decoder.read(datagram)[1].items()]


@pytest.mark.parametrize("big_endian", [False, True])
@pytest.mark.parametrize(("count", "others"), [(0, 0), (1, 0), (2, 1), (3, 0), (3, 2), (3, 6)])
def test_a_forecast_arrives_bit_for_bit_and_once(count, others, big_endian):
    sent = random_forecast(count, count=count, others=others) | {"reasons": int(Reason.STANDING)}
    datagrams = split(sent, Encoder(big_endian))
    assert {unpack(datagram).kind for datagram in datagrams} == {7302, PREDICTION.kind}
    (first, body), (second, forecast) = events_from(datagrams)
    assert (first, second, body["pelvis"]) == ("body", "forecast", [0, 0, 1])
    assert forecast | {"swings": forecast["swings"][:count]} == sent | {
        "swings": sent["swings"][:count]
    }


def test_the_forecast_is_there_when_its_feet_are_answered():
    decoder, datagrams = Decoder(), split(random_forecast(0))
    assert events_from(datagrams[:12], decoder) == []
    assert list(decoder.read(datagrams[12])[1]) == ["body", "forecast"]


@pytest.mark.parametrize("seed", range(5))
def test_mixed_parts_of_several_forecasts_never_blend(seed):
    encoder = Encoder()
    sent = {1 + i / 64: random_forecast(i, time=1 + i / 64) for i in range(5)}
    datagrams = [datagram for forecast in sent.values() for datagram in split(forecast, encoder)]
    random.Random(seed).shuffle(datagrams)
    forecasts = [fields for kind, fields in events_from(datagrams) if kind == "forecast"]
    times = [forecast["time"] for forecast in forecasts]
    assert times == sorted(set(times)) and times[-1] == max(sent)
    assert all(forecast == sent[forecast["time"]] for forecast in forecasts)


def test_a_forecast_with_a_part_missing_is_never_given():
    datagrams = split(random_forecast(0))
    kept = [datagram for datagram in datagrams if datagram != datagrams[4]]
    assert [kind for kind, _ in events_from(kept)] == ["body"]


def test_forecasts_keep_coming_over_a_lossy_link():
    encoder, forecast = Encoder(), random_forecast(0)
    times = np.arange(300) / 60
    stream = [(t, datagram) for t in times for datagram in split(forecast | {"time": t}, encoder)]
    arrived = FaultyLink(Faults(loss=0.1, jitter=0.02)).carry(stream)
    events = events_from(datagram for _, datagram in arrived)
    given = [fields["time"] for kind, fields in events if kind == "forecast"]
    assert len(given) > 0.75 * len(times)
    assert np.diff(given).max() < 0.1


def test_a_forecast_is_not_given_for_feet_from_another_time():
    parts = split(random_forecast(0, time=1))[:12]
    assert [kind for kind, _ in events_from([pack_feet(1, 50, LEFT, RIGHT), *parts])] == ["body"]


@pytest.mark.parametrize(
    "damage", [{"foot": 2}, {"first_ahead": 33}, {"first_ahead": -1}, {"yaw": [1e30] * 32}]
)
def test_a_forecast_that_could_mislead_the_checker_is_refused(damage):
    forecast, decoder = random_forecast(0), Decoder()
    forecast["swings"][2] |= damage
    results = [decoder.read(datagram) for datagram in split(forecast)]
    assert results[11][0] == Outcome.OUT_OF_RANGE
    assert not any("forecast" in events for _, events in results)


@pytest.mark.parametrize("damage", [{"foot": 2}, {"weight": 1.5}, {"weight": -1}])
def test_so_is_an_alternative(damage):
    forecast = random_forecast(0, others=2)
    forecast["others"]["swings"][1] |= damage
    assert [kind for kind, _ in events_from(split(forecast))] == ["body"]


def test_the_other_computer_cannot_speak_for_the_ground():
    sent = random_forecast(0) | {"reasons": int(Reason.LEARNING | Reason.OBSTACLE)}
    assert events_from(split(sent))[1][1]["reasons"] == Reason.LEARNING
