"""Where each foot is going."""
