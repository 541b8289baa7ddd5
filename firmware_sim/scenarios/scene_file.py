"""A user's own scene, from a TOML file. docs/warnings.md lists its keys."""

import math
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from bridge.settings.loading import load_model
from bridge.settings.model import Number, Section, Whole
from firmware_sim.contact import SIDES, Truth
from firmware_sim.rooms import Fixture, Ramp, Stairs, Table
from firmware_sim.scenarios.placing import in_path
from firmware_sim.scenarios.trials import Obstacle, Subject, Trial
from firmware_sim.scene import Box, Scene
from firmware_sim.walks.climbing import climbing_walk
from firmware_sim.walks.stepped import Gait
from tripcore import InputError

MOST_OBSTACLES, MOST_FIXTURES = 40, 8
LOWEST_END = -0.5  # m; the simulated camera must stay above the floor
Size = Annotated[Number, Field(ge=0.01, le=10)]
Place = Annotated[Number, Field(ge=-1e5, le=1e5)]


class Entry(Section):
    length: Size
    width: Size
    height: Annotated[Number, Field(ge=-2, le=2)]
    name: Annotated[str, Field(max_length=40)] = ""
    x: Place | None = None
    y: Place | None = None
    at: Number | None = None
    foot: Literal["left", "right"] = "left"
    left: Annotated[Number, Field(ge=-10, le=10)] = 0
    yaw_degrees: Number = 0
    base: Annotated[Number, Field(ge=-2, le=10)] = 0
    appears_at: Number = -math.inf
    vanishes_at: Number = math.inf

    @field_validator("height")
    @classmethod
    def _is_not_flat(cls, height: float) -> float:
        if abs(height) < 0.005:
            raise ValueError("it must be 0.005 m or more, or -0.005 m or less for a hole")
        return height

    @model_validator(mode="after")
    def _is_somewhere(self) -> Self:
        placed = self.model_fields_set & {"x", "y", "at", "foot", "left"}
        if not (placed == {"x", "y"} or ("at" in placed and not placed & {"x", "y"})):
            raise ValueError("give either x and y, or at (with foot and left if you like)")
        if self.vanishes_at <= self.appears_at:
            raise ValueError("vanishes_at must be later than appears_at")
        return self


class Placed(Section):
    """The middle of its near edge is at (x, y)."""

    x: Place
    y: Place = 0
    yaw_degrees: Number = 0
    width: Size = 1.2

    def fields(self) -> dict[str, Any]:
        values = self.model_dump(exclude={"yaw_degrees", "taken"})
        return values | {"yaw": math.radians(self.yaw_degrees)}


class Way(Placed):
    base: Annotated[Number, Field(ge=0, le=10)] = 0
    landing: Size = 3
    taken: bool = False

    @model_validator(mode="after")
    def _is_in_the_way(self) -> Self:
        if self.taken and (self.yaw_degrees or self.x < 1 or abs(self.y) > self.width / 2 - 0.25):
            raise ValueError("what is taken must lie across the x axis, unturned, at x = 1 or more")
        return self


class StairsEntry(Way):
    rise: Annotated[Number, Field(ge=-2, le=0.4)]
    run: Annotated[Number, Field(ge=0.2, le=2)] = 0.28
    count: Annotated[Whole, Field(ge=1, le=20)] = 1
    nosing: Annotated[Number, Field(ge=0, le=0.05)] = 0
    risers: bool = True


class RampEntry(Way):
    slope: Annotated[Number, Field(ge=-0.3, le=0.3)]
    length: Size = 3


class TableEntry(Placed):
    length: Annotated[Number, Field(ge=0.2, le=10)] = 0.8
    top: Annotated[Number, Field(ge=0.1, le=2)] = 0.75


class RugEntry(Placed):
    length: Size = 2
    thickness: Annotated[Number, Field(ge=0.001, le=0.05)] = 0.012


class LampEntry(Placed):
    length: Size = 0.3
    width: Size = 0.3
    height: Annotated[Number, Field(ge=1.5, le=10)] = 2.6


class SceneFile(Section):
    obstacle: list[Entry] = Field(default=[], max_length=MOST_OBSTACLES)
    stairs: list[StairsEntry] = Field(default=[], max_length=MOST_FIXTURES)
    ramp: list[RampEntry] = Field(default=[], max_length=MOST_FIXTURES)
    table: list[TableEntry] = Field(default=[], max_length=MOST_FIXTURES)
    rug: list[RugEntry] = Field(default=[], max_length=MOST_FIXTURES)
    lamp: list[LampEntry] = Field(default=[], max_length=MOST_FIXTURES)

    @model_validator(mode="after")
    def _has_one_way(self) -> Self:
        if sum(way.taken for way in (*self.stairs, *self.ramp)) > 1:
            raise ValueError("only one flight or ramp can be taken")
        return self

    def ways(self) -> list[tuple[Stairs | Ramp, bool]]:
        """Each flight and ramp, and whether it is taken."""
        ramps = [(Ramp(**entry.fields()), entry.taken) for entry in self.ramp]
        return [*((Stairs(**entry.fields()), entry.taken) for entry in self.stairs), *ramps]

    def room(self) -> Scene:
        boxes = [box for way, taken in self.ways() for box in way.boxes() + way.platform() * taken]
        boxes += [box for table in self.table for box in Table(**table.fields()).boxes()]
        boxes += [_slab(rug, rug.length, 0, rug.thickness) for rug in self.rug]
        return Scene(boxes, [_slab(lamp, lamp.length, lamp.height, 0.02) for lamp in self.lamp])


def _slab(entry: Placed, length: float, base: float, thickness: float) -> Box:
    place = Fixture(x=entry.x, y=entry.y, yaw=math.radians(entry.yaw_degrees), width=entry.width)
    return place.block(0, length, base, base + thickness)


def climbing_trial(path: Path, seed: int) -> Trial | None:
    """A generated exoskeleton's gait over what the scene says is taken, if it says so of any."""
    scene = load_model(path, SceneFile)
    way = next((way for way, taken in scene.ways() if taken), None)
    if way is None:
        return None
    if way.height(math.inf) < LOWEST_END:
        raise InputError(f"{path}: what is taken ends far below the floor: raise its base")
    stepped = climbing_walk(Gait(pauses=(0.3, 0.8)), way, seed)
    subject = Subject(stepped.walk, "generated exoskeleton", has_shoes=True, profile=None)
    return replace(scene_trial(path, subject, seed), stepped=stepped)


def scene_trial(path: Path, subject: Subject, seed: int) -> Trial:
    truth, duration = Truth(subject.walk), subject.walk.t[-1]
    scene, obstacles = load_model(path, SceneFile), []
    for number, entry in enumerate(scene.obstacle, 1):
        box = Box(entry.x or 0, entry.y or 0, entry.length, entry.width, entry.height)
        box = replace(box, appears_at=entry.appears_at, vanishes_at=entry.vanishes_at)
        box = replace(box, yaw=math.radians(entry.yaw_degrees), base=entry.base)
        if entry.at is not None:
            if not 0 <= entry.at <= duration:
                raise InputError(
                    f"{path}: obstacle.{number}.at is {entry.at:g} s, "
                    f"but the walk runs from 0 to {duration:.1f} s"
                )
            box = in_path(truth, entry.at, SIDES.index(entry.foot), box, entry.left)
        obstacles.append(Obstacle(entry.name or ("hole" if entry.height < 0 else "box"), box))
    return Trial(subject, subject.walk, obstacles, seed, room=scene.room())
