"""Has no Python interface: see course.pxd."""
