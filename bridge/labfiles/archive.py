"""Refuses a zip archive that would unpack to far more than any recording does."""

import zipfile
from pathlib import Path

from tripcore import InputError

MAX_RATIO = 100  # of unpacked to packed size; recordings stay under 20
ALWAYS_FINE = 2**24  # bytes


def check_archive(path: Path) -> None:
    try:
        with zipfile.ZipFile(path) as archive:
            unpacked = sum(entry.file_size for entry in archive.infolist())
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise InputError(f"it is truncated, or no {path.suffix} file: {error}") from error
    if unpacked > max(ALWAYS_FINE, MAX_RATIO * path.stat().st_size):
        raise InputError(f"refused as a zip bomb: it would unpack to {unpacked >> 20} MiB")
