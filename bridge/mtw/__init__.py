"""Xsens MTw sensors on the feet, without MVN: live through a relay, or from files."""
