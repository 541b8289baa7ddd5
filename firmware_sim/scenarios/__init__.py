"""Real gait in simulated scenes: what the controller warns of, scored against the truth."""
