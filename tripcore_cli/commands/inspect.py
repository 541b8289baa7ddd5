"""`tripcore inspect`."""

from tripcore_cli.output import JsonFlag, print_json, print_table
from tripcore_cli.walk_options import MappingOption, WalkFile, load_reading


def command(walk: WalkFile, mapping: MappingOption = None, as_json: JsonFlag = False) -> None:
    """Show how a walk's file is read: its markers, units, axes, rate, gaps and faults."""
    import numpy as np

    from bridge.labfiles.motion import belt_velocity
    from tripcore.series import POINTS, arrays_of, seen

    reading = load_reading(walk, mapping)
    t = reading.walk.t
    facts = {
        "format": reading.kind,
        "samples": len(t),
        "seconds": round(float(t[-1] - t[0]), 3),
        "rate_hz": round(1 / float(np.median(np.diff(t))), 2),
        "clock": reading.clock,
        "units": reading.units,
        "up": reading.up,
        "forward": reading.forward,
        "belt_speed": round(float(np.median(np.hypot(*belt_velocity(reading.walk).T))), 2),
        "belt_source": "the planted foot" if reading.walk.belt_velocity is None else "the file",
    }
    points = {
        name: {
            "markers": reading.markers[name],
            "missing_percent": round(100 * float(np.mean(~seen(at))), 1),
            "bridged_percent": round(100 * reading.bridged[name], 1),
            "mean_m": np.round(at[seen(at)].mean(axis=0), 3).tolist() if seen(at).any() else None,
        }
        for name, at in arrays_of(reading.walk, POINTS).items()
    }
    if as_json:
        print_json({**facts, "points": points, "faults": [f.as_json() for f in reading.faults]})
        return
    print_table(walk.name, ["", "read as"], ([k.replace("_", " "), v] for k, v in facts.items()))
    rows = ([name, *point.values()] for name, point in points.items())
    print_table("Points", ["point", "from", "missing, %", "bridged, %", "mean x, y, z, m"], rows)
