"""Recordings of the real loop, made on the test's own clock."""

from contextlib import ExitStack, closing
from types import SimpleNamespace

from bridge.recording.recorder import Copier, prepare
from bridge.recording.writer import PART_BYTES, RecordingWriter
from bridge.wire.layouts import Command
from bridge.wire.messages import pack_command
from firmware_sim.walks import in_ground_frame
from tests.controller.walking import box_in_the_way, treadmill_walk
from tests.loop.rig import Rig, Wearer


def record_walk(path, seconds=8, part_bytes=PART_BYTES, skip=(), **options):
    """A box is met at about 5 s. The recorder sleeps through the half seconds listed in `skip`."""
    with ExitStack() as closer:
        rig = Rig(closer, record__path=path, **options)
        arguments = prepare(rig.service.settings, rig.service.controller)
        writer = closer.enter_context(closing(RecordingWriter(**arguments, part_bytes=part_bytes)))
        status = SimpleNamespace(progress=0, dropped=0)
        copier = Copier(SimpleNamespace(rings=rig.service.rings, status=status, restarts=0), writer)
        walk = treadmill_walk()
        wearer = Wearer(rig, walk, box_in_the_way(in_ground_frame(walk), 5)[0].boxes)
        for half in range(2 * seconds):
            wearer.walk(0.5)
            if half == 1:
                rig.send(pack_command(1, Command.MARK, 42))
            while half not in skip and copier.is_behind():
                copier.copy()
                copier.sync()
        return SimpleNamespace(path=path, verdicts=rig.verdicts, dropped=copier.dropped)
