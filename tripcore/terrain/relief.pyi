"""Compiled only: see relief.pxd."""
