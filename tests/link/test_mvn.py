import struct

import numpy as np
import pytest

from bridge.wire.decoder import Decoder
from bridge.wire.layouts import Has
from bridge.wire.outcomes import Outcome
from firmware_sim.mvn_stream import MvnStream
from firmware_sim.walks import generated_walk
from firmware_sim.xsens_computer import samples
from tests.loop.rig import Rig
from tripcore import InputError, Reason

WALK = list(samples(generated_walk(2.0)))
PLAIN = MvnStream()


def pose(index, stream=PLAIN, *, aside=0.0, at=None):
    """Sample `index`, moved `aside` m to the left, and stamped as sample `at`."""
    shift = np.array([0, aside, 0])
    sample = {k: v + shift if len(v) == 3 else v for k, v in WALK[index][1].items()}
    at = index if at is None else at
    return stream.datagrams(at, at / 60, sample)


def tracked_object(index, character):
    header = struct.pack(
        ">6sIBBIBBBBxxH", b"MXTP02", index, 0x80, 1, round(index / 0.06), character, 1, 0, 0, 32
    )
    return [header + struct.pack(">i7f", 1, 5, 5, 1, 1, 0, 0, 0)]


def bodies(datagrams, decoder=None):
    decoder = decoder or Decoder()
    return [events["body"] for datagram in datagrams if (events := decoder.read(datagram)[1])]


def assert_walk(found, indices):
    assert len(found) == len(indices)
    for body, index in zip(found, indices, strict=True):
        sample = WALK[index][1]
        for part in ("ankle", "toe"):
            expected = [sample[f"left_{part}"], sample[f"right_{part}"]]
            np.testing.assert_allclose(body[part], expected, atol=1e-6)
        np.testing.assert_allclose(body["pelvis"], sample["pelvis"], atol=1e-6)
        rotations = [*body["foot_rotation"], body["pelvis_rotation"]]
        truth = [sample[f"{part}_rotation"] for part in ("left", "right", "pelvis")]
        np.testing.assert_allclose(np.abs(np.sum(np.multiply(rotations, truth), 1)), 1, atol=1e-9)


def test_a_toe_that_is_left_blank_is_no_toe():
    sample = WALK[0][1] | {"left_toe": np.zeros(3)}
    (body,) = bodies(PLAIN.datagrams(0, 0, sample))
    assert body["has"] == ~Has.TOES


def test_the_segment_that_carries_the_camera_takes_the_pelvis_s_place():
    bowing = {"chest": np.array([0.25, 0, 1.25]), "chest_rotation": np.array([0.8, 0, 0.6, 0])}
    (body,) = bodies(PLAIN.datagrams(0, 0, WALK[0][1] | bowing), Decoder(mvn_segment="T8"))
    np.testing.assert_allclose(body["pelvis"], bowing["chest"])
    np.testing.assert_allclose(body["pelvis_rotation"], bowing["chest_rotation"], atol=1e-6)
    with pytest.raises(InputError, match="T12, T8"):
        Decoder(mvn_segment="head")


def test_the_loop_takes_that_segment_from_its_settings(closer):
    lying = WALK[0][1] | {"chest": np.array([0, 0, 0.2]), "chest_rotation": np.eye(4)[0]}
    for segment in ("pelvis", "T8"):
        verdict = Rig(closer, network__mvn_segment=segment).tick(*PLAIN.datagrams(0, 0, lying))
        assert (Reason.FEED_AXES in Reason(int(verdict.reasons))) == (segment == "T8")


def test_the_trunks_segments_rise_in_a_real_datagram(data):
    real = (data / "files/mxtp/mxtp02.bin").read_bytes()
    names = ("pelvis", "L5", "L3", "T12", "T8")
    heights = [bodies([real], Decoder(mvn_segment=name))[0]["pelvis"][2] for name in names]
    assert np.diff(heights) == pytest.approx(0.1, abs=0.03)


def test_the_four_real_datagrams(data):
    real = {n: (data / f"files/mxtp/mxtp{n:02}.bin").read_bytes() for n in (1, 2, 12, 13)}
    (euler,), (quaternion,) = bodies([real[1]]), bodies([real[2]])
    for field in euler:
        np.testing.assert_allclose(euler[field], quaternion[field], atol=1e-6)
    segments = np.frombuffer(real[2], ">f4", offset=24).reshape(23, 8)[:, 1:]
    assert quaternion["time"] == int.from_bytes(real[2][12:16], "big") / 1000
    assert quaternion["ankle"] == segments[[21, 17], :3].tolist()
    assert quaternion["toe"] == segments[[22, 18], :3].tolist()
    assert 0.9 < quaternion["pelvis"][2] < 1.1
    assert [Decoder().read(real[n]) for n in (12, 13)] == [(Outcome.IGNORED, {})] * 2
    assert len(bodies(real.values())) == 1  # both pose types of one sample are one sample


@pytest.mark.parametrize(
    "stream",
    [
        PLAIN,
        MvnStream(euler=True),
        MvnStream(y_up=True),
        MvnStream(character=7),
        MvnStream(props=4, gloves=True, items_per_datagram=44),
        MvnStream(euler=True, items_per_datagram=7),
    ],
)
def test_each_kind_of_stream_gives_the_walk(stream):
    found = bodies(datagram for i in range(20) for datagram in pose(i, stream))
    assert_walk(found, range(20))
    assert [body["time"] for body in found[:4]] == [0, 0.017, 0.033, 0.05]


def test_gloves_do_not_hide_the_feet():
    (datagram,) = pose(3, MvnStream(gloves=True))
    assert len(datagram) == 2040
    assert_walk(bodies([datagram]), [3])


def test_type_02_in_centimetres_as_the_specification_says():
    (datagram,) = pose(3)
    items = np.frombuffer(datagram, ">f4", offset=24).reshape(23, 8).copy()
    items[:, 1:4] *= 100
    assert_walk(bodies([datagram[:24] + items.tobytes()]), [3])


def test_an_old_header_with_no_counts():
    (datagram,) = pose(3)
    assert_walk(bodies([datagram[:17] + bytes(7) + datagram[24:]]), [3])


def test_a_fallen_wearer_is_not_taken_for_y_up():
    lying = pose(2, MvnStream(y_up=True))  # a body along y
    assert bodies([*pose(1), *lying])[1]["pelvis"][2] < 0.5


def test_parts_may_be_reordered_repeated_mixed_or_lost():
    stream = MvnStream(items_per_datagram=10)
    a, b, c, d = (pose(i, stream) for i in range(4))
    arrivals = [a[2], b[0], a[0], a[0], b[2], a[1], a[1], b[1], c[0], c[1], d[1], d[2], d[0]]
    assert_walk(bodies(arrivals), [0, 1, 3])


def test_a_tracked_object_never_replaces_the_wearer():
    stream = []
    for i in range(40):
        wearer, thing = (1, 0) if i < 20 else (0, 1)
        stream += [*tracked_object(i, thing), *pose(i, MvnStream(character=wearer))]
    assert_walk(bodies(stream), range(40))


@pytest.mark.parametrize("wearer_first", [True, False])
@pytest.mark.parametrize("ids_after", [(0, 1), (1, 0), (1, 2), (2, 0), (2, 1)])
def test_the_wearer_is_followed_when_two_peoples_ids_change(ids_after, wearer_first):
    stream = []
    for i in range(40):
        wearer, other = (MvnStream(character=number) for number in (ids_after, (0, 1))[i < 20])
        pair = [*pose(i, wearer), *pose(i + 30, other, aside=1, at=i)]
        stream += pair if wearer_first or i == 0 else pair[::-1]
    assert_walk(bodies(stream), range(40))


def test_the_lowest_id_is_the_wearer_whichever_comes_first():
    other = MvnStream(character=1)
    stream = [d for i in range(20) for d in (*pose(i + 30, other, aside=1, at=i), *pose(i))]
    assert_walk(bodies(stream)[1:], range(1, 20))


def test_someone_whose_avatar_overlaps_the_wearers_is_not_followed():
    other = MvnStream(character=1)
    stream = [*pose(0), *pose(0, other, aside=0.05)]
    stream += [d for i in range(1, 20) for d in (*pose(i, other, aside=0.05), *pose(i))]
    stream += [d for i in range(20, 90) for d in pose(i, other, aside=0.05)]
    assert_walk(bodies(stream), range(20))


@pytest.mark.parametrize("id_left", [0, 1, 2])
def test_a_bystander_does_not_take_over_when_the_wearer_drops_out(id_left):
    decoder, other = Decoder(), MvnStream(character=1)
    both = [d for i in range(10) for d in (*pose(i), *pose(i, other, aside=1))]
    assert_walk(bodies(both, decoder), range(10))
    alone = [decoder.read(*pose(i, MvnStream(character=id_left), aside=1)) for i in range(10, 90)]
    assert not any(events for _, events in alone)
    assert alone[-1][0] == Outcome.MVN_WEARER_LOST
    returned = MvnStream(character=5 if id_left == 0 else 0)
    assert_walk(bodies([d for i in range(90, 95) for d in pose(i, returned)], decoder)[-1:], [94])


def test_a_lone_wearer_is_followed_through_a_new_origin_and_a_new_id():
    stream = [d for i in range(10) for d in pose(i, aside=3)]
    stream += [d for i in range(10, 20) for d in pose(i, aside=6)]
    stream += [d for i in range(20, 70) for d in pose(i, MvnStream(character=2))]
    found = bodies(stream)
    assert len(found) >= 40
    assert_walk(found[-20:], range(50, 70))


def test_the_user_may_choose_the_character():
    stream = [d for i in range(9) for d in (*pose(i, aside=1), *pose(i, MvnStream(character=1)))]
    assert_walk(bodies(stream, Decoder(mvn_character=1)), range(9))


def test_counter_and_time_start_again_when_a_recording_starts():
    before = [d for i in range(10) for d in pose(i, at=9000 + i)]
    after = [d for i in range(10, 20) for d in pose(i, at=i - 10)]
    assert_walk(bodies(before + after), [*range(10), *range(11, 20)])


def test_the_counter_alone_may_start_again():
    stream = [d for i in range(10) for d in PLAIN.datagrams((i + 5) % 10, i / 60, WALK[i][1])]
    assert_walk(bodies(stream), range(10))


def test_other_types_are_ignored_until_it_is_plain_that_no_pose_comes():
    decoder = Decoder()
    kinematics = b"MXTP21" + pose(0)[0][6:24] + bytes(920)
    outcomes = [decoder.read(kinematics)[0] for _ in range(300)]
    assert (outcomes[150], outcomes[-1]) == (Outcome.IGNORED, Outcome.MVN_NO_POSE)
    assert_walk(bodies(pose(1), decoder), [1])
    assert decoder.read(kinematics)[0] == Outcome.IGNORED


def test_damaged_datagrams_are_named():
    (datagram,) = pose(0)
    foot = 24 + 32 * 17 + 4
    with_nan = datagram[:foot] + struct.pack(">f", np.nan) + datagram[foot + 4 :]
    no_rotation = datagram[: foot + 12] + bytes(16) + datagram[foot + 28 :]
    damaged = (datagram[:10], datagram[:512], with_nan, no_rotation)
    assert [Decoder().read(d)[0] for d in damaged] == [
        Outcome.MVN_TRUNCATED,
        Outcome.MVN_TRUNCATED,
        Outcome.NOT_FINITE,
        Outcome.BAD_ROTATION,
    ]
