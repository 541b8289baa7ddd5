"""Labs' own files, read into one Walk.

A module of `formats` parses the file and `markers` picks the body's points from its names.
`assemble` then finds the time (`clock`) and the unit and axes (`geometry`), and bridges gaps.
"""

from bridge.labfiles.reader import read_file, read_walk

__all__ = ["read_file", "read_walk"]
