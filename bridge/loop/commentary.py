"""What `run` says of its set-up and its state, so that nobody has to guess at an `unknown`."""

import time

from bridge.logs import log
from bridge.loop.loop import Loop
from bridge.loop.mistakes import Mistakes
from bridge.settings import Settings
from bridge.wire.layouts import Has
from tripcore.codes import BODY_FAULTS, GROUND_FAULTS, Reason
from tripcore.pose.calibration import Calibration

_FAULTS = (BODY_FAULTS | GROUND_FAULTS) & ~Reason.UNSEEN_GROUND  # those of the inputs
_SETTLED = 2.0  # s that a state must last to be worth a line
_SAMPLES_TO_JUDGE = 30


def lacks_pelvis(loop: Loop, settings: Settings, calibration: Calibration | None) -> bool:
    """Whether the camera is located by a pose of the pelvis that the feed does not give."""
    by_markers = calibration and calibration.markers and calibration.markers.feed_in_room
    return settings.camera.needs_pose and not (by_markers or Has.PELVIS_POSE in Has(loop.body_has))


class Commentary:
    def __init__(self, loop: Loop, settings: Settings, calibration: Calibration | None) -> None:
        self._loop, self._settings, self._calibration = loop, settings, calibration
        self._markers = calibration.markers if calibration else None
        self.mistakes = Mistakes(loop)
        self._state: Reason | None = None
        self._told: Reason | None = None
        self._since = 0.0

    def introduce(self) -> None:
        camera = self._settings.camera
        if camera.source == "none":
            log.warning(
                "with no camera the level is never clear, though landings are predicted: "
                "add --camera realsense, or --camera sim to try things out"
            )
            return
        if camera.simulated:
            log.info("the camera is not live: every verdict carries the simulated bit")
        if self._settings.belt.rectangle is None:
            log.info("no belt.rectangle is set: all visible floor is taken to move with the belt")
        if self._settings.ndi.server and not self._markers:
            log.warning(
                "the markers are ignored until they are calibrated: run `tripcore calibrate`"
            )
        if camera.needs_pose and camera.calibration is None:
            log.info(
                "no camera.calibration is set: the camera is taken to sit on the pelvis, 40 "
                "degrees down, and the level is never clear unless the feed has the pelvis's pose"
            )

    def check(self) -> None:
        self.mistakes.check()
        if self._loop.samples >= _SAMPLES_TO_JUDGE:
            self._check_combination()
        state = Reason(self._loop.reasons) & _FAULTS
        if state != self._state:
            self._state, self._since = state, time.monotonic()
        elif state != self._told and time.monotonic() - self._since > _SETTLED:
            self._told = state
            if not state:
                log.info("all inputs are sound")
            else:
                log.info("unknown: %s", "; ".join(state.in_words()))

    def _check_combination(self) -> None:
        loop, tell = self._loop, self.mistakes.tell
        if lacks_pelvis(loop, self._settings, self._calibration):
            tell(
                "pose",
                "the feed has no pelvis pose to locate the camera, so the level is never clear: "
                "send long feet (7302) or MVN, or calibrate markers with a feed in the room frame",
            )
        if self._settings.camera.needs_pose and self._markers and not loop.sightings:
            tell(
                "markers",
                "the calibration uses markers, and the level is never clear until they arrive: "
                "set ndi.server, or send markers (7305)",
            )
        remote = self._settings.gait.predictor == "remote"
        if remote and not loop.forecasts:
            tell(
                "remote",
                "feet arrive without predictions, so the level is never clear: "
                "send them through `tripcore xsens-side`, or leave out --predictor remote",
            )
        elif loop.forecasts and not remote:
            tell("remote", "predictions arrive and are ignored: add --predictor remote to use them")
