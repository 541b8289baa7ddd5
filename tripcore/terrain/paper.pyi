"""Compiled only: see paper.pxd."""
