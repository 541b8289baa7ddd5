"""The stand-ins as children of a running loop, in real time."""
