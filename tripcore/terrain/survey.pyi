"""Compiled only: see survey.pxd."""
