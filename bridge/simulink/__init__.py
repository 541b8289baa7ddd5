"""The Simulink kit: MATLAB files that ship in the package."""

from importlib import resources
from pathlib import Path

from tripcore.errors import InputError
from tripcore.stored import atomic_write


def write_kit(folder: Path, *, replace: bool = False) -> list[Path]:
    """Copy the kit into `folder`. A file there that differs is kept unless `replace` is set."""
    sources = (file for file in resources.files(__name__).iterdir() if file.name.endswith(".m"))
    kit = {folder / source.name: source.read_bytes() for source in sources}
    changed = [path for path, text in kit.items() if path.exists() and path.read_bytes() != text]
    if changed and not replace:
        raise InputError(f"{min(changed)} differs from the kit's: move it, or give --replace")
    folder.mkdir(parents=True, exist_ok=True)
    for path, text in kit.items():
        with atomic_write(path, private=False) as file:
            file.write(text)
    return sorted(kit)
