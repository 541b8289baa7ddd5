from tripcore.risk.settings import AdviceLimits

class Advisor:
    def __init__(self, limits: AdviceLimits) -> None: ...
