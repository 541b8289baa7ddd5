"""Compiled only: see samples.pxd."""
