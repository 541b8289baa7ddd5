"""Has no Python interface: see wearer.pxd."""
