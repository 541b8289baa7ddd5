"""Has no Python interface: see shapes.pxd."""
