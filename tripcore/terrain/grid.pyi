"""Compiled only: see grid.pxd."""
