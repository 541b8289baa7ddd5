"""Compiled only: see treads.pxd."""
