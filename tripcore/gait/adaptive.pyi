from collections.abc import Sequence

from tripcore.gait.predictor import Predictor
from tripcore.gait.profile import Profile

class AdaptivePredictor(Predictor):
    def __init__(self, profiles: Sequence[Profile]) -> None: ...
