# What became of a datagram. outcomes.py has the same values, and each fault's cure.

cdef enum:
    DECODED = 0                 # the event is filled in
    INCOMPLETE = 1              # a part of something larger
    IGNORED = 2                 # sound, but repeated, overtaken or of no use
    # Faults: count them, and tell the user once.
    FIRST_FAULT = 3
    SENT_TEXT = 3
    SENT_SINGLES = 4
    SENT_OSC = 5
    SENT_VERDICT = 6
    UNKNOWN_KIND = 7
    WRONG_LENGTH = 8
    WRONG_VERSION = 9
    NOT_FINITE = 10
    OUT_OF_RANGE = 11
    BAD_ROTATION = 12
    MVN_TRUNCATED = 13
    MVN_NO_POSE = 14
    MVN_WEARER_LOST = 15
    IMPOSSIBLE_STEP = 16
    OUTCOME_COUNT = 17
