"""Open Sound Control: feet in, and verdicts out for feedback rigs."""
