"""Compiled only: see plane.pxd."""
