"""Where the wearer and the camera were when a frame was taken."""
