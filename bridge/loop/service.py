"""The main computer, put together: core, sockets, rings, the loop's thread and the children."""

import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from typing import Any

from bridge.address import LOOPBACK, Address
from bridge.children.supervisor import Child, Supervisor
from bridge.logs import log
from bridge.loop.commentary import Commentary
from bridge.loop.network import address_of, open_inlet, open_outlet, open_ports
from bridge.loop.thread import LoopThread
from bridge.loop.verdict_loop import VerdictLoop
from bridge.rings import Rings
from bridge.settings import Settings
from bridge.wire.encoder import Encoder
from tripcore import Controller


class Service:
    """Nothing runs until `running` is entered. `closer` closes the sockets."""

    def __init__(self, settings: Settings, closer: ExitStack) -> None:
        self.settings = settings
        self.controller = Controller(**settings.controller_arguments())
        inlet, outlet = open_ports(settings.network, closer)
        self.address = address_of(inlet)
        adapters, ground_to = None, settings.network.ground_to
        if settings.has_adapters:
            adapters = open_inlet(Address(LOOPBACK, 0), LOOPBACK, closer)
        recording = settings.record.path is not None
        self.rings = Rings.create(recording=recording, frame_rate=settings.camera.rate)
        self.loop = VerdictLoop(
            self.controller,
            inlet,
            outlet,
            Encoder(big_endian=settings.network.byte_order == "big"),
            adapters,
            self.rings,
            simulated=settings.camera.simulated,
            snapshots=settings.view.enabled,
            ground_outlet=open_outlet(inlet, ground_to, closer) if ground_to else None,
        )
        self._thread = LoopThread(self.loop, settings.realtime)
        self._records_dropped: int | None = None  # known once a recorded run has ended

    @contextmanager
    def running(
        self, children: Sequence[Child], *, explain: bool = True
    ) -> Iterator[Iterator[Supervisor]]:
        """Gives the main thread's rounds, which end on Ctrl-C or SIGTERM.

        The loop starts before the children and stops before them, so the recorder gets its end.
        With `explain` off, only mistakes in the feed are logged.
        """
        loop = self.loop
        supervisor = Supervisor(
            children, self.settings, self.rings, address_of(loop.adapters or loop.inlet)
        )
        peer = self.settings.network.peer or LOOPBACK
        log.info(
            "listening on %s for %s; verdicts go to %s", self.address, peer, loop.outlet.address
        )
        with closing(supervisor), self._thread.running():
            yield self._rounds(supervisor, explain)
        if recorder := supervisor.children.get("recorder"):
            status = recorder.context.status
            never_copied = self.rings.journal.count - status.progress
            self._records_dropped = status.dropped + never_copied

    def _rounds(self, supervisor: Supervisor, explain: bool) -> Iterator[Supervisor]:
        commentary = Commentary(self.loop, self.settings, self.controller.options["calibration"])
        if explain:
            commentary.introduce()
        for _ in self._thread.rounds():
            supervisor.check()
            self._report_health(supervisor)
            (commentary if explain else commentary.mistakes).check()
            yield supervisor

    def _report_health(self, supervisor: Supervisor) -> None:
        now, children = time.monotonic(), supervisor.children.values()
        recorder = supervisor.children.get("recorder")
        self.loop.report_health(
            children=sum(each.child.bit for each in children),
            children_down=sum(each.child.bit for each in children if not each.healthy(now)),
            restarts=sum(each.context.restarts for each in children),
            records_dropped=recorder.context.status.dropped if recorder else 0,
            real_time=self._thread.granted,
        )

    def timing(self) -> dict[str, Any]:
        """Durations are in seconds."""
        loop, dropped = self.loop, self._records_dropped
        return {
            "verdicts": loop.answer_times.count,
            "missed_slots": loop.slots.missed,
            "samples": loop.samples,
            "rejected": loop.rejected,
            **({} if dropped is None else {"records_dropped": dropped}),
            "wake_to_verdict": loop.answer_times.summary(),
            "map_and_learning": loop.slack_times.summary(),
            "late_waking": loop.lateness.summary(),
        }
