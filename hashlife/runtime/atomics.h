/* How threads signal each other: atomic words, and events. */
#ifndef HASHLIFE_ATOMICS_H
#define HASHLIFE_ATOMICS_H

#include "processor.h"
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
    hl_condition condition;
    char apart[64];
} hl_event;

static inline void hl_notify(hl_event *event) {
    hl_add(&event->count, 1);
    if (!hl_get(&event->is_asleep)) return;
    hl_lock(&event->condition);
    hl_wake(&event->condition);
    hl_unlock(&event->condition);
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
    hl_lock(&event->condition);
    hl_set(&event->is_asleep, 1);
    if (hl_get(&event->count) == count) hl_sleep(&event->condition, seconds);
    hl_set(&event->is_asleep, 0);
    hl_unlock(&event->condition);
}

static inline void hl_init_event(hl_event *event) {
    *event = (hl_event){0, 0, HL_NEW_CONDITION, {0}};
}

#endif
