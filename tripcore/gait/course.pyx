"""Fits the line by an alpha-beta filter whose gains are those of least squares."""

cdef double MEMORY = 20         # landings
cdef double LEAVING = 0.2       # m off the line at which the memory halves


cdef void keep_course(Course* course, double time, const double[2][3] ankles) noexcept nogil:
    cdef double elapsed = max(time - course.time, 0.2), off = 0, count, middle
    cdef double miss[2]
    cdef int axis
    for axis in range(2):
        middle = (ankles[0][axis] + ankles[1][axis]) / 2
        if course.landings == 0:
            course.place[axis], course.velocity[axis] = middle, 0
        course.place[axis] += course.velocity[axis] * elapsed
        miss[axis] = middle - course.place[axis]
        off += (miss[axis] / LEAVING) ** 2
    count = min(course.landings + 1, MEMORY)
    if count > 2:
        count = 2 + (count - 2) / (1 + off * off * off)
    for axis in range(2):
        course.stray[axis] = miss[axis] * (count - 1) * (count - 2) / (count * (count + 1))
        course.place[axis] += miss[axis] - course.stray[axis]
        course.velocity[axis] += miss[axis] * 6 / (count * (count + 1) * elapsed)
    course.landings, course.time = count, time
