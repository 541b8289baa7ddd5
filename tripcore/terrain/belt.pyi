"""Compiled only: see belt.pxd."""
