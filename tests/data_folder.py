"""Where tests, benchmarks and studies look for the third-party recordings."""

import os
from pathlib import Path

DATA = Path(os.environ.get("TRIPCORE_DATA", Path(__file__).parents[2] / "shared" / "data"))
