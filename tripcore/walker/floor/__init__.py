"""From the stripes of an EMFi floor to steps, places and tracks."""
