"""Has no Python interface: see landmarks.pxd."""
