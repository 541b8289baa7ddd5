"""Has no Python interface: see footstep.pxd."""
