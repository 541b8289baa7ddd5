"""The fail-safe rules of every receiver of verdicts. tripcore_failsafe.m is their MATLAB twin."""

import math
from collections.abc import Iterable
from types import SimpleNamespace
from typing import NamedTuple

from bridge.wire.layouts import GROUND, VERDICT, Valid
from bridge.wire.messages import unpack
from tripcore.codes import Ground, Level, Reason
from tripcore.errors import InputError
from tripcore.terrain.ahead import UNKNOWN_GROUND, GroundAhead

PATIENCE = 0.1  # s that the sequence may stall, and that a verdict may lag the feet

StepChange = tuple[float, float, float]  # m longer, further left, higher
NO_CHANGE = (0.0, 0.0, 0.0)


class Reading(NamedTuple):
    """What a receiver may act on."""

    level: Level = Level.UNKNOWN
    advice: tuple[StepChange, StepChange] = (NO_CHANGE, NO_CHANGE)  # left, right
    stop: bool = False
    verdict: SimpleNamespace | None = None  # every field, if the verdict is fresh
    free_length: tuple[float, float] = (math.nan, math.nan)  # left, right
    ground: GroundAhead = UNKNOWN_GROUND  # if ground messages are given too


class Receiver:
    def __init__(self, *, accept_simulated: bool = False) -> None:
        self._accept_simulated = accept_simulated
        self._newest: SimpleNamespace | None = None
        self._ground: SimpleNamespace | None = None
        self._advanced = -math.inf  # when the sequence last moved
        self._resumed = -math.inf  # when it first moved after a stall

    def update(
        self,
        now: float,
        datagrams: Iterable[bytes],
        feet_time: float | None = None,
        plan: int | None = 0,
    ) -> Reading:
        """Take all that arrived since the last call, and say what holds at `now`.

        A receiver that also sends the feet gives `feet_time`, the present on their clock.
        `plan` is the number of the step that it means to take, 0 for none. None is for a relay,
        which passes the verdict's own on.
        """
        for datagram in datagrams:
            self._take(now, datagram)
        verdict = self._newest
        # What first arrives after a stall may have sat in a queue, so wait for one more verdict.
        flowing = self._advanced > self._resumed and 0 <= now - self._advanced <= PATIENCE
        if verdict is None or not flowing:
            return Reading()
        if feet_time is not None and not abs(feet_time - verdict.time) <= PATIENCE:
            return Reading()
        if int(verdict.reasons) & Reason.SIMULATED and not self._accept_simulated:
            return Reading(verdict=verdict)
        valid = int(verdict.valid)
        free_length = (
            verdict.left_free_length if valid & Valid.LEFT_FREE_LENGTH else math.nan,
            verdict.right_free_length if valid & Valid.RIGHT_FREE_LENGTH else math.nan,
        )
        ground = UNKNOWN_GROUND
        if self._ground and abs(self._ground.time - verdict.time) <= PATIENCE:
            ground = GroundAhead.of(vars(self._ground) | {"kind": self._ground.ground})
        another_step = verdict.level == Level.CLEAR and plan not in (None, verdict.plan)
        if another_step or verdict.level == Level.UNKNOWN:
            return Reading(verdict=verdict, free_length=free_length, ground=ground)
        advice = (verdict.left_advice, verdict.right_advice)
        level = Level(int(verdict.level))
        return Reading(level, advice, bool(verdict.stop), verdict, free_length, ground)

    def _take(self, now: float, datagram: bytes) -> None:
        try:
            verdict = unpack(datagram)
        except InputError:
            return
        if verdict.kind == GROUND.kind and verdict.ground in tuple(Ground):
            self._ground = verdict
        if verdict.kind != VERDICT.kind or verdict.level not in tuple(Level):
            return
        stalled = not 0 <= now - self._advanced <= PATIENCE
        last = -math.inf if self._newest is None else self._newest.sequence
        # After a stall a lower number is a controller that started again.
        if verdict.sequence > last or (stalled and verdict.sequence != last):
            self._newest, self._advanced = verdict, now
            if stalled:
                self._resumed = now
