"""Renders a scene as a D435 would measure it."""

import math
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike, NDArray

from firmware_sim.camera import noise
from firmware_sim.camera.renderer import MAX_SHAPES, Renderer
from firmware_sim.camera.wearer import Point, Wearer
from firmware_sim.scene import Box, Scene
from tripcore import InputError, Intrinsics

D435 = Intrinsics(width=848, height=480, fx=425.0, fy=425.0, cx=424.0, cy=240.0)
BASELINE = 0.05  # m between the imagers
HOLE, IMAGE, BLOCK, LIMB = range(4)  # as in shapes.pxd
SHAPE_VALUES = 16
HOLE_RIM = 0.001  # m by which a hole reaches above the floor, so that rounding cannot close it


class SimulatedCamera:
    """`noisy=False` gives exact geometry. `noise_scale` multiplies the size of the waves."""

    def __init__(
        self,
        intrinsics: Intrinsics = D435,
        seed: int = 0,
        noisy: bool = True,
        noise_scale: float = 1.0,
    ) -> None:
        self.intrinsics = intrinsics
        self._random = np.random.default_rng(seed)
        self._fields = noise.fields_for(intrinsics) if noisy else None
        if self._fields:
            self._fixed = self._fields.cut(self._random)[0].copy()
            unit = noise_scale * noise.WAVE_UNIT
            self._renderer = Renderer(intrinsics, BASELINE, unit, noise.LOSS_BELOW)
        else:
            self._fixed = np.zeros((intrinsics.height, intrinsics.width), np.int16)
            self._renderer = Renderer(intrinsics, 0, 0, 0)

    def render(
        self, scene: Scene, t: float, camera_to_ground: ArrayLike, wearer: Wearer | None = None
    ) -> NDArray[np.uint16]:
        """A new image of the boxes present at time `t`, from a 4 x 4 pose."""
        pose = np.asarray(camera_to_ground, dtype=float)
        if pose.shape != (4, 4) or not np.isfinite(pose).all():
            raise InputError("camera_to_ground must be a 4 x 4 matrix of finite numbers")
        x, y, z = pose[:3, 3].tolist()
        if z <= 0:
            raise InputError("the simulated camera must stay above the floor at z = 0")
        shapes = [_box_shape(box) for box in scene.boxes if box.present(t) and _in_range(box, x, y)]
        shapes = sorted(shapes + [_image_shape(lamp) for lamp in scene.lamps])
        if wearer:
            shapes += [_limb_shape(*capsule) for capsule in wearer.capsules()]
        if len(shapes) > MAX_SHAPES:
            raise InputError(f"the simulated camera draws at most {MAX_SHAPES} things at once")
        self._renderer.place(pose, np.reshape(shapes, (-1, SHAPE_VALUES)))
        if self._fields:
            return self._renderer.draw(self._fixed, *self._fields.cut(self._random))
        return self._renderer.draw(self._fixed, self._fixed, self._fixed.view(np.uint8))


def _in_range(box: Box, x: float, y: float) -> bool:
    return math.hypot(box.x - x, box.y - y) < 15 + box.length + box.width


def _box_shape(box: Box) -> tuple[float, ...]:
    kind, rim = (HOLE, HOLE_RIM) if box.height < 0 else (BLOCK, 0)
    centre = (box.x, box.y, box.base + (box.height + rim) / 2)
    half = (box.length / 2, box.width / 2, (abs(box.height) + rim) / 2)
    return (kind, *centre, *half, *_axes(box.yaw, box.pitch))


def _image_shape(lamp: Box) -> tuple[float, ...]:
    return (IMAGE, *_box_shape(replace(lamp, base=-lamp.base - lamp.height))[1:])


def _axes(heading: float, rise: float) -> tuple[float, ...]:
    x, y, flat, z = math.cos(heading), math.sin(heading), math.cos(rise), math.sin(rise)
    return (flat * x, flat * y, z, -y, x, 0, -z * x, -z * y, flat)


def _limb_shape(start: Point, end: Point, radius: float) -> tuple[float, ...]:
    dx, dy, dz = end[0] - start[0], end[1] - start[1], end[2] - start[2]
    heading, rise = math.atan2(dy, dx), math.atan2(dz, math.hypot(dx, dy))
    centre = (start[0] + dx / 2, start[1] + dy / 2, start[2] + dz / 2)
    half = (math.hypot(dx, dy, dz) / 2 + radius, radius, radius)
    return (LIMB, *centre, *half, *_axes(heading, rise))
