"""Has no Python interface: see regression.pxd."""
