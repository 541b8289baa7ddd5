"""Compiled only: see footholds.pxd."""
