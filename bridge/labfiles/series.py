"""The old home of tripcore.series, until its last importers have moved."""

from tripcore.series import POINTS, ROTATIONS, arrays_of, filled, interpolated, runs

__all__ = ["POINTS", "ROTATIONS", "arrays_of", "filled", "interpolated", "runs"]
