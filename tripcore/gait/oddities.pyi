"""Has no Python interface: see oddities.pxd."""
