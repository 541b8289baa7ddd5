"""The floor adapter's process: it has the loop load the gait profile of the wearer."""

import secrets
import socket
from collections.abc import Sequence
from contextlib import closing

from bridge.children.context import Context
from bridge.floor.live import LiveFloor
from bridge.floor.wearer import WearerSteps
from bridge.logs import log
from bridge.wire.layouts import Command
from bridge.wire.messages import pack_command
from tripcore import InputError
from tripcore.controller.records import record_of
from tripcore.walker.evidence import Match
from tripcore.walker.gallery import Gallery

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
    wearer, journal = WearerSteps(), context.rings.journal.reader()
    with (
        closing(LiveFloor(settings, gallery)) as floor,
        socket.socket(type=socket.SOCK_DGRAM) as out,
    ):
        log.info("listening to the floor on %s", floor.address)
        while context.beat(working=floor.working, dropped=floor.dropped):
            for _, raw in journal.drain():
                wearer.add_record(*record_of(raw))
            for progress in floor.receive():
                if not (steps := wearer.add_step(progress.struck, progress.step.force)):
                    continue
                match = gallery.identify(steps, floor.layout.rate)
                if (profile := profile_to_load(match, names)) is None:
                    continue
                if (progress.step.track, profile) != loaded:
                    number, loaded = number + 1, (progress.step.track, profile)
                    log.info(
                        "%s is the wearer: gait profile %d", match.name or "a stranger", profile
                    )
                # Sent at every step in case one is lost; the loop carries out a number once.
                out.sendto(
                    pack_command(number, Command.LOAD_PROFILE, profile), context.loop_address
                )


def profile_to_load(match: Match, names: Sequence[str]) -> int | None:
    """0 is the population prior. None while in doubt."""
    if match.name is None:
        return 0 if match.confidence < 1 - SURE else None
    if match.confidence < SURE:
        return None
    return names.index(match.name) + 1 if match.name in names else 0
