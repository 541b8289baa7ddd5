"""MCAP recordings of everything that went into the core and came out of it."""
