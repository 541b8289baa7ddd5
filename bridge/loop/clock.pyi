class SenderClock:
    pace: int
    last_fault: int
    def __call__(self, stamp: float, arrival: float) -> float: ...
