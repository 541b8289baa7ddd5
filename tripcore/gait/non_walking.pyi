"""Has no Python interface: see non_walking.pxd."""
