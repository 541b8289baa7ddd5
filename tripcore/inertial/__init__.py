"""Two foot-worn inertial sensors in, two ankles out, sample by sample."""

from tripcore.inertial.tracker import FootTracker

__all__ = ["FootTracker"]
