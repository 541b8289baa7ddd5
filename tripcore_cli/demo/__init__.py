"""`tripcore demo`: the real loop among stand-ins, and what the terminal shows of it."""
