"""One module a command: `xsens_side.command` is `tripcore xsens-side`."""
