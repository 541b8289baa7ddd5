"""Compiled only: see evidence.pxd."""
