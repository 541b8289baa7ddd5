"""Used from Cython only: see wearer.pxd."""
