from tripcore import Controller

class Understudy:
    def __init__(self, controller: Controller) -> None: ...
