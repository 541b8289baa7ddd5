import numpy as np
from numpy.typing import NDArray

from tripcore.walk import Floats
from tripcore.walker.floor.layout import Layout

class StripeFilter:
    def __init__(self, layout: Layout) -> None: ...
    @property
    def dead(self) -> NDArray[np.bool_]: ...
    def feed(self, signal: Floats) -> tuple[Floats, Floats, NDArray[np.uint8]]: ...
