"""The RealSense camera, live or from a file. It runs in a child process of the loop."""
