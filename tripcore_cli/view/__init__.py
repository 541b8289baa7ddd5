"""The live view in a browser. It only reads: nothing in it can change the controller."""
