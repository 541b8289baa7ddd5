"""Footsteps from outside: force files, the live floor, and its adapter to the loop."""
