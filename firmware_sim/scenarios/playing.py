"""Plays a trial through the controller's own tick, faster than real time."""

from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from bridge.labfiles.motion import belt_travel
from firmware_sim.camera import D435, CameraPath, PoseError, SimulatedCamera, Wearer
from firmware_sim.contact import SIDES
from firmware_sim.exoskeleton import Exoskeleton
from firmware_sim.faulty_link import Faults, FaultyLink
from firmware_sim.scenarios.breakdowns import Saboteur
from firmware_sim.scenarios.trials import RATE, Trial
from firmware_sim.scene import Scene
from firmware_sim.walks import in_ground_frame
from firmware_sim.walks.stepped import Step
from firmware_sim.xsens_computer import Sample, samples
from tripcore import Controller, Intrinsics, Walk
from tripcore.controller.snapshot import Verdict
from tripcore.gait.profile import Profile
from tripcore.pose.calibration import Calibration, mount
from tripcore.walk import Floats

FRAME_AGE = 2  # ticks from a frame's stamp to its arrival
MARKER_TO_CENTRE = 0.04  # m from the outer ankle bone to the middle of the joint
TRIGGER = 0.1  # s before a foot lifts: the last moment at which the step can be withheld
PLANNED = 0.25  # s before it lifts
BELT_SIZE = (2.5, 1.2)  # m, long and wide

LOG = np.dtype(
    [
        ("level", "i4"), ("reasons", "u4"), ("stop", "?"), ("risk", "f8", 2),
        ("hazard", "f8", 2),  # ground frame; NaN if there is none
        ("advice", "f8", (2, 3)), ("landing", "f8", (2, 2)),
        ("ground", "f8", 5),  # kind, distance, rise, run, slope
    ]
)  # fmt: skip


@dataclass(frozen=True)
class Video:
    intrinsics: Intrinsics = D435
    rate: int = 30  # frames a second
    degrees_down: float = 40.0  # on the pelvis

    @property
    def mount(self) -> Floats:
        return mount(degrees_down=self.degrees_down)


SMALL_VIDEO = Video(Intrinsics(424, 240, 212.5, 212.5, 212.0, 120.0), 15)


@dataclass(frozen=True)
class Setup:
    """How a lab uses the controller. With ankles alone, each frame comes with its pose."""

    options: Mapping[str, Any] = field(default_factory=dict)  # of Controller
    feed: Literal["full", "ankles", "ankle centres"] = "full"
    true_pose: bool = False  # as from an optical system; else from the pelvis, with its errors
    link: Faults | None = None  # between the feed and the controller
    belt_ahead: float | None = None  # m of belt before the pelvis; None: it has no end
    planned: bool = False  # an exoskeleton announces each step that it generated


@dataclass(frozen=True)
class Run:
    trial: Trial
    video: Video
    walk: Walk  # as it was walked
    log: NDArray[np.void]  # a row of LOG for each sample

    def rows_of(self, step: Step) -> tuple[int, slice]:
        """Of its trigger, and of its swing."""
        trigger = int(self.walk.t.searchsorted(step.lifts - TRIGGER, "right")) - 1
        return trigger, slice(*self.walk.t.searchsorted([step.lifts, step.lands]))


class _Lab:
    """One controller, fed as its setup says."""

    def __init__(self, trial: Trial, setup: Setup, video: Video) -> None:
        options = {"calibration": Calibration(video.mount), **setup.options}
        if options.get("profile") is None:
            paper = options.get("predictor") == "paper"
            options["profile"] = _paper_profile(trial.walk) if paper else trial.subject.profile
        if setup.belt_ahead is not None and trial.walk.pelvis is not None:
            x, y, _ = np.nanmedian(trial.walk.pelvis, axis=0)
            end, half = x + setup.belt_ahead, BELT_SIZE[1] / 2
            options["belt_rectangle"] = (end - BELT_SIZE[0], y - half, end, y + half)
        self.controller, self.setup = Controller(**options), setup
        self.verdict = self.controller.tick(-1 / RATE)
        self.rows: list[tuple[Any, ...]] = []
        self._link = FaultyLink(setup.link, trial.seed) if setup.link else None
        self._sent: list[tuple[float, Sample]] = []
        self._newest = -1
        self._to_plan = deque(trial.stepped.steps if trial.stepped and setup.planned else ())

    def tick(self, t: float, sample: Sample) -> Verdict:
        if self._to_plan and t >= self._to_plan[0].lifts - PLANNED:
            step = self._to_plan.popleft()
            self.controller.plan_step("right" if step.foot else "left", **step.plan())
        if np.isnan(sample["left_ankle"][0] + sample["right_ankle"][0]):
            self.verdict = self.controller.tick(t)
        else:
            for sent, feet in self._arrivals(t, self._as_fed(sample)):
                self.verdict = self.controller.tick(sent, **feet)
        self.rows.append(_row(self.verdict))
        return self.verdict

    def _as_fed(self, sample: Sample) -> Sample:
        if self.setup.feed == "full":
            return {name: value for name, value in sample.items() if "heel" not in name}
        feet = {f"{side}_ankle": sample[f"{side}_ankle"] for side in SIDES}
        if self.setup.feed == "ankle centres":
            for side, inward in zip(SIDES, (-MARKER_TO_CENTRE, MARKER_TO_CENTRE), strict=True):
                w, x, y, z = sample[f"{side}_rotation"]
                left = np.array([2 * (x * y - w * z), 1 - 2 * (x * x + z * z), 0])
                feet[f"{side}_ankle"] = feet[f"{side}_ankle"] + inward * left
        return feet

    def _arrivals(self, t: float, feet: Sample) -> Iterator[tuple[float, Sample]]:
        """Like the loop's decoder, this drops a sample that a later one has overtaken."""
        if self._link is None:
            yield t, feet
            return
        self._link.send(t, len(self._sent).to_bytes(4))
        self._sent.append((t, feet))
        for _, datagram in self._link.arrivals(t):
            if (number := int.from_bytes(datagram)) > self._newest:
                self._newest = number
                yield self._sent[number]


class _Filming:
    """The camera on the wearer, with its pose as the feed misreports it."""

    def __init__(self, trial: Trial, video: Video) -> None:
        self._error = PoseError(trial.seed)
        stepped = trial.stepped
        self.reported = self._error.reported(trial.walk, bool(stepped and not stepped.gait.noise))
        if stepped:
            self.reported = stepped.fed(self.reported, trial.seed)
        self._true_path = CameraPath(in_ground_frame(trial.walk), video.mount)
        self._room_path = CameraPath(trial.walk, video.mount)
        self._reported_path = CameraPath(self.reported, video.mount)
        self._camera = SimulatedCamera(
            video.intrinsics, trial.seed, not trial.breakdown.exact_depth
        )
        self.saboteur = Saboteur(trial.breakdown, trial.seed)
        self._scene = Scene(
            [*trial.room.boxes, *(o.box for o in trial.obstacles)], trial.room.lamps
        )

    def true_pose(self, stamp: float, offsets: Floats) -> Floats:
        """In the feed's frame, when the frame with that stamp was taken."""
        pose = self._room_path.pose(stamp - self._error.delay(stamp))
        pose[:3, 3] += offsets[2]
        return pose

    def frame(self, stamp: float, offsets: Floats) -> tuple[NDArray[np.uint16], Floats]:
        """`offsets` is how far an exoskeleton has moved the left foot, the right and the pelvis."""
        t = stamp - self._error.delay(stamp)
        pose, wearer = self._true_path.pose(t), self._true_path.wearer(t)
        reported = self._reported_path.pose(stamp)
        if offsets.any():
            pose[:3, 3] += offsets[2]
            reported[:3, 3] += offsets[2]
            ankles, toes = ((offsets[:2] + at).tolist() for at in (wearer.ankles, wearer.toes))
            wearer = Wearer((offsets[2] + wearer.pelvis).tolist(), wearer.heading, ankles, toes)
        depth = self._camera.render(self._scene, t, self.saboteur.true_pose(stamp, pose), wearer)
        return self.saboteur.frame(stamp, depth, reported)


def play(trial: Trial, setups: Sequence[Setup], video: Video, follow: bool = False) -> list[Run]:
    """All setups see the same frames. With `follow`, an exoskeleton obeys the first one."""
    filming = _Filming(trial, video)
    labs = [_Lab(trial, setup, video) for setup in setups]
    exoskeleton = Exoskeleton(trial.walk) if follow else None
    offsets = np.zeros((len(trial.walk.t), 3, 3))
    for row, (t, recorded) in enumerate(samples(filming.reported)):
        sample = recorded
        if exoskeleton:
            sample = exoskeleton.bend(t, recorded)
            moved = [sample[at] - recorded[at] for at in ("left_ankle", "right_ankle", "pelvis")]
            offsets[row] = np.nan_to_num(moved)
        if row >= FRAME_AGE and row % (RATE // video.rate) == 0:
            stamp = float(trial.walk.t[row - FRAME_AGE])
            depth, pose = filming.frame(stamp, offsets[row - FRAME_AGE])
            for lab in labs:
                given = None if lab.setup.feed == "full" else pose
                if lab.setup.true_pose:
                    given = filming.true_pose(stamp, offsets[row - FRAME_AGE])
                lab.controller.add_depth(stamp, depth, video.intrinsics, given)
        sample = filming.saboteur.sample(t, sample)
        first, *_ = [lab.tick(t, sample) for lab in labs]
        if exoskeleton:
            exoskeleton.advise(t, [first.left.advice, first.right.advice])

    walk = exoskeleton.bent_walk() if exoskeleton else trial.walk
    logs = [np.array(lab.rows, LOG) for lab in labs]
    travel = belt_travel(walk)
    for log in logs:
        log["hazard"] += travel
        log["landing"] += travel[:, None]
    return [Run(trial, video, walk, log) for log in logs]


def _paper_profile(walk: Walk) -> Profile:
    """The paper trains on its walker at the speed of the test, so it gets this very walk."""
    trainer = Controller(predictor="paper")
    trainer.run(walk)
    return trainer.profile()


def _row(verdict: Verdict) -> tuple[Any, ...]:
    left, right, hazard = verdict.left, verdict.right, verdict.hazard
    return (
        verdict.level, verdict.reasons, verdict.stop, (left.risk, right.risk),
        (hazard.x, hazard.y) if hazard else (np.nan, np.nan),
        (left.advice, right.advice), (left.landing[:2], right.landing[:2]), verdict.ground,
    )  # fmt: skip
