"""Whether a foot will meet something, and how to avoid it."""
