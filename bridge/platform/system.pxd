# The loop's four calls to the operating system. Sockets are opened in Python, and never block.
from cpython.time cimport PyTime_AsSecondsDouble, PyTime_PerfCounterRaw
from libc.stdint cimport uint8_t, uint16_t, uint32_t

cdef extern from *:
    """
    #ifdef _WIN32
    #include <winsock2.h>
    #include <ws2tcpip.h>
    #define ppoll(all, n, t, mask) WSAPoll(all, n, (t)->tv_sec * 1000 + (t)->tv_nsec / 1000000 + 1)
    #else
    #include <netinet/in.h>
    #include <poll.h>
    #endif
    """
    enum: AF_INET, POLLIN
    ctypedef unsigned int socklen_t
    struct timespec:
        long tv_sec, tv_nsec
    struct pollfd:
        size_t fd
        short events
    struct in_addr:
        uint32_t s_addr
    struct sockaddr:
        pass
    struct sockaddr_in:
        uint16_t sin_family, sin_port
        in_addr sin_addr
    int ppoll(pollfd*, int, const timespec*, const void*) noexcept nogil
    Py_ssize_t recvfrom(size_t, char*, size_t, int, sockaddr*, socklen_t*) noexcept nogil
    Py_ssize_t sendto(size_t, const char*, size_t, int, const sockaddr*, socklen_t) noexcept nogil


cdef inline double host_time() noexcept nogil:
    """Seconds. On Linux this is `time.monotonic`; Windows' own is too coarse."""
    return PyTime_AsSecondsDouble(PyTime_PerfCounterRaw())


cdef inline void wait_for_input(pollfd* sockets, int count, double deadline) noexcept nogil:
    """Sleep until a socket has a datagram, or until `deadline` on the host's clock."""
    cdef double seconds = max(deadline - host_time(), 0)
    cdef timespec timeout
    timeout.tv_sec = <long>seconds
    timeout.tv_nsec = <long>((seconds - timeout.tv_sec) * 1e9)
    ppoll(sockets, count, &timeout, NULL)


cdef inline Py_ssize_t receive(size_t socket, uint8_t* out, size_t room,
                               sockaddr_in* sender) noexcept nogil:
    """The next datagram's length, or -1 if none waits."""
    cdef socklen_t size = sizeof(sockaddr_in)
    return recvfrom(socket, <char*>out, room, 0, <sockaddr*>sender, &size)


cdef inline bint transmit(size_t socket, const uint8_t* data, size_t length,
                          const sockaddr_in* target) noexcept nogil:
    return sendto(socket, <const char*>data, length, 0, <const sockaddr*>target,
                  sizeof(sockaddr_in)) >= 0
