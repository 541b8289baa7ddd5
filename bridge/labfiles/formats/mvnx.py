"""MVN's XML, versions 3 and 4. Elements are found by name, and frames are dropped once read."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from lxml import etree

from bridge.labfiles.formats.mvn import ROTATION_OF, require_legs, require_moving_feet
from bridge.labfiles.markers import select_markers
from bridge.labfiles.options import Options, stated_rate
from bridge.labfiles.recording import Recording, Timing, chosen_points
from tripcore import InputError
from tripcore.walk import Floats

CHUNK = 2**18  # bytes
Element = Any


def read(path: Path, options: Options) -> Recording:
    batches = _batches(path)
    frames = next(batches)
    subject = frames.getparent()
    segments = [each.get("label", "") for each in subject.iterfind("{*}segments/{*}segment")]
    sensors = [each.get("label", "") for each in subject.iterfind("{*}sensors/{*}sensor")]
    require_legs(subject.get("configuration", ""), sensors)
    selection = select_markers(segments, options)
    picked = [segments.index(label) for label in selection.labels]

    positions, orientations, indices, times = [], [], [], []
    for _ in batches:
        count = int(frames.xpath("count(*[@type='normal' and following-sibling::*])"))
        if count:
            positions.append(_values(frames, count, "position", picked, 3))
            orientations.append(_values(frames, count, "orientation", picked, 4))
            indices.append(_attribute(frames, count, "index"))
            times.append(_attribute(frames, count, "time"))
    if not positions:
        raise InputError("it has no frames of motion")
    position, orientation = np.concatenate(positions), np.concatenate(orientations)
    if np.isnan(position).all():
        raise InputError("its frames have no positions: export it again with 'Position' ticked")
    points, sources = chosen_points(selection, position.swapaxes(0, 1))
    require_moving_feet(points)
    rotations = {
        ROTATION_OF[name]: orientation[:, selection.labels.index(label)]
        for name, label in sources.items()
        if name in ROTATION_OF and label in segments and not np.isnan(orientation).all()
    }
    timing = _timing(np.concatenate(indices), np.concatenate(times), subject.get("frameRate"))
    return Recording("MVNX", points, sources, timing, "m", z_up=True, rotations=rotations)


def _timing(indices: Floats, times: Floats, rate: str | None) -> Timing:
    """The times are whole milliseconds, so the frames' numbers are the finer clock."""
    stamps = times if np.isfinite(times).all() else None
    return Timing(stamps, "ms", indices, stated_rate(rate))


def _batches(path: Path) -> Iterator[Element]:
    """The <frames> element once its header is read, then again with each batch of children.

    All children but the last are whole.
    """
    parser = etree.XMLPullParser(
        events=("start",), tag="{*}frames", resolve_entities=False, no_network=True,
        remove_blank_text=True, remove_comments=True,
    )  # fmt: skip
    frames = None
    try:
        with path.open("rb") as file:
            while chunk := file.read(CHUNK):
                if frames is None and b"<!ENTITY" in chunk:
                    raise InputError("refused: it declares XML entities")
                parser.feed(chunk)
                if frames is None and (event := next(parser.read_events(), None)):
                    frames = event[1]
                    _check_document(frames.getroottree())
                    yield frames
                if frames is not None:
                    yield frames
                    del frames[:-1]
        root = parser.close()
    except etree.XMLSyntaxError as error:
        raise InputError(f"it is truncated, or not XML: {error.msg}") from error
    if frames is None:
        _check_document(root.getroottree())
        raise InputError("it has no <frames>")
    etree.SubElement(frames, "end")
    yield frames


def _check_document(tree: Element) -> None:
    if tree.docinfo.internalDTD is not None and tree.docinfo.internalDTD.entities():
        raise InputError("refused: it declares XML entities")
    if (root := etree.QName(tree.getroot()).localname) != "mvnx":
        raise InputError(f"it is no MVNX file: its root is <{root}>")


def _values(frames: Element, count: int, name: str, picked: list[int], size: int) -> Floats:
    """(frames, picked segments, size) of one quantity, NaN for a frame that lacks it."""
    space = etree.QName(frames).namespace
    texts = frames.xpath(
        f"*[@type='normal']/{'m:' if space else ''}{name}/text()",
        namespaces={"m": space} if space else None,
        smart_strings=False,
    )
    values = np.full((count, len(picked), size), np.nan)
    if not texts:
        return values
    whole = [frame for frame in frames[:-1] if frame.get("type") == "normal"]
    rows: Any = slice(None)
    if len(texts) != count + bool(frames[-1].findtext("{*}" + name)):
        texts = [(frame.findtext("{*}" + name) or "").strip() for frame in whole]
        rows, texts = np.flatnonzero(list(map(bool, texts))), list(filter(None, texts))
    columns = [size * segment + axis for segment in picked for axis in range(size)]
    lines = [text.replace("\n", " ") for text in texts[:count]]
    try:
        if lines:
            numbers = np.loadtxt(lines, usecols=columns, ndmin=2, comments=None)
            values[rows] = numbers.reshape(len(lines), len(picked), size)
    except ValueError as error:
        raise InputError(
            f"a <{name}> after line {whole[0].sourceline} has too few numbers, or a bad one"
        ) from error
    return values


def _attribute(frames: Element, count: int, name: str) -> Floats:
    texts = frames.xpath(f"*[@type='normal']/@{name}", smart_strings=False)[:count]
    try:
        return np.array(texts, dtype=float) if len(texts) == count else np.full(count, np.nan)
    except ValueError:
        raise InputError(f"a frame's {name} is not a number") from None
