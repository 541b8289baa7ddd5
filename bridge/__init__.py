"""The outside world: wire formats, sockets, devices, lab files, recordings and the loop."""
