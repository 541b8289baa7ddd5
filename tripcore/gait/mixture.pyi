"""Has no Python interface: see mixture.pxd."""
