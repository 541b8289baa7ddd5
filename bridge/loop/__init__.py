"""The 60 Hz loop. A sample's way: inlet -> loop -> the core -> verdict_loop -> outlet."""
