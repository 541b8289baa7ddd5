"""Only for Cython: see strip.pxd."""
