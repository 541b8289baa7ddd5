"""Log lines: one line each on standard error, with a priority where the journal reads them."""

import logging
import os

log = logging.getLogger("tripcore")

_PRIORITIES = {logging.INFO: 6, logging.WARNING: 4}  # of syslog; anything worse is 3


class _JournalFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return f"<{_PRIORITIES.get(record.levelno, 3)}>{super().format(record)}"


def start_logging(source: str = "tripcore") -> None:
    formatter = _JournalFormatter if "JOURNAL_STREAM" in os.environ else logging.Formatter
    handler = logging.StreamHandler()
    handler.setFormatter(formatter(f"{source}: %(message)s"))
    log.handlers = [handler]
    log.propagate = False
    log.setLevel(logging.INFO)
