"""The tick: feet and depth in, a verdict out."""
