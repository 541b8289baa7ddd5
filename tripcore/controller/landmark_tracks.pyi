"""Has no Python interface: see landmark_tracks.pxd."""
