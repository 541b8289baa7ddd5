"""What a recording says about itself, and the names of its parts."""

import base64
import re
import tempfile
import time
import uuid
from dataclasses import astuple, dataclass, field
from pathlib import Path
from typing import Any, Self

import orjson

import tripcore
from tripcore.errors import InputError
from tripcore.gait.profile import Profile
from tripcore.pose.calibration import Calibration
from tripcore.risk.settings import AdviceLimits

FORMAT_VERSION = 3
METADATA_NAME = "tripcore"
HEADER_TOPIC = "header"


def part_path(first: Path, number: int) -> Path:
    """walk.mcap is followed by walk.part2.mcap, and so on."""
    return first if number == 1 else first.with_name(f"{first.stem}.part{number}{first.suffix}")


def later_parts(path: Path) -> list[Path]:
    """The files whose names say that they follow `path`, in order."""
    named = re.fullmatch(r"(.*)\.part(\d+)", path.stem)
    stem, number = (named[1], int(named[2])) if named else (path.stem, 1)
    pattern = re.compile(rf"{re.escape(stem)}\.part(\d+){re.escape(path.suffix)}")
    parts = {
        int(m[1]): file for file in path.parent.iterdir() if (m := pattern.fullmatch(file.name))
    }
    return [parts[later] for later in sorted(parts) if later > number]


def _file_bytes(stored: Profile | Calibration) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "stored.npz")
        stored.save(path)
        return path.read_bytes()


@dataclass(frozen=True)
class Header:
    """Stands at the top of every part, twice, since nothing can be replayed without it."""

    controller: dict[str, Any]  # Controller's arguments, with names of attachments for its files
    attachments: dict[str, bytes]  # profile and calibration files, each with its own version
    settings: dict[str, Any]  # all the run's settings, for the reader's information
    run_id: str = field(default_factory=lambda: uuid.uuid4().hex)
    # Seconds to add to the host's monotonic time for Unix time.
    epoch: float = field(default_factory=lambda: time.time() - time.monotonic())
    written_by: str = tripcore.__version__
    prior: str = ""  # the name of the gait prior that was used; empty before version 3
    version: int = FORMAT_VERSION  # of the records that follow

    @classmethod
    def describing(cls, controller: tripcore.Controller, settings: dict[str, Any]) -> Self:
        """Call this before the controller's first tick."""
        options = dict(controller.options)
        attachments: dict[str, bytes] = {}

        def attach(stored: Profile | Calibration | None, name: str) -> str | None:
            if stored is None:
                return None
            attachments[name] = _file_bytes(stored)
            return name

        options["profile"] = attach(options["profile"], "profile.npz")
        if isinstance(limits := options["advice_limits"], AdviceLimits):
            options["advice_limits"] = astuple(limits)
        options["calibration"] = attach(options["calibration"], "calibration.npz")
        options["profiles"] = [
            attach(profile, f"profile{number}.npz")
            for number, profile in enumerate(options["profiles"], 1)
        ]
        return cls(options, attachments, settings, prior=controller.prior_name)

    def make_controller(self, **changes: Any) -> tripcore.Controller:
        try:
            return self._controller_with(changes)
        except (TypeError, KeyError) as error:  # version 1 has no checksum here
            raise InputError(f"the recording's header is damaged: {error!r}") from error

    def _controller_with(self, changes: dict[str, Any]) -> tripcore.Controller:
        with tempfile.TemporaryDirectory() as folder:
            paths: dict[str | None, Path | None] = {None: None}
            for number, (name, contents) in enumerate(self.attachments.items()):
                paths[name] = path = Path(folder, f"attachment{number}.npz")
                path.write_bytes(contents)
            files: dict[str, Any] = {
                "profile": paths[self.controller["profile"]],
                "calibration": paths[self.controller["calibration"]],
                "profiles": [paths[name] for name in self.controller["profiles"]],
            }
            return tripcore.Controller(**(self.controller | files | changes))

    def to_metadata(self) -> dict[str, str]:
        return {
            "version": str(FORMAT_VERSION),
            "written_by": self.written_by,
            "prior": self.prior,
            "run_id": self.run_id,
            "epoch": repr(self.epoch),
            "controller": orjson.dumps(self.controller).decode(),
            "settings": orjson.dumps(self.settings).decode(),
        }

    @classmethod
    def from_metadata(
        cls, metadata: dict[str, str], attachments: dict[str, bytes], source: Path
    ) -> Self:
        if (version := int(metadata["version"])) > FORMAT_VERSION:
            raise InputError(
                f"{source} is a recording of version {version}, and this tripcore reads up to "
                f"version {FORMAT_VERSION}: upgrade tripcore"
            )
        return cls(
            orjson.loads(metadata["controller"]),
            attachments,
            orjson.loads(metadata["settings"]),
            metadata["run_id"],
            float(metadata["epoch"]),
            metadata["written_by"],
            metadata.get("prior", ""),
            version,
        )

    def to_fields(self) -> dict[str, Any]:
        """The metadata and the attachments as one record."""
        files = {name: base64.b64encode(data).decode() for name, data in self.attachments.items()}
        return {"metadata": self.to_metadata(), "attachments": files}

    @classmethod
    def from_fields(cls, fields: dict[str, Any], source: Path) -> Self:
        files = {name: base64.b64decode(text) for name, text in fields["attachments"].items()}
        return cls.from_metadata(fields["metadata"], files, source)
