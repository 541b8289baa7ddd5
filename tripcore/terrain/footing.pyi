"""Compiled only: see footing.pxd."""
