"""Has no Python interface: see network.pxd."""
