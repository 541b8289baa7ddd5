"""Used from Cython only: see native.pxd."""
