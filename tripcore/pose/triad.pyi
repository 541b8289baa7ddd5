from tripcore.walk import Floats

SIDE_TOLERANCE: float

def measure_triads(markers: Floats) -> tuple[Floats, Floats]:
    """From (N, 3, 3) markers, their frames' poses (N, 4, 4) and their triangles' sides (N, 3)."""
