"""Has no Python interface: see free_length.pxd."""
