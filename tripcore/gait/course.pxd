# The straight line, at an even speed, that the wearer has been keeping to.
#
# People steer back to it, whether they walk towards something or stay on a belt. It is fitted to
# the point between the ankles at each landing, and a turn or a change of speed starts it anew.

cdef struct Course:             # ground frame
    double landings             # that the line stands for; 0: there is none
    double time                 # of the last
    double place[2]             # on the line, then
    double velocity[2]
    double stray[2]             # from there to where the wearer really was

cdef void keep_course(Course* course, double time, const double[2][3] ankles) noexcept nogil
