"""Compiled only: see pattern.pxd."""
