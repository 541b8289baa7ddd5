"""Walks for the simulator: generated ones, and recorded ones made whole."""

from firmware_sim.walks.frames import in_ground_frame, resampled
from firmware_sim.walks.full_body import with_full_body
from firmware_sim.walks.generated import generated_walk

__all__ = ["generated_walk", "in_ground_frame", "resampled", "with_full_body"]
