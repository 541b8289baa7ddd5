# Which of MVN's characters is the wearer. Ids may change in mid-stream, so bodies are followed by
# where they stand; and someone seen beside the wearer never takes over just by being the one left.
from tripcore.body cimport Body

cdef enum:
    CHARACTERS = 256

cdef struct Stance:
    double time                 # s, of the pose
    double points[3][3]         # left ankle, right ankle, pelvis

cdef struct Character:
    bint seen, bystander
    Stance stance               # the newest

cdef struct Cast:               # all zero at the start, unless the user chose
    bint chosen                 # `wearer` is the user's choice, and never changes
    int wearer                  # the id
    int poses                   # of the wearer so far, up to SETTLING
    int absent                  # poses of others since the wearer's last
    Stance stance               # the wearer's newest
    Character characters[CHARACTERS]


# Returns DECODED for the wearer's pose, IGNORED for another's, MVN_WEARER_LOST if only others come.
cdef int recognise(Cast* cast, int number, const Body* body) noexcept nogil
