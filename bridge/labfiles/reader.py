"""Picks the reader for a file. Its library is imported only then."""

import importlib
import logging
from collections.abc import Mapping
from pathlib import Path

from bridge.labfiles.assemble import Reading, assemble
from bridge.labfiles.options import parse_options
from tripcore import InputError, Walk
from tripcore.stored import PathLike

FORMATS = {
    ".mvnx": "mvnx", ".xlsx": "excel", ".c3d": "c3d", ".trc": "text", ".csv": "text",
    ".tsv": "text", ".txt": "text", ".npz": "npz",
}  # fmt: skip
CURES = {
    ".mvn": "export it from MVN as MVNX",
    ".xls": "save it as .xlsx",
    ".qtm": "export it from Track Manager as C3D",
    ".tak": "export it from Motive as C3D",
}


def read_walk(path: PathLike, *, mapping: Mapping[str, str | float] | None = None) -> Walk:
    """The walk in an MVNX, Excel, C3D, TRC, CSV or .npz file: metres, seconds, z up.

    `mapping` says what the file leaves open, as in `{"left_ankle": "LANK", "rate": 100}`. Its
    keys are a Walk's points, and `units`, `up`, `forward`, `rate`, `time` and `subject`.
    The file's faults are logged as warnings.
    """
    reading = read_file(path, mapping=mapping)
    for fault in reading.faults:
        logging.getLogger(__name__).warning("%s: %s", path, fault)
    return reading.walk


def read_file(path: PathLike, *, mapping: Mapping[str, str | float] | None = None) -> Reading:
    """As `read_walk`, with what was made of the file. The faults are returned, not logged."""
    path, options = Path(path), parse_options({} if mapping is None else mapping)
    suffix = path.suffix.lower()
    if path.is_dir():
        raise InputError(f"{path} is a folder, not a walk")
    if path.stat().st_size == 0:
        raise InputError(f"{path} is empty")
    if suffix not in FORMATS:
        cure = CURES.get(suffix, f"a walk's name ends in one of {', '.join(FORMATS)}")
        raise InputError(f"{path} is in no format that tripcore reads: {cure}")
    reader = importlib.import_module(f"bridge.labfiles.formats.{FORMATS[suffix]}")
    try:
        return assemble(reader.read(path, options), options, path.stem)
    except InputError as error:
        if str(error).startswith(str(path)):
            raise
        raise InputError(f"{path}: {error}") from error
