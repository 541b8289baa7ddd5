"""Markers from an NDI optical system, through the RTC3D server of First Principles."""
