"""Used from Cython only: see prediction.pxd."""
