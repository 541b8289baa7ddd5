/* Preloaded, this counts every allocation on the loop's thread, which is the one that calls ppoll.
 * It also gives that thread the test's clock and holds it in ppoll until the test calls `turn`, so
 * that the real loop runs minutes of slots in seconds. */
#define _GNU_SOURCE
#include <poll.h>
#include <semaphore.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

void *__libc_malloc(size_t), *__libc_calloc(size_t, size_t), *__libc_realloc(void *, size_t);
void *__libc_memalign(size_t, size_t);

long allocations, plant_in; /* the loop's send number `plant_in` allocates */
static __thread int in_loop __attribute__((tls_model("initial-exec")));
static sem_t may_turn, has_turned;
static struct timespec test_time;
static int released;

__attribute__((constructor)) static void start(void) {
    sem_init(&may_turn, 0, 0);
    sem_init(&has_turned, 0, 0);
}

void *malloc(size_t size) { allocations += in_loop; return __libc_malloc(size); }
void *calloc(size_t count, size_t size) { allocations += in_loop; return __libc_calloc(count, size); }
void *realloc(void *old, size_t size) { allocations += in_loop; return __libc_realloc(old, size); }
void *memalign(size_t to, size_t size) { allocations += in_loop; return __libc_memalign(to, size); }
void *aligned_alloc(size_t to, size_t size) { return memalign(to, size); }
int posix_memalign(void **out, size_t to, size_t size) { return !(*out = memalign(to, size)); }

void *mmap(void *at, size_t size, int protection, int flags, int file, off_t offset) {
    allocations += in_loop;
    return (void *)syscall(SYS_mmap, at, size, protection, flags, file, offset);
}
void *mmap64(void *, size_t, int, int, int, off_t) __attribute__((alias("mmap")));

ssize_t sendto(int socket, const void *data, size_t size, int flags, __CONST_SOCKADDR_ARG to,
               socklen_t to_size) {
    if (in_loop && --plant_in == 0) {
        void *volatile planted = malloc(1);
        free(planted);
    }
    return syscall(SYS_sendto, socket, data, size, flags, to, to_size);
}

int clock_gettime(clockid_t clock, struct timespec *out) {
    if (!in_loop) return syscall(SYS_clock_gettime, clock, out);
    *out = test_time;
    return 0;
}

int ppoll(struct pollfd *all, nfds_t count, const struct timespec *timeout, const sigset_t *mask) {
    if (in_loop) sem_post(&has_turned);
    if (!released) sem_wait(&may_turn);
    in_loop = !released;
    return 0;
}

void turn(double now) {
    now += 1e-9; /* so that rounding never leaves it short of a deadline */
    test_time = (struct timespec){now, (now - (long)now) * 1e9};
    sem_post(&may_turn);
    sem_wait(&has_turned);
}

void release(void) {
    released = 1;
    sem_post(&may_turn);
}
