"""Run with lockstep.c preloaded: drives the real loop's thread, and prints what it went through."""

import ctypes
import json
import sys
import tempfile
import threading
from contextlib import ExitStack
from pathlib import Path

import numpy as np

from bridge.wire.layouts import Command
from bridge.wire.messages import pack_command, pack_markers
from firmware_sim.live.course import lay_course
from firmware_sim.mvn_stream import MvnStream
from firmware_sim.walks import generated_walk
from tests.loop.rig import Rig, SplitRig, Wearer, send_all, udp
from tripcore import Controller

ROUTES = (None, MvnStream(), MvnStream(gloves=True, items_per_datagram=30), MvnStream(euler=True))
COMMANDS = (
    (Command.LOAD_PROFILE, 1),
    (Command.SET_BELT, -0.8, 0),
    (Command.MARK, 3),
    (Command.LOAD_PROFILE, 0),
    (Command.ESTIMATE_BELT,),
    (Command.RESET,),
)
STAGE = 600  # ticks between changes of route, each with a command


def main(ticks, plant_in, on_xsens_side):
    shim = ctypes.CDLL(None)
    shim.turn.argtypes = [ctypes.c_double]
    ctypes.c_long.in_dll(shim, "plant_in").value = plant_in
    walk = generated_walk(ticks / 60 + 1)
    with ExitStack() as closer:
        profile = Path(closer.enter_context(tempfile.TemporaryDirectory()), "profile.npz")
        Controller().profile().save(profile)
        options = {"profiles__one": profile, "view__enabled": True, "osc__listen": "127.0.0.1:0"}
        if on_xsens_side:
            rig = SplitRig(closer, **options)
            counted, rig.turn_xsens_side = rig.xsens_side, shim.turn
        else:
            rig = Rig(closer, **options)
            counted, rig.turn = rig.loop, shim.turn
        stranger = closer.enter_context(udp("127.0.0.2"))
        wearer = Wearer(rig, walk, [each.box for each in lay_course(walk)])
        thread = threading.Thread(target=counted.run, daemon=True)
        thread.start()
        for tick in range(ticks):
            stage, within = divmod(tick, STAGE)
            if within == 0:
                rig.send(pack_command(stage + 1, *COMMANDS[stage % len(COMMANDS)]), b"junk")
                send_all(stranger, rig.loop.inlet, [b"hello"])
                send_all(rig.socket, rig.loop.adapters, [pack_markers(stage, tick / 60, np.eye(3))])
            messages = wearer.next_datagrams(mvn=ROUTES[stage % len(ROUTES)])
            rig.tick(*messages if within < STAGE - 10 else ())
        allocations = ctypes.c_long.in_dll(shim, "allocations").value
        counted.stop()
        shim.release()
        thread.join()
    result = {
        "allocations": allocations,
        "verdicts": len(rig.verdicts),
        "levels": sorted({verdict.level for verdict in rig.verdicts}),
        "walkers": sorted({verdict.walker for verdict in rig.verdicts}),
        "commands": len({each.command_number for each in rig.verdicts if each.command_accepted}),
        "advised": sum(any(each.left_advice + each.right_advice) for each in rig.verdicts),
        "with_fresh_depth": sum(0 < each.depth_age < 0.1 for each in rig.verdicts),
        "samples": rig.loop.samples,
    }
    print(json.dumps(result))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
