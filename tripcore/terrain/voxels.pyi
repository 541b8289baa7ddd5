from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tripcore.terrain.intrinsics import Intrinsics

class VoxelBlock:
    def voxelise(
        self,
        depth: ArrayLike,
        camera: Intrinsics,
        camera_to_world: ArrayLike,
        corner: Sequence[float],
    ) -> NDArray[np.uint32]: ...
