"""Stand-ins for the hardware, and the ground truth that results are scored against."""
