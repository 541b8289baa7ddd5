"""Stairs, ramps and tables, as the boxes that they are made of. Metres and radians.

Each begins at (x, y), the middle of its near edge, and leads away along `yaw`.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from firmware_sim.scene import Box

BOARD, POST = 0.03, 0.05  # m thick: a tread or a table's top, and a table's leg
PLATFORM = 6.0  # m wide


@dataclass(frozen=True, kw_only=True)
class Fixture:
    x: float
    y: float = 0.0
    yaw: float = 0.0
    width: float = 1.2
    base: float = 0.0  # z of the ground before it

    def block(self, start: float, end: float, bottom: float, top: float) -> Box:
        """From `start` to `end` along it. A `top` below `bottom` makes a hole."""
        x, y = self._place((start + end) / 2)
        return Box(x, y, end - start, self.width, top - bottom, self.yaw, base=bottom)

    def platform(self) -> list[Box]:
        """The raised ground before it, from behind the origin on."""
        before = self.block(-math.hypot(self.x, self.y) - PLATFORM / 2, 0, 0, self.base)
        return [replace(before, width=PLATFORM)] if self.base > 0 else []

    def _place(self, along: float, left: float = 0.0) -> tuple[float, float]:
        cos, sin = math.cos(self.yaw), math.sin(self.yaw)
        return self.x + along * cos - left * sin, self.y + along * sin + left * cos

    def _well(self, end: float, lowest: float) -> list[Box]:
        """The hole in which the part below the floor lies."""
        return [self.block(0, end, 0, lowest)] if lowest < -1e-6 else []


@dataclass(frozen=True, kw_only=True)
class Stairs(Fixture):
    """With one edge it is a kerb, or a drop."""

    rise: float  # negative going down
    run: float = 0.28
    count: int = 1  # of edges
    landing: float = 3.0  # of level ground after the last
    nosing: float = 0.0  # by which a tread juts over its riser
    risers: bool = True
    taller: Mapping[int, float] = field(default_factory=dict)  # m more, at the edges so numbered

    def level(self, edges: int) -> float:
        """The z after so many edges."""
        return self.base + edges * self.rise + sum(self.taller.get(k, 0) for k in range(edges))

    def height(self, along: float) -> float:
        return self.level(math.floor(min(max(along / self.run + 1, 0), self.count)))

    def boxes(self) -> list[Box]:
        ends = [k * self.run for k in range(self.count)]
        ends.append(ends[-1] + self.landing)
        bottom = min(self.level(self.count), 0)
        boxes, up = self._well(ends[-1], bottom), self.rise > 0
        for k in range(self.count):
            start, end, top = ends[k], ends[k + 1], self.level(k + 1)
            if top - bottom < 1e-6:
                continue
            under = self.nosing if up else -self.nosing
            if self.nosing or not self.risers:
                board = (start + min(under, 0), end + max(under, 0))
                boxes.append(self.block(*board, top - BOARD, top))
            if self.risers:
                boxes.append(self.block(start + under, end + under, bottom, top))
        return boxes


@dataclass(frozen=True, kw_only=True)
class Ramp(Fixture):
    slope: float  # rise over run; negative going down
    length: float = 3.0  # seen from above
    landing: float = 3.0

    def height(self, along: float) -> float:
        return self.base + self.slope * min(max(along, 0), self.length)

    def boxes(self) -> list[Box]:
        end, top, pitch = (
            self.length + self.landing,
            self.height(self.length),
            math.atan(self.slope),
        )
        thick, bottom = abs(top - self.base) + BOARD, min(top, 0)
        x, y = self._place((self.length + thick * math.sin(pitch)) / 2)
        middle = (self.base + top - thick * math.cos(pitch)) / 2
        length, base = self.length / math.cos(pitch), middle - thick / 2
        boxes = [Box(x, y, length, self.width, thick, self.yaw, base=base, pitch=pitch)]
        if self.landing and top - bottom > 1e-6:
            boxes.append(self.block(self.length, end, bottom, top))
        return self._well(end, bottom) + boxes


@dataclass(frozen=True, kw_only=True)
class Table(Fixture):
    length: float = 0.8
    top: float = 0.75  # above the ground

    def boxes(self) -> list[Box]:
        top, aside = self.base + self.top, (self.width - POST) / 2
        legs = [
            Box(*self._place(along, left), POST, POST, self.top, self.yaw, base=self.base)
            for along in (POST, self.length - POST)
            for left in (-aside, aside)
        ]
        return [self.block(0, self.length, top - BOARD, top), *legs]
