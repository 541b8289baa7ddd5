"""Compiled helpers only: see arguments.pxd."""
