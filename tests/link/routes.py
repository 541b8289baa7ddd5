"""A walk as each route sends it, and the real loop's answers, on the test's own clock."""

import select
from contextlib import ExitStack

from pythonosc.osc_message_builder import OscMessageBuilder

from bridge.loop.xsens_side import forecast_loop
from bridge.osc.feet_in import ADDRESS, FeetTranslator
from bridge.settings import load_settings
from bridge.wire.messages import unpack
from firmware_sim.faulty_link import Faults, FaultyLink
from firmware_sim.xsens_computer import datagrams, samples
from tests.loop.rig import Rig, send_all, udp


def free_port():
    with udp() as free:
        return free.getsockname()[1]


def sent_directly(walk, mvn=None):
    """(time, datagram) for native feet or MVN."""
    return [(t, d) for i, (t, row) in enumerate(samples(walk)) for d in datagrams(i, t, row, mvn)]


def as_osc(feet):
    """A native feet datagram as an OSC rig would send it: a double for the time, then singles."""
    builder, values = OscMessageBuilder(ADDRESS), memoryview(feet).cast("d")
    builder.add_arg(values[3], "d")
    for value in values[4:]:
        builder.add_arg(value, "f")
    return builder.build().dgram


def sent_as_osc(walk):
    translator = FeetTranslator()
    return [
        (t, d) for t, feet in sent_directly(walk) for d in translator.translate(as_osc(feet), t)
    ]


def sent_by_xsens_side(walk, **options):
    with ExitStack() as closer:
        relay, stream = closer.enter_context(udp()), []
        host, port = relay.getsockname()
        options |= {"network.listen": "127.0.0.1:0", "network.send_to": f"{host}:{port}"}
        side = forecast_loop(load_settings(options=options), closer)
        for t, feet in sent_directly(walk):
            send_all(relay, side.inlet, [feet])
            side.step(t)
            stream.append((t, relay.recv(512)))
            parts = int(getattr(unpack(stream[-1][1]), "parts", 0))
            stream += [(t, relay.recv(512)) for _ in range(2 * parts)]
        assert not select.select([relay], [], [], 0)[0]
    return stream


def answers(stream, faults=None, seed=0, **options):
    """Each verdict, with the time at which it left on the sender's clock."""
    with ExitStack() as closer:
        rig, left = Rig(closer, camera__source="none", **options), []
        zero = rig.now - stream[0][0]
        for arrival, datagram in FaultyLink(faults or Faults(), seed).carry(stream):
            while (deadline := rig.loop.wake_at) < zero + arrival:
                rig.now = max(rig.now, deadline)
                rig.step()
                left += [rig.now - zero] * (len(rig.verdicts) - len(left))
            rig.now = zero + arrival
            rig.send(datagram)
            rig.step()
            left += [arrival] * (len(rig.verdicts) - len(left))
        return list(zip(left, rig.verdicts, strict=True))
