"""Fits where a camera sits on a tracked body, and its delay, to the floor that it saw.

A floor shows only the camera's tilt and height. Tilting the body about two axes turns those into
all six numbers of the mount, and doing it briskly shows the delay.
"""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.optimize import least_squares
from scipy.spatial.transform import Rotation

from tripcore.errors import InputError
from tripcore.pose.calibration import MAX_DELAY
from tripcore.pose.track import Track, rigid
from tripcore.walk import Floats

MIN_FRAMES = 60
MIN_TILT_DEGREES = 3.0  # standard deviation, about each of two axes
MAX_RESIDUAL_DEGREES, MAX_RESIDUAL_METRES = 3.0, 0.04
MAX_DEGREES, MAX_METRES, MAX_SECONDS = 2.0, 0.03, 0.015  # standard errors that are still of use
# A suit's errors wander slowly, so what is slow in the residuals counts for little.
SLOW_SECONDS, SLOW_WEIGHT = 0.5, 0.1
BLOCKS = 12  # stretches of time whose errors are taken as independent


@dataclass(frozen=True)
class MountFit:
    camera_to_body: Floats  # 4 x 4
    delay: float  # s
    to_floor: Floats  # 4 x 4: levels the track's frame, and puts the floor at z = 0
    frames: int
    residual_degrees: float  # root mean square, of the tilt
    residual_metres: float  # of the height
    error_degrees: float  # standard errors, on the worst axis
    error_metres: float
    error_seconds: float


def fit_mount(
    what: str, track: Track, times: Floats, floors: Floats, floor_z: float | None
) -> MountFit:
    """A row of `floors` is the upward unit vector in the camera's frame, then the camera's height.

    With no `floor_z`, the floor may lie any way in the track's frame, and is fitted too.
    """
    covered = track.covers(times, MAX_DELAY)
    times, floors = times[covered], floors[covered]
    _check_motion(what, floors)
    turn, level, first_delay = _first_guess(track, times, floors, floor_z is not None)
    if floor_z is None:
        heights = level.apply(track.at(times)[:, :3, 3])[:, 2]
        first_z, unknowns = float(np.median(heights - floors[:, 3])), 10
    else:
        first_z, unknowns = floor_z, 7

    def unpack(changes: Floats) -> tuple[Floats, float, Floats]:
        """Changes to the first guess. The solver must start from exact zeros, as it takes the
        size of any other start for that of its first step.
        """
        mount = rigid(Rotation.from_rotvec(changes[:3]) * turn, changes[3:6])
        about_x, about_y, z = changes[7:] if floor_z is None else (0, 0, 0)
        tilt = Rotation.from_rotvec([about_x, about_y, 0]) * level
        return mount, float(first_delay + changes[6]), rigid(tilt, np.array([0, 0, z - first_z]))

    def misfit(values: Floats) -> Floats:
        mount, delay, to_floor = unpack(values)
        return np.asarray((to_floor @ track.at(times - delay) @ mount)[:, 2] - floors)

    def plain_misfit(values: Floats) -> Floats:
        return misfit(values).ravel()

    def quick_misfit(values: Floats) -> Floats:
        errors = misfit(values)
        slow = gaussian_filter1d(errors, SLOW_SECONDS / np.median(np.diff(times)), axis=0)
        return np.asarray(errors - (1 - SLOW_WEIGHT) * slow).ravel()

    values = least_squares(plain_misfit, np.zeros(unknowns), loss="soft_l1", f_scale=0.02).x
    sizes = np.linalg.norm(misfit(values), axis=1)
    kept = sizes < max(4 * np.median(sizes), 0.02)  # the others took a wall or a box for the floor
    times, floors = times[kept], floors[kept]
    solution = least_squares(quick_misfit, values)
    errors, spread = misfit(solution.x), _standard_errors(np.asarray(solution.jac), solution.fun)
    fit = MountFit(
        *unpack(solution.x),
        frames=len(times),
        residual_degrees=float(np.degrees(np.sqrt(np.sum(errors[:, :3] ** 2) / len(times)))),
        residual_metres=float(np.sqrt(np.mean(errors[:, 3] ** 2))),
        error_degrees=float(np.degrees(spread[:3].max())),
        error_metres=float(spread[3:6].max()),
        error_seconds=float(spread[6]),
    )
    _check_fit(what, fit)
    return fit


def _first_guess(
    track: Track, times: Floats, floors: Floats, level: bool
) -> tuple[Rotation, Rotation, float]:
    """Search over delays and ways up; for each, the best rotation has a closed form."""
    ups = np.array([[0, 0, 1.0]]) if level else Rotation.random(2000, 0).apply([0, 0, 1])
    delays = np.arange(-MAX_DELAY, MAX_DELAY, 0.02)
    turns = np.array([track.at(times - delay)[:, :3, :3] for delay in delays])
    sums = np.einsum("ui,dijk->dujk", ups, np.einsum("dnij,nk->dijk", turns, floors[:, :3]))
    singular = np.linalg.svd(sums, compute_uv=False)
    agreement = singular[..., :2].sum(axis=-1) + singular[..., 2] * np.sign(np.linalg.det(sums))
    delay, up = np.unravel_index(agreement.argmax(), agreement.shape)
    turn = Rotation.align_vectors(ups[up] @ turns[delay], floors[:, :3])[0]
    return turn, Rotation.align_vectors([[0, 0, 1]], ups[up][None])[0], float(delays[delay])


def _standard_errors(jacobian: Floats, residuals: Floats) -> Floats:
    """Neighbouring frames err alike, so each block of time counts as one observation."""
    blocks = np.array_split(jacobian * residuals[:, None], BLOCKS)
    moves = np.array([block.sum(axis=0) for block in blocks]) @ np.linalg.inv(jacobian.T @ jacobian)
    return np.asarray(np.sqrt(np.sum(moves**2, axis=0) * BLOCKS / (BLOCKS - 2)))


def _check_motion(what: str, floors: Floats) -> None:
    if len(floors) < MIN_FRAMES:
        raise InputError(
            f"only {len(floors)} frames show the floor while the {what} can be followed, and "
            f"{MIN_FRAMES} are needed"
        )
    ups = floors[:, :3] - np.median(floors[:, :3], axis=0)
    axes = np.linalg.svd(ups, full_matrices=False)[2][:2]
    # By quantiles, so that a few wrong floors do not pass for motion. 3.3 sigmas span them.
    tilts = np.degrees(np.ptp(np.quantile(ups @ axes.T, [0.05, 0.95], axis=0), axis=0)) / 3.3
    if tilts.max() < MIN_TILT_DEGREES:
        raise InputError("the camera hardly tilted: bow, and lean sideways, by 15 degrees or more")
    if tilts.min() < MIN_TILT_DEGREES:
        missing = "lean sideways" if abs(axes[tilts.argmin(), 0]) > 0.7 else "bow"
        raise InputError(f"the camera tilted one way only: {missing} too, by 15 degrees or more")


def _check_fit(what: str, fit: MountFit) -> None:
    if fit.residual_degrees > MAX_RESIDUAL_DEGREES or fit.residual_metres > MAX_RESIDUAL_METRES:
        raise InputError(
            f"the camera does not move with the {what} (they differ by {fit.residual_degrees:.1f} "
            f"degrees and {100 * fit.residual_metres:.1f} cm): is it fixed firmly, and the floor "
            "flat and in view?"
        )
    if fit.error_seconds > MAX_SECONDS:
        raise InputError("the motion was too slow to show the camera's delay: move more briskly")
    if abs(fit.delay) > MAX_DELAY:
        raise InputError(f"the camera and the {what} are over {MAX_DELAY} s apart in time")
    if fit.error_degrees > MAX_DEGREES or fit.error_metres > MAX_METRES:
        raise InputError(
            f"the motion fixes the camera on the {what} only to {fit.error_degrees:.1f} degrees "
            f"and {100 * fit.error_metres:.1f} cm: bow and lean further, and more briskly"
        )
