"""The floor adapter's process: it has the loop load the gait profile of whoever is walking."""

import secrets
import socket
from collections.abc import Sequence
from contextlib import closing

from bridge.children.context import Context
from bridge.floor.live import LiveFloor, Progress
from bridge.logs import log
from bridge.wire.layouts import Command
from bridge.wire.messages import pack_command
from tripcore import InputError
from tripcore.walker.gallery import Gallery

SURE_STEPS = 5
SURE = 0.95


def switch_profiles(context: Context) -> None:
    settings = context.settings
    if settings.floor.gallery is None:
        raise InputError("set floor.gallery to the gallery of people enrolled on this floor")
    gallery, names = Gallery.load(settings.floor.gallery), list(settings.profiles)
    for name in names:
        if name not in gallery.people:
            log.warning("%s has a gait profile but is not in the floor's gallery", name)
    number, loaded = 2**31 + secrets.randbelow(2**30), None  # clear of other senders' numbers
    with (
        closing(LiveFloor(settings, gallery)) as floor,
        socket.socket(type=socket.SOCK_DGRAM) as out,
    ):
        log.info("listening to the floor on %s", floor.address)
        while context.beat(working=floor.working, dropped=floor.dropped):
            for progress in floor.receive():
                profile = profile_to_load(progress, names)
                if profile is None:
                    continue
                if (progress.step.track, profile) != loaded:
                    number, loaded = number + 1, (progress.step.track, profile)
                    who = progress.match.name or "a stranger"
                    log.info("%s is on the floor: gait profile %d", who, profile)
                # Sent at every step in case one is lost; the loop carries out a number once.
                out.sendto(
                    pack_command(number, Command.LOAD_PROFILE, profile), context.loop_address
                )


def profile_to_load(progress: Progress, names: Sequence[str]) -> int | None:
    """0 is the population prior. None while in doubt, as when either of two could be the wearer."""
    match = progress.match
    if match.steps < SURE_STEPS or not progress.alone:
        return None
    if match.name is None:
        return 0 if match.confidence < 1 - SURE else None
    if match.confidence < SURE:
        return None
    return names.index(match.name) + 1 if match.name in names else 0
