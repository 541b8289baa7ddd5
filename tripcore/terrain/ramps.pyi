"""Compiled only: see ramps.pxd."""
