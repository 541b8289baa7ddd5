"""The `tripcore` command, the live view and reports."""
