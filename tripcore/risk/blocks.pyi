"""Only for Cython: see blocks.pxd."""
