"""Recordings of the real loop, made on the test's own clock."""

from contextlib import ExitStack, closing
from dataclasses import replace
from types import SimpleNamespace

from bridge.recording.recorder import Copier, prepare
from bridge.recording.writer import PART_BYTES, RecordingWriter
from bridge.wire.layouts import Command
from bridge.wire.messages import pack_command
from firmware_sim.live.pause import BOX, GAIT, STEPS
from firmware_sim.walks import in_ground_frame
from firmware_sim.walks.stepped import stepped_walk
from tests.controller.walking import box_in_the_way, treadmill_walk
from tests.loop.rig import Rig, Wearer


def record_walk(path, seconds=8, part_bytes=PART_BYTES, skip=(), **options):
    """A box is met at about 5 s. The recorder sleeps through the half seconds listed in `skip`."""
    walk = treadmill_walk()
    boxes = box_in_the_way(in_ground_frame(walk), 5)[0].boxes
    return record(path, walk, boxes, seconds, part_bytes, skip, **options)


def record_pause(path):
    """A wearer steps slowly up to a box, and stands before it."""
    stepped = stepped_walk(GAIT, STEPS, rests={0: 1.0, STEPS: 3.5})
    box = replace(BOX, x=stepped.steps[-1].end[0] + BOX.x)
    return record(path, stepped.walk, [box], int(stepped.walk.t[-1]))


def record(path, walk, boxes, seconds, part_bytes=PART_BYTES, skip=(), **options):
    with ExitStack() as closer:
        rig = Rig(closer, record__path=path, **options)
        arguments = prepare(rig.service.settings, rig.service.controller)
        writer = closer.enter_context(closing(RecordingWriter(**arguments, part_bytes=part_bytes)))
        status = SimpleNamespace(progress=0, dropped=0)
        copier = Copier(SimpleNamespace(rings=rig.service.rings, status=status, restarts=0), writer)
        wearer = Wearer(rig, walk, boxes)
        for half in range(2 * seconds):
            wearer.walk(0.5)
            if half == 1:
                rig.send(pack_command(1, Command.MARK, 42))
            while half not in skip and copier.is_behind():
                copier.copy()
                copier.sync()
        return SimpleNamespace(path=path, verdicts=rig.verdicts, dropped=copier.dropped)
