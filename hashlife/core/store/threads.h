/* What threads need of the processor and the operating system: atomic words, bells, and a start. */
#ifndef HASHLIFE_THREADS_H
#define HASHLIFE_THREADS_H

#include <setjmp.h>
#include <signal.h>

#include "system.h"

/* These four are in one order that all threads agree on. */
#define hl_get(word) __atomic_load_n(word, __ATOMIC_SEQ_CST)
#define hl_set(word, value) __atomic_store_n(word, value, __ATOMIC_SEQ_CST)
#define hl_add(word, value) __atomic_fetch_add(word, value, __ATOMIC_SEQ_CST)
#define hl_change(word, from, to) __sync_bool_compare_and_swap(word, from, to)

/* One thread waits at a bell, and any may ring it. The waiter reads `rings`, then looks at whatever
   it is waiting for, and then waits for `rings` to change. So it misses nothing. */
typedef struct {
    size_t rings, is_asleep;
    pthread_mutex_t mutex;
    pthread_cond_t woken;
    char apart[64];
} hl_bell;

static inline void hl_ring(hl_bell *bell) {
    hl_add(&bell->rings, 1);
    if (!hl_get(&bell->is_asleep)) return;
    pthread_mutex_lock(&bell->mutex);
    pthread_cond_signal(&bell->woken);
    pthread_mutex_unlock(&bell->mutex);
}

/* It may return early. It spins first, for about as long as falling asleep and waking would take. */
static inline void hl_wait(hl_bell *bell, size_t rings, double seconds) {
    for (double end = hl_seconds() + 1e-4; hl_seconds() < end;) {
        for (int i = 0; i < 8; i++) {
            if (hl_get(&bell->rings) != rings) return;
#if defined(__SSE2__)
            _mm_pause();
#elif defined(__aarch64__)
            __asm__ volatile("yield");
#endif
        }
    }
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    int64_t nanoseconds = until.tv_nsec + (int64_t)(seconds * 1e9);
    until.tv_sec += nanoseconds / 1000000000, until.tv_nsec = nanoseconds % 1000000000;
    pthread_mutex_lock(&bell->mutex);
    hl_set(&bell->is_asleep, 1);
    if (hl_get(&bell->rings) == rings) pthread_cond_timedwait(&bell->woken, &bell->mutex, &until);
    hl_set(&bell->is_asleep, 0);
    pthread_mutex_unlock(&bell->mutex);
}

static inline void hl_hang_bell(hl_bell *bell) {
    *bell = (hl_bell){0, 0, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, {0}};
}

/* A thread that never runs Python, and hears no signals. */
typedef struct {
    pthread_t id;
    void (*job)(void *);
    void *argument;
    jmp_buf exit;
} hl_thread;

static void *hl_live(void *argument) {
    hl_thread *thread = argument;
    if (!_setjmp(thread->exit)) thread->job(thread->argument);
    return NULL;
}

/* Returns 0 if the system refuses. */
static inline int hl_start(hl_thread *thread, void (*job)(void *), void *argument) {
    pthread_attr_t attributes;
    sigset_t all, before;
    thread->job = job, thread->argument = argument;
    if (pthread_attr_init(&attributes)) return 0;
    pthread_attr_setstacksize(&attributes, 2 << 20);
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    int is_started = !pthread_create(&thread->id, &attributes, hl_live, thread);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    return is_started;
}

/* End this thread from any depth. Raising an exception would need Python. */
#define hl_quit(thread) _longjmp((thread)->exit, 1)
#define hl_await_end(thread) pthread_join((thread)->id, NULL)

#endif
