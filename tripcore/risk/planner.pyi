from tripcore.risk.course import Course
from tripcore.risk.settings import AdviceLimits

class Planner:
    def __init__(self, course: Course, limits: AdviceLimits) -> None: ...
