"""A calibration's outcome in words."""

import math
from collections.abc import Iterator

from tripcore.pose.blind_ground import blind_ground
from tripcore.pose.calibrating import Outcome
from tripcore.pose.mount_fit import MountFit


def as_rows(outcome: Outcome) -> Iterator[tuple[str, str]]:
    if fit := outcome.pelvis:
        (_, _, ahead_x, x), (_, _, ahead_y, y), (right_z, down_z, ahead_z, z), _ = (
            fit.camera_to_body
        )
        angles = math.asin(-ahead_z), math.atan2(ahead_y, ahead_x), math.atan2(-right_z, -down_z)
        down, left, roll = map(math.degrees, angles)
        yield "from the pelvis", f"{100 * x:.1f} cm ahead, {100 * y:.1f} left, {100 * z:.1f} up"
        yield "aimed", f"{down:.1f} degrees down, {left:.1f} left, rolled {roll:.1f} to the right"
        blind = blind_ground(fit.camera_to_body)
        yield "blind ground", str(blind) if blind.is_closed else f"{blind}: {blind.cure}"
        yield from _fit_rows("pelvis", fit)
    if fit := outcome.markers:
        yield "from the markers' centre", f"{100 * math.hypot(*fit.camera_to_body[:3, 3]):.1f} cm"
        yield from _fit_rows("markers", fit)
    if outcome.tie:
        yield (
            "residual of the markers' tie to the feed",
            f"{100 * outcome.tie.residual_metres:.1f} cm",
        )


def _fit_rows(what: str, fit: MountFit) -> Iterator[tuple[str, str]]:
    yield f"delay against the {what}", f"{1000 * fit.delay:.0f} ms"
    yield (
        f"residual against the {what}",
        f"{fit.residual_degrees:.2f} degrees, {100 * fit.residual_metres:.1f} cm, "
        f"over {fit.frames} frames",
    )
    yield (
        f"standard error on the {what}",
        f"{fit.error_degrees:.2f} degrees, {100 * fit.error_metres:.1f} cm, "
        f"{1000 * fit.error_seconds:.1f} ms",
    )
