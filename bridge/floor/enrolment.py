"""Enrols the people in recordings."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from bridge.floor.recordings import Recording, RecordingReader
from tripcore import InputError
from tripcore.walker.gallery import Gallery
from tripcore.walker.steps import Steps


def enrol(
    gallery: Gallery,
    reader: RecordingReader,
    paths: Sequence[Path],
    name: str | None,
    progress: Callable[[Sequence[Path], str], Iterable[Path]],
) -> dict[str, str]:
    """Returns what was left out of each person's recordings, and why."""
    paths = list(dict.fromkeys(paths))
    recordings = [each for path in progress(paths, "Cutting steps") for each in reader.read(path)]
    if not gallery.people:
        gallery.sensor = recordings[0].sensor
    if recordings[0].sensor == "floor":  # again, now that all of the steps have shown the gains
        recordings = [each for path in progress(paths, "Evening") for each in reader.read(path)]
        gallery.floor_gains = reader.gains.state
    if name is not None and len({(each.path, each.person) for each in recordings}) > len(paths):
        raise InputError("a file has labels for several people, so leave out --name")
    people: dict[str, list[Recording]] = defaultdict(list)
    faults: dict[str, list[str]] = defaultdict(list)
    digests = {path: _digest(path, reader.columns) for path in paths}
    taken_from: dict[tuple[str, str], Path | None] = dict.fromkeys(gallery.sources)
    for recording in recordings:
        gallery.check_sensor(recording.sensor)
        if recording.crowded:
            raise InputError(f"{recording.path}: several people walk at once; enrol one at a time")
        person, path = recording.person if name is None else name, recording.path
        if taken_from.setdefault((person, digests[path]), path) != path:
            faults[person].append(f"{path.name} is already enrolled")
            continue
        people[person].append(recording)
        if recording.faults:
            faults[person].append(recording.faults)
    for person, own in people.items():  # together, since one pass over plates gives a step or two
        rate = min(each.rate_hz for each in own)
        packed = [Steps.pack(each.steps, each.rate_hz).at_rate(rate) for each in own]
        gallery.add(person, [step for steps in packed for step in steps.unpacked()], rate)
    gallery.sources = set(taken_from)
    return {who: "; ".join(causes) for who, causes in faults.items()}


def _digest(path: Path, columns: Sequence[str]) -> str:
    """The steps cannot tell a file again: a floor's change as its gains are learned."""
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256")
    digest.update(repr(sorted(columns)).encode())
    return digest.hexdigest()
