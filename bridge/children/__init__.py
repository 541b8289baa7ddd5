"""Work that may block or crash runs in child processes, and the loop waits for none of them."""
