"""Verdicts as named columns, and those as CSV. Metres and seconds, in the feed's frame."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tripcore.terrain.ahead import GroundAhead
from tripcore_cli.drawing import SIDES

Columns = dict[str, NDArray[Any]]
ROWS_AT_A_TIME = 10_000


def prediction_columns(t: NDArray[np.float64], verdicts: NDArray[Any]) -> Columns:
    """From rows of layout.VERDICT. Events are times on the clock of `t`; NaN is no value."""
    columns: Columns = {"t": t}
    for index, side in enumerate(SIDES):
        foot = verdicts["feet"][:, index]
        values = {
            "swinging": foot["swinging"],
            **{f"landing_{axis}": foot["landing"][:, i] for i, axis in enumerate("xyz")},
            **{
                f"landing_cov_{'xyz'[i]}{'xyz'[j]}": foot["landing_cov"][:, i, j]
                for i, j in ((0, 0), (0, 1), (1, 1), (2, 2))
            },
            **{
                f"{event}_time": verdicts["sample_time"] + foot[f"{event}_in"]
                for event in ("toe_off", "landing", "heel_strike")
            },
            "toe_clearance": np.where(foot["toe_clearance"] == 0, np.nan, foot["toe_clearance"]),
        }
        for name, value in values.items():
            columns[f"{side}_{name}"] = np.where(foot["predicted"], value, np.nan)
    columns["belt_velocity_x"], columns["belt_velocity_y"] = verdicts["belt_velocity"].T
    columns["reasons"] = verdicts["assessment"]["reasons"]
    return columns


def warning_columns(verdicts: NDArray[Any]) -> Columns:
    """What needs a camera: level, risk, hazard, advice and the ground ahead."""
    assessment = verdicts["assessment"]
    hazard = assessment["hazard"]
    columns: Columns = {"level": assessment["level"]}
    values = {name: hazard[name] for name in ("foot", "probability", "contact_in", "height")}
    values["x"], values["y"] = hazard["position"].T
    for name, value in values.items():
        columns[f"hazard_{name}"] = np.where(hazard["probability"] > 0, value, np.nan)
    for index, side in enumerate(SIDES):
        columns[f"{side}_risk"] = assessment["risk"][:, index]
        columns[f"{side}_free_length"] = verdicts["feet"]["free_length"][:, index]
        for name in ("length", "width", "clearance"):
            columns[f"{side}_advice_{name}"] = assessment["advice"][name][:, index]
    columns |= {"stop": assessment["stop"], "plan": verdicts["plan"]}
    return columns | {f"ground_{name}": verdicts["ground"][name] for name in GroundAhead._fields}


def csv_parts(columns: Mapping[str, NDArray[Any]]) -> Iterator[bytes]:
    """The header, then the rows in blocks. No value is an empty cell."""
    import orjson

    yield ",".join(columns).encode() + b"\n"
    scales = np.array([1e9 if "_cov_" in name else 1e6 for name in columns])
    for first in range(0, len(next(iter(columns.values()))), ROWS_AT_A_TIME):
        block = np.column_stack([c[first : first + ROWS_AT_A_TIME] for c in columns.values()])
        # A JSON array of rows is nearly CSV, and orjson prints numbers ten times as fast as NumPy.
        text = orjson.dumps(
            np.rint(block * scales) / scales + 0.0, option=orjson.OPT_SERIALIZE_NUMPY
        )
        text = text[2:-1].replace(b"null", b"").replace(b".0,", b",").replace(b".0]", b"]")
        yield text.replace(b"],[", b"\n")[:-1] + b"\n"
