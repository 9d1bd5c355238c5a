/* What threads need of the processor and the operating system: atomic words, events and threads. */
#ifndef HASHLIFE_ATOMICS_H
#define HASHLIFE_ATOMICS_H

#include <setjmp.h>
#include <signal.h>

#include "system.h"

/* These four are sequentially consistent. */
#define hl_get(word) __atomic_load_n(word, __ATOMIC_SEQ_CST)
#define hl_set(word, value) __atomic_store_n(word, value, __ATOMIC_SEQ_CST)
#define hl_add(word, value) __atomic_fetch_add(word, value, __ATOMIC_SEQ_CST)
#define hl_compare_and_swap(word, from, to) __sync_bool_compare_and_swap(word, from, to)

/* An event count: one thread waits on it, and any may notify it. The waiter reads `count`, then checks
   whatever it is waiting for, and then waits for `count` to change. So it misses no notification. */
typedef struct {
    size_t count, is_asleep;
    pthread_mutex_t mutex;
    pthread_cond_t woken;
    char apart[64];
} hl_event;

static inline void hl_notify(hl_event *event) {
    hl_add(&event->count, 1);
    if (!hl_get(&event->is_asleep)) return;
    pthread_mutex_lock(&event->mutex);
    pthread_cond_signal(&event->woken);
    pthread_mutex_unlock(&event->mutex);
}

/* It may return early. It spins first, for about as long as falling asleep and waking would take. */
static inline void hl_wait(hl_event *event, size_t count, double seconds) {
    for (double end = hl_seconds() + 1e-4; hl_seconds() < end;) {
        for (int i = 0; i < 8; i++) {
            if (hl_get(&event->count) != count) return;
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
    pthread_mutex_lock(&event->mutex);
    hl_set(&event->is_asleep, 1);
    if (hl_get(&event->count) == count) pthread_cond_timedwait(&event->woken, &event->mutex, &until);
    hl_set(&event->is_asleep, 0);
    pthread_mutex_unlock(&event->mutex);
}

static inline void hl_init_event(hl_event *event) {
    *event = (hl_event){0, 0, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, {0}};
}

/* A thread that never runs Python, and hears no signals. */
typedef struct {
    pthread_t id;
    void (*job)(void *);
    void *argument;
    jmp_buf exit;
} hl_thread;

static void *hl_thread_main(void *argument) {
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
    int is_started = !pthread_create(&thread->id, &attributes, hl_thread_main, thread);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    return is_started;
}

/* End this thread from any depth. Raising an exception would need Python. */
#define hl_quit(thread) _longjmp((thread)->exit, 1)
#define hl_join_thread(thread) pthread_join((thread)->id, NULL)

#endif
