"""Every setting, with its default. docs/settings.md explains them."""

from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    PlainSerializer,
    PlainValidator,
    ValidationInfo,
    field_validator,
)

from bridge.address import LOOPBACK, Address
from tripcore.errors import InputError

CAMERAS = ("realsense", "sim", "none")


def _beside_settings_file(path: Path, info: ValidationInfo) -> Path:
    return Path((info.context or {}).get("folder", ""), path.expanduser())


Number = Annotated[float, Field(strict=True, allow_inf_nan=False)]
Whole = Annotated[int, Field(strict=True)]
MarkerNumber = Annotated[Whole, Field(ge=1)]
File = Annotated[Path, AfterValidator(_beside_settings_file)]
HostPort = Annotated[Address, PlainValidator(Address.parse), PlainSerializer(Address.__str__)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)


class Network(Section):
    listen: HostPort = Address(LOOPBACK, 9763)
    peer: str | None = None  # None: 127.0.0.1, and listening beyond loopback is refused
    send_to: HostPort | None = None  # None: the peer, port 9764
    ground_to: HostPort | None = None  # None: no ground messages are sent
    byte_order: Literal["little", "big"] = "little"
    mvn_character: Whole | None = Field(default=None, ge=0, le=255)
    mvn_segment: Literal["pelvis", "L5", "L3", "T12", "T8"] = "pelvis"  # it carries the camera


class Belt(Section):
    speed: Number | tuple[Number, Number] | None = None
    rectangle: tuple[Number, Number, Number, Number] | None = None


class Gait(Section):
    predictor: Literal["default", "paper", "remote"] = "default"
    profile: File | None = None


class Risk(Section):
    checker: Literal["default", "paper"] = "default"
    shoe_length: Number | None = None
    sensitivity: Number | None = None
    advice_limits: tuple[Number, Number, Number] | None = None


class Camera(Section):
    source: str = "realsense"  # one of CAMERAS, or the path of a file
    width: Whole = Field(default=848, ge=16, le=1280)
    height: Whole = Field(default=480, ge=16, le=800)
    rate: Whole = Field(default=30, ge=6, le=90)
    calibration: File | None = None

    @property
    def simulated(self) -> bool:
        return self.source not in ("realsense", "none")

    @property
    def needs_pose(self) -> bool:
        """The simulated camera tells its own."""
        return self.source not in ("sim", "none")

    @field_validator("source")
    @classmethod
    def _name_or_file(cls, source: str, info: ValidationInfo) -> str:
        if source.lower() in CAMERAS:
            return source.lower()
        return str(_beside_settings_file(Path(source), info).absolute())


class RealTime(Section):
    priority: Whole = Field(default=80, ge=0, le=99)  # 0: do not ask
    core: Whole | None = Field(default=None, ge=0)  # None: the last one
    lock_memory: bool = True


class Record(Section):
    path: File | None = None
    colour: bool = False


class View(Section):
    enabled: bool = False
    listen: HostPort = Address(LOOPBACK, 8080)


class Osc(Section):
    listen: HostPort | None = None
    send_to: HostPort | None = None
    event_lead: Number = Field(default=0.0, ge=0, le=0.5)
    accept_simulated: bool = False


class Ndi(Section):
    server: HostPort | None = None
    markers: tuple[MarkerNumber, MarkerNumber, MarkerNumber] = (1, 2, 3)

    @field_validator("markers")
    @classmethod
    def _all_different(cls, markers: tuple[int, ...]) -> tuple[int, ...]:
        if len(set(markers)) < len(markers):
            raise InputError("the three numbers must differ")
        return markers


class Floor(Section):
    gallery: File | None = None
    listen: HostPort = Address(LOOPBACK, 9770)
    peer: str | None = None
    x_stripes: Whole = 30
    y_stripes: Whole = 34
    stripe_width: Number = 0.3  # m
    rate: Number = 100.0  # Hz
    mains: Number = 50.0  # Hz
    sensitivity: Number = 1.0  # signal per newton of sudden load
    time_constant: Number = 0.0  # s


def _all_defaults() -> Any:
    """For a section that is left out. Building each one's own validator would slow the start."""
    return Field(default_factory=dict, validate_default=True)


class Settings(Section):
    network: Network = _all_defaults()
    belt: Belt = _all_defaults()
    gait: Gait = _all_defaults()
    profiles: dict[str, File] = Field(default_factory=dict)  # in order, numbered from 1
    risk: Risk = _all_defaults()
    camera: Camera = _all_defaults()
    realtime: RealTime = _all_defaults()
    record: Record = _all_defaults()
    view: View = _all_defaults()
    osc: Osc = _all_defaults()
    ndi: Ndi = _all_defaults()
    floor: Floor = _all_defaults()

    @property
    def has_adapters(self) -> bool:
        """Whether a child sends datagrams to the loop."""
        return bool(self.osc.listen or self.ndi.server or self.floor.gallery)

    def controller_arguments(self) -> dict[str, Any]:
        """Keywords for `tripcore.Controller`."""
        return {
            "belt_speed": self.belt.speed,
            "belt_rectangle": self.belt.rectangle,
            "profiles": list(self.profiles.values()),
            "calibration": self.camera.calibration,
            **dict(self.gait),
            **dict(self.risk),
        }
