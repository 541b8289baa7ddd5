"""Writes a walk as labs' programs do."""

import math

import numpy as np

MVN_SEGMENTS = (  # noqa: SIM905
    "Pelvis L5 L3 T12 T8 Neck Head RightShoulder RightUpperArm RightForeArm RightHand LeftShoulder "
    "LeftUpperArm LeftForeArm LeftHand RightUpperLeg RightLowerLeg RightFoot RightToe LeftUpperLeg "
    "LeftLowerLeg LeftFoot LeftToe"
).split()  # fmt: skip
FEET = ("left_ankle", "right_ankle", "left_toe", "right_toe", "left_heel", "right_heel")
PLUG_IN_GAIT = ("LANK", "RANK", "LTOE", "RTOE", "LHEE", "RHEE")
Y_UP = np.array([[1.0, 0, 0], [0, 0, 1], [0, -1, 0]])


def markers_of(walk, names=PLUG_IN_GAIT, scale=1.0, turn=None):
    turn = np.eye(3) if turn is None else turn
    pairs = zip(names, FEET, strict=False)
    return {name: scale * getattr(walk, field) @ turn.T for name, field in pairs}


def lines_of(*columns, separator=",", digits=6):
    table = np.column_stack(columns)
    form = separator.join([f"%.{digits}f"] * table.shape[1])
    return [(form % tuple(row)).replace("nan", "") for row in table.tolist()]


def write_lines(path, lines):
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return path


def csv_lines(t, markers, form="{}_{}"):
    names = ["time"] + [form.format(name, axis) for name in markers for axis in "xyz"]
    return [",".join(names), *lines_of(t, *markers.values())]


def trc_lines(t, markers, units="mm"):
    rate = round(1 / (t[1] - t[0]))
    return [
        "PathFileType\t4\t(X/Y/Z)\twalk.trc",
        "DataRate\tCameraRate\tNumFrames\tNumMarkers\tUnits\tOrigDataRate",
        f"{rate}\t{rate}\t{len(t)}\t{len(markers)}\t{units}\t{rate}",
        "Frame#\tTime\t" + "\t\t\t".join(markers),
        "\t\t" + "\t".join(f"{axis}{n + 1}" for n in range(len(markers)) for axis in "XYZ"),
        "",
        *lines_of(np.arange(len(t)) + 1, t.round(3), *markers.values(), separator="\t", digits=4),
    ]


def write_c3d(path, markers, rate=60, units="mm", analog=None):
    import ezc3d

    file = ezc3d.c3d()
    point = file["parameters"]["POINT"]
    point["RATE"]["value"], point["UNITS"]["value"] = [rate], [units]
    point["LABELS"]["value"] = list(markers)
    positions = np.stack(list(markers.values())).transpose(2, 0, 1)
    file["data"]["points"] = np.concatenate([positions, np.ones_like(positions[:1])])
    if analog is not None:
        file["parameters"]["ANALOG"]["RATE"]["value"] = [rate * len(analog) // positions.shape[2]]
        file["parameters"]["ANALOG"]["LABELS"]["value"] = [f"F{n}" for n in range(analog.shape[1])]
        file["data"]["analogs"] = analog.T[None]
    file.write(str(path))
    return path


def as_written_by(processor, intel):
    """A C3D file of floats, with the numbers of a "DEC" or an "SGI" processor."""
    file = bytearray(intel)

    def convert(start, end, size):
        values = np.frombuffer(intel[start:end], {2: "<i2", 4: "<f4"}[size])
        if processor == "SGI":
            values = values.byteswap()
        elif size == 4:  # the exponent is 2 more, and the high word comes first
            values = (4 * values).view("<u2").reshape(-1, 2)[:, ::-1]
        file[start:end] = values.tobytes()

    for field in ((2, 12, 2), (12, 16, 4), (16, 20, 2), (20, 24, 4)):
        convert(*field)
    convert((intel[16] - 1) * 512, len(intel), 4)
    file[515], at = {"DEC": 85, "SGI": 86}[processor], 516
    while letters := abs(int.from_bytes(intel[at : at + 1], signed=True)):
        link = at + 2 + letters
        convert(link, link + 2, 2)
        if intel[at + 1] < 128 and (size := intel[link + 2]) in (2, 4):
            start = link + 4 + intel[link + 3]
            convert(start, start + size * math.prod(intel[link + 4 : start]), size)
        at = link + int.from_bytes(intel[link : link + 2], "little")
    return bytes(file)


def mvn_arrays(walk):
    """(N, 23 * 3) positions and (N, 23 * 4) orientations."""
    points = {"RightFoot": walk.right_ankle, "RightToe": walk.right_toe}
    points |= {"LeftFoot": walk.left_ankle, "LeftToe": walk.left_toe}
    turns = {"RightFoot": walk.right_rotation, "LeftFoot": walk.left_rotation}
    return (
        np.hstack([points.get(name, walk.pelvis) for name in MVN_SEGMENTS]),
        np.hstack([turns.get(name, walk.pelvis_rotation) for name in MVN_SEGMENTS]),
    )


def mvnx_text(walk, version=4, subject='configuration="FullBody"', blocks="", orientation=True):
    positions, orientations = (lines_of(each, separator=" ") for each in mvn_arrays(walk))
    frames = [
        f'<frame time="{round(1000 * t)}" index="{n}" type="normal">\n'
        + (f"<orientation>{orientations[n]}</orientation>\n" if orientation else "")
        + f"<position>{positions[n]}</position>\n</frame>\n"
        for n, t in enumerate(walk.t)
    ]
    segments = "".join(f'<segment label="{s}" id="{n + 1}"/>' for n, s in enumerate(MVN_SEGMENTS))
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        f'<mvnx xmlns="http://www.xsens.com/mvn/mvnx" version="{version}">\n'
        f'<subject label="S" frameRate="60" {subject}>\n<segments>{segments}</segments>\n{blocks}'
        f'<frames>\n<frame time="0" type="tpose"><position>{"0 " * 69}</position></frame>\n'
        f"{''.join(frames)}</frames>\n</subject>\n</mvnx>\n"
    )


def write_workbook(path, sheets):
    import openpyxl

    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def mvn_sheets(walk, configuration="Full Body"):
    def sheet(values, parts):
        spaced = [s.replace("Left", "Left ").replace("Right", "Right ") for s in MVN_SEGMENTS]
        names = [f"{segment} {part}" for segment in spaced for part in parts]
        return [["Frame", *names]] + [[n, *row] for n, row in enumerate(values.tolist())]

    positions, orientations = mvn_arrays(walk)
    return {
        "General Information": [["Suit Configuration", configuration], ["Frame Rate", 60]],
        "Segment Orientation - Quat": sheet(orientations, ("q0", "q1", "q2", "q3")),
        "Segment Position": sheet(positions, "xyz"),
    }
