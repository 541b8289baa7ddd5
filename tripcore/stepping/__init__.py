"""Steps that the wearer starts one at a time: from standing, in an exoskeleton, or as planned."""
