"""From what the guided procedure observed to a calibration."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.transform import Rotation

from tripcore.errors import InputError
from tripcore.pose.calibration import MAX_DELAY, Calibration, MarkerCalibration, mount
from tripcore.pose.mount_fit import MIN_FRAMES, MountFit, fit_mount
from tripcore.pose.tie_fit import TieFit, tie_by_feet, tie_by_pelvis
from tripcore.pose.track import Track
from tripcore.pose.triad import SIDE_TOLERANCE, measure_triads
from tripcore.walk import Floats, Walk

ANKLE_HEIGHT, ANKLE_RANGE = 0.08, 0.07  # m: the usual height above the floor, and how it varies
MIN_TRIAD_HEIGHT = 0.025  # m, of the markers' triangle over its longest side


@dataclass(frozen=True)
class Observations:
    """All times are increasing, and on one clock."""

    frame_times: Floats  # (F,)
    floors: Floats  # (F, 4): the third row of each frame's camera-to-floor matrix
    walk: Walk  # in the feed's frame
    marker_times: Floats  # (M,); empty without markers
    markers: Floats  # (M, 3, 3) m; a hidden marker's row is NaN


@dataclass(frozen=True)
class Outcome:
    calibration: Calibration
    pelvis: MountFit | None
    markers: MountFit | None = None
    tie: TieFit | None = None


def calibrate(seen: Observations, feed_in_room: bool = False) -> Outcome:
    """Raises InputError, with what to do otherwise, if the motion cannot determine the answer.

    A feed with no pelvis can only be in the room's frame, whatever `feed_in_room` says.
    """
    times, floor_z, pelvis_track = seen.frame_times, _floor_z(seen.walk), _pelvis_track(seen.walk)
    pelvis = (
        fit_mount("pelvis", pelvis_track, times, seen.floors, floor_z) if pelvis_track else None
    )
    if not len(seen.marker_times):
        if not pelvis:
            raise InputError("nothing locates the camera: send the pelvis's pose, or markers")
        return Outcome(Calibration(pelvis.camera_to_body, pelvis.delay), pelvis)

    track, sides = _marker_track(seen.marker_times, seen.markers)
    markers = fit_mount("markers", track, times, seen.floors, None)
    times = times[track.covers(times, MAX_DELAY)]
    marked = markers.to_floor @ track.at(times - markers.delay) @ markers.camera_to_body
    if pelvis_track and pelvis:
        camera_to_pelvis, delay = pelvis.camera_to_body, pelvis.delay
        both = pelvis_track.covers(times, MAX_DELAY)
        on_pelvis = pelvis_track.at(times[both] - delay) @ camera_to_pelvis
        tie = tie_by_pelvis(marked[both], on_pelvis, floor_z)
    else:
        camera_to_pelvis, feed_in_room = mount(), True
        tie, delay = tie_by_feet(marked, times, seen.walk, floor_z)
    among_markers = MarkerCalibration(
        markers.camera_to_body, tie.to_feed @ markers.to_floor, sides, markers.delay, feed_in_room
    )
    return Outcome(Calibration(camera_to_pelvis, delay, among_markers), pelvis, markers, tie)


def _floor_z(walk: Walk) -> float:
    """Zero, unless the ankles show that the feed's floor is elsewhere, as on a raised treadmill."""
    floor_z = float(np.median(np.minimum(walk.left_ankle, walk.right_ankle)[:, 2])) - ANKLE_HEIGHT
    return floor_z if abs(floor_z) > ANKLE_RANGE else 0.0


def _pelvis_track(walk: Walk) -> Track | None:
    if walk.pelvis is None or walk.pelvis_rotation is None:
        return None
    known = np.isfinite(np.hstack([walk.pelvis, walk.pelvis_rotation])).all(axis=1)
    if known.sum() < MIN_FRAMES:
        return None
    rotations = Rotation.from_quat(walk.pelvis_rotation[known], scalar_first=True)
    return Track(walk.t[known], rotations, walk.pelvis[known])


def _marker_track(times: Floats, markers: Floats) -> tuple[Track, Floats]:
    visible = np.isfinite(markers).all(axis=(1, 2))
    if visible.sum() < MIN_FRAMES:
        worst = np.isnan(markers).sum(axis=(0, 2)).argmax() + 1
        raise InputError(f"the camera's marker {worst} was hidden: keep all three in view")
    poses, all_sides = measure_triads(markers[visible])
    sides = np.median(all_sides, axis=0)
    rigid = (abs(all_sides - sides) < SIDE_TOLERANCE).all(axis=1)
    if rigid.mean() < 0.8:
        raise InputError("the three markers move against each other: are they all on the camera?")
    twice_area = np.sqrt(max(sides.sum() * np.prod(sides.sum() - 2 * sides), 0)) / 2
    if twice_area <= MIN_TRIAD_HEIGHT * sides.max():
        raise InputError("the three markers are nearly in a line: set them in a wide triangle")
    rotations = Rotation.from_matrix(poses[rigid, :3, :3])
    return Track(times[visible][rigid], rotations, poses[rigid, :3, 3]), sides
