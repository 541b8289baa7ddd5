class Slots:
    deadline: float
    missed: int
    def __call__(self, now: float, sample_arrived: bool) -> bool: ...
