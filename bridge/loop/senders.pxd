# Notices two programs that send feet at once. Either may be the wearer, so neither is believed.
#
# They show as two ports that take turns with stamps of their own or, from any port, as a clock that
# goes back again and again. A sender that starts again does each only once.

cdef struct Senders:            # all zero at the start
    int ports[2]                # the newest first
    double stamps[2]            # s, of each one's last sample
    double went_back_at, clashed_at     # s, the host's clock
    bint went_back, clashed


cdef inline void note_sender(Senders* senders, int port, double stamp, double now) noexcept nogil:
    cdef bint clash = False
    if senders.ports[0] and stamp < senders.stamps[0] - 0.25:  # further than a network reorders
        clash = senders.went_back and now - senders.went_back_at < 2
        senders.went_back, senders.went_back_at = True, now
    if port != senders.ports[0]:
        # Two blocks of one model send the same stamps.
        clash |= (port == senders.ports[1] and stamp != senders.stamps[0]
                  and senders.stamps[0] != senders.stamps[1])
        senders.ports[1], senders.stamps[1] = senders.ports[0], senders.stamps[0]
    senders.ports[0], senders.stamps[0] = port, stamp
    if clash:
        senders.clashed, senders.clashed_at = True, now
