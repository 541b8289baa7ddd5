"""The guided procedure of `tripcore calibrate`."""
