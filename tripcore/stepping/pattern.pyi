"""Has no Python interface: see pattern.pxd."""
