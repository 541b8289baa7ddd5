"""Used from Cython only: see mvn.pxd."""
