"""Wire formats: the native messages and MVN's network stream."""
