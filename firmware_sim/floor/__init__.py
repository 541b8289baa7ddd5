"""A simulated EMFi floor, and people to walk on it."""
