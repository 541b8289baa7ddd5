"""Compiled only: see hidden.pxd."""
