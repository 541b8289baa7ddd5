"""Has no Python interface: see learner.pxd."""
