/* Echoes datagrams on the socket that is its standard input, as promptly as the machine allows. */
#define _GNU_SOURCE
#include <netinet/in.h>
#include <sched.h>

int main(void) {
    static char datagram[65536];
    cpu_set_t cores;
    sched_getaffinity(0, sizeof cores, &cores);
    for (int core = 0; CPU_COUNT(&cores) > 1; core++) CPU_CLR(core, &cores);
    sched_setaffinity(0, sizeof cores, &cores);
    sched_setscheduler(0, SCHED_FIFO, &(struct sched_param){80});
    for (;;) {
        struct sockaddr_in sender;
        socklen_t size = sizeof sender;
        ssize_t length = recvfrom(0, datagram, sizeof datagram, 0, &sender, &size);
        if (length < 0) return 1;
        sendto(0, datagram, length, 0, &sender, size);
    }
}
