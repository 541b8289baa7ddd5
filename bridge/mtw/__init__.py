"""Xsens MTw sensors on the feet, without MVN: live through the vendor's library, or from files."""
