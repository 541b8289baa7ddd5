"""Compiled only: see legs.pxd."""
