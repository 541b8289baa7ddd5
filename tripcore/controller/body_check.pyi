"""Has no Python interface: see body_check.pxd."""
