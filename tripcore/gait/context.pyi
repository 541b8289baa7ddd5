"""Has no Python interface: see context.pxd."""
