"""Has no Python interface: see demonstrations.pxd."""
