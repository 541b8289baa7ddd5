"""A user's own scene, from a TOML file. docs/warnings.md lists its keys."""

import math
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import Field, field_validator, model_validator

from bridge.settings.loading import load_model
from bridge.settings.model import Number, Section
from firmware_sim.contact import SIDES, Truth
from firmware_sim.scenarios.placing import in_path
from firmware_sim.scenarios.trials import Obstacle, Subject, Trial
from firmware_sim.scene import Box
from tripcore import InputError

MOST_OBSTACLES = 40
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


class SceneFile(Section):
    obstacle: list[Entry] = Field(default=[], max_length=MOST_OBSTACLES)


def scene_trial(path: Path, subject: Subject, seed: int) -> Trial:
    truth, duration = Truth(subject.walk), subject.walk.t[-1]
    obstacles = []
    for number, entry in enumerate(load_model(path, SceneFile).obstacle, 1):
        box = Box(entry.x or 0, entry.y or 0, entry.length, entry.width, entry.height)
        box = replace(box, appears_at=entry.appears_at, vanishes_at=entry.vanishes_at)
        box = replace(box, yaw=math.radians(entry.yaw_degrees))
        if entry.at is not None:
            if not 0 <= entry.at <= duration:
                raise InputError(
                    f"{path}: obstacle.{number}.at is {entry.at:g} s, "
                    f"but the walk runs from 0 to {duration:.1f} s"
                )
            box = in_path(truth, entry.at, SIDES.index(entry.foot), box, entry.left)
        obstacles.append(Obstacle(entry.name or ("hole" if entry.height < 0 else "box"), box))
    return Trial(subject, subject.walk, obstacles, seed)
