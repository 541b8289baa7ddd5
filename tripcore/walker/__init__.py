"""Who is walking."""
