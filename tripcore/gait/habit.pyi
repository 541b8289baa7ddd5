"""Has no Python interface: see habit.pxd."""
