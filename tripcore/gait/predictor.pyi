from tripcore.gait.profile import Profile

class Predictor:
    def profile(self) -> Profile: ...
