"""MVN's XML, versions 3 and 4. Elements are found by name, and frames are dropped once read."""

from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from lxml import etree

from bridge.labfiles.formats.mvn import ROTATION_OF, require_legs, require_moving_feet
from bridge.labfiles.markers import select_markers
from bridge.labfiles.options import Options, stated_rate
from bridge.labfiles.recording import Recording, Timing, chosen_points
from tripcore import InputError
from tripcore.walk import Floats

BATCH = 1024  # frames whose text is kept until NumPy parses it
Element = Any


def read(path: Path, options: Options) -> Recording:
    try:
        with path.open("rb") as file:
            return _read_frames(_elements(file), options)
    except etree.XMLSyntaxError as error:
        raise InputError(f"it is truncated, or not XML: {error.msg}") from error


def _read_frames(elements: Iterator[Element], options: Options) -> Recording:
    subject = next(elements)
    segments = [each.get("label", "") for each in subject.iterfind("{*}segments/{*}segment")]
    sensors = [each.get("label", "") for each in subject.iterfind("{*}sensors/{*}sensor")]
    require_legs(subject.get("configuration", ""), sensors)
    selection = select_markers(segments, options)
    picked = [segments.index(label) for label in selection.labels]

    texts = (_texts(frame) for frame in elements if frame.get("type") == "normal")
    batches = []
    while batch := list(islice(texts, BATCH)):
        index, time, position, orientation = zip(*batch, strict=True)
        batches.append((
            _numbers(index, "index", [0], 1), _numbers(time, "time", [0], 1),
            _numbers(position, "<position>", picked, 3),
            _numbers(orientation, "<orientation>", picked, 4),
        ))  # fmt: skip
    if not batches:
        raise InputError("it has no frames of motion")
    indices, times, positions, orientations = map(np.concatenate, zip(*batches, strict=True))
    if np.isnan(positions).all():
        raise InputError("its frames have no positions: export it again with 'Position' ticked")
    body = chosen_points(selection, zip(selection.labels, positions.swapaxes(0, 1), strict=True))
    require_moving_feet(body.points)
    rotations = {
        ROTATION_OF[name]: orientations[:, selection.labels.index(label)]
        for name, label in body.sources.items()
        if name in ROTATION_OF and label in segments and not np.isnan(orientations).all()
    }
    timing = _timing(indices.ravel(), times.ravel(), subject.get("frameRate"))
    person = subject.get("label", "")
    return Recording("MVNX", body, timing, "m", z_up=True, rotations=rotations, person=person)


def _timing(indices: Floats, times: Floats, rate: str | None) -> Timing:
    """The times are whole milliseconds, so the frames' numbers are the finer clock."""
    stamps = times if np.isfinite(times).all() else None
    return Timing(stamps, "ms", indices, stated_rate(rate))


def _elements(file: BinaryIO) -> Iterator[Element]:
    """The <subject>, once all that precedes its frames is read, and then each <frame>."""
    parser = etree.iterparse(file, tag="{*}frame", resolve_entities=False, remove_comments=True)
    count = 0
    for count, (_, frame) in enumerate(parser, 1):
        if count == 1:
            _check_document(frame.getroottree())
            yield next(frame.iterancestors("{*}subject"), frame)
        yield frame
        del frame.getparent()[: frame.getparent().index(frame)]
    if not count:
        _check_document(parser.root.getroottree())
        raise InputError("it has no frames of motion")


def _check_document(tree: Element) -> None:
    if tree.docinfo.internalDTD is not None and tree.docinfo.internalDTD.entities():
        raise InputError("refused: it declares XML entities")
    if (root := etree.QName(tree.getroot()).localname) != "mvnx":
        raise InputError(f"it is no MVNX file: its root is <{root}>")


def _texts(frame: Element) -> tuple[str | None, ...]:
    space = frame.tag.removesuffix("frame")
    texts = {child.tag: child.text for child in frame}
    position, orientation = texts.get(space + "position"), texts.get(space + "orientation")
    return frame.get("index"), frame.get("time"), position, orientation


def _numbers(texts: Sequence[str | None], name: str, picked: list[int], size: int) -> Floats:
    """(frames, picked groups of numbers, size), NaN for a frame that lacks them."""
    values = np.full((len(texts), len(picked), size), np.nan)
    lines = {at: text.replace("\n", " ") for at, text in enumerate(texts) if text and text.strip()}
    columns = [size * group + axis for group in picked for axis in range(size)]
    try:
        if lines:
            numbers = np.loadtxt(list(lines.values()), usecols=columns, comments=None)
            values[list(lines)] = numbers.reshape(len(lines), len(picked), size)
    except ValueError as error:
        raise InputError(f"a frame's {name} has too few numbers, or a bad one") from error
    return values
