"""What is on the floor."""
