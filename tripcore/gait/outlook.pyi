"""Has no Python interface: see outlook.pxd."""
