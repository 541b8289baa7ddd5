"""Has no Python interface: see template.pxd."""
