"""Has no Python interface: see heading.pxd."""
