/* All that differs between Linux, macOS and Windows, in C. The Python side is hashlife/system.py.
 *
 * hl_seconds()     reads a clock that never goes back
 * hl_process()     tells a process from its fork
 * hl_stack_left()  gives the bytes of stack that this thread has left, or very many if it cannot tell
 * hl_on_large_stack(job, argument)
 *                  calls the job on this thread, with a larger stack. It returns 0 if it cannot
 * hl_condition     is a condition variable with its mutex
 * hl_thread        is a thread that never runs Python, and hears no signals. hl_start returns 0 if the
 *                  system refuses it. hl_quit ends it from any depth, since raising would need Python
 * hl_touch(word)   makes the system provide a word's page. It changes nothing, even if a thread is writing there
 * hl_resize(block, old_bytes, bytes)
 *                  resizes a block that is aligned to a cache line, and never holds a large one twice.
 *                  Sizes are multiples of 4096, and 0 stands for no block. New bytes are zero. If the
 *                  system refuses, it returns NULL and the old block stands
 */
#ifndef HASHLIFE_SYSTEM_H
#define HASHLIFE_SYSTEM_H

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { HL_THREAD_STACK_BYTES = 2 << 20 };

__attribute__((no_sanitize("thread"))) static inline void hl_touch(void *word) {
    __sync_val_compare_and_swap((volatile uint32_t *)word, 0, 0);
}

#ifdef _WIN32

#define WIN32_LEAN_AND_MEAN
#define NOGDI
#include <process.h>
#include <windows.h>

static inline double hl_seconds(void) {
    LARGE_INTEGER ticks, frequency;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&frequency);
    return (double)ticks.QuadPart / frequency.QuadPart;
}

#define hl_process() GetCurrentProcessId()

static inline size_t hl_stack_left(void) {
    ULONG_PTR bottom, top;
    GetCurrentThreadStackLimits(&bottom, &top);
    return (uintptr_t)__builtin_frame_address(0) - bottom;
}

/* A Windows program's stack is small, and its user cannot change it. So this borrows a fiber's. */
typedef struct {
    void (*job)(void *);
    void *argument, *caller;
} hl_fiber_call;

static void CALLBACK hl_fiber_main(void *argument) {
    hl_fiber_call *call = argument;
    call->job(call->argument);
    SwitchToFiber(call->caller);
}

static inline int hl_on_large_stack(void (*job)(void *), void *argument) {
    hl_fiber_call call = {job, argument, ConvertThreadToFiber(NULL)};
    if (!call.caller) return 0;
    void *fiber = CreateFiberEx(0, 16 << 20, FIBER_FLAG_FLOAT_SWITCH, hl_fiber_main, &call);
    if (fiber) SwitchToFiber(fiber), DeleteFiber(fiber);
    ConvertFiberToThread();
    return fiber != NULL;
}

typedef struct {
    SRWLOCK mutex;
    CONDITION_VARIABLE variable;
} hl_condition;

#define HL_NEW_CONDITION {SRWLOCK_INIT, CONDITION_VARIABLE_INIT}
#define hl_lock(condition) AcquireSRWLockExclusive(&(condition)->mutex)
#define hl_unlock(condition) ReleaseSRWLockExclusive(&(condition)->mutex)
#define hl_wake(condition) WakeConditionVariable(&(condition)->variable)

static inline void hl_sleep(hl_condition *condition, double seconds) {
    SleepConditionVariableSRW(&condition->variable, &condition->mutex, seconds * 1000, 0);
}

typedef struct {
    HANDLE handle;
    void (*job)(void *);
    void *argument;
} hl_thread;

static unsigned __stdcall hl_thread_main(void *argument) {
    hl_thread *thread = argument;
    thread->job(thread->argument);
    return 0;
}

static inline int hl_start(hl_thread *thread, void (*job)(void *), void *argument) {
    thread->job = job, thread->argument = argument;
    thread->handle = (HANDLE)_beginthreadex(NULL, HL_THREAD_STACK_BYTES, hl_thread_main, thread,
                                            STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    return thread->handle != NULL;
}

#define hl_quit(thread) _endthreadex(0)

static inline void hl_join_thread(hl_thread *thread) {
    WaitForSingleObject(thread->handle, INFINITE);
    CloseHandle(thread->handle);
}

static inline size_t hl_physical_bytes(void) {
    MEMORYSTATUSEX status = {sizeof status};
    return GlobalMemoryStatusEx(&status) ? status.ullTotalPhys : 0;
}

#define hl_reserve(bytes) VirtualAlloc(NULL, bytes, MEM_RESERVE, PAGE_NOACCESS)
#define hl_commit(start, bytes) (VirtualAlloc(start, bytes, MEM_COMMIT, PAGE_READWRITE) != NULL)
#define hl_decommit(start, bytes) VirtualFree(start, bytes, MEM_DECOMMIT)
#define hl_unreserve(start, bytes) VirtualFree(start, 0, MEM_RELEASE)

#else /* Linux and macOS */

#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

static inline double hl_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec + now.tv_nsec * 1e-9;
}

#define hl_process() getpid()
#define hl_on_large_stack(job, argument) 0

static inline size_t hl_stack_left(void) {
    char *bottom = NULL;
#if defined(__APPLE__)
    bottom = (char *)pthread_get_stackaddr_np(pthread_self()) - pthread_get_stacksize_np(pthread_self());
#elif defined(__GLIBC__)
    pthread_attr_t attributes;
    size_t size;
    if (!pthread_getattr_np(pthread_self(), &attributes)) {
        pthread_attr_getstack(&attributes, (void **)&bottom, &size);
        pthread_attr_destroy(&attributes);
    }
#endif
    return (uintptr_t)__builtin_frame_address(0) - (uintptr_t)bottom;
}

typedef struct {
    pthread_mutex_t mutex;
    pthread_cond_t variable;
} hl_condition;

#define HL_NEW_CONDITION {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER}
#define hl_lock(condition) pthread_mutex_lock(&(condition)->mutex)
#define hl_unlock(condition) pthread_mutex_unlock(&(condition)->mutex)
#define hl_wake(condition) pthread_cond_signal(&(condition)->variable)

static inline void hl_sleep(hl_condition *condition, double seconds) {
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    int64_t nanoseconds = until.tv_nsec + (int64_t)(seconds * 1e9);
    until.tv_sec += nanoseconds / 1000000000, until.tv_nsec = nanoseconds % 1000000000;
    pthread_cond_timedwait(&condition->variable, &condition->mutex, &until);
}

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

static inline int hl_start(hl_thread *thread, void (*job)(void *), void *argument) {
    pthread_attr_t attributes;
    sigset_t all, before;
    thread->job = job, thread->argument = argument;
    if (pthread_attr_init(&attributes)) return 0;
    pthread_attr_setstacksize(&attributes, HL_THREAD_STACK_BYTES);
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    int is_started = !pthread_create(&thread->id, &attributes, hl_thread_main, thread);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    return is_started;
}

#define hl_quit(thread) _longjmp((thread)->exit, 1)
#define hl_join_thread(thread) pthread_join((thread)->id, NULL)

#define hl_physical_bytes() ((size_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE))

static inline void *hl_map_nothing(void *start, size_t bytes, int flags) {
    void *mapped = mmap(start, bytes, PROT_NONE, flags | MAP_PRIVATE | MAP_ANON, -1, 0);
    return mapped == MAP_FAILED ? NULL : mapped;
}

#define hl_reserve(bytes) hl_map_nothing(NULL, bytes, 0)
#define hl_commit(start, bytes) (!mprotect(start, bytes, PROT_READ | PROT_WRITE))
#define hl_decommit(start, bytes) hl_map_nothing(start, bytes, MAP_FIXED)
#define hl_unreserve(start, bytes) munmap(start, bytes)

#endif

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__) /* They follow only the heap. */

static inline void *hl_resize(void *block, size_t old_bytes, size_t bytes) {
    void *moved = NULL;
    if (bytes) {
        if (posix_memalign(&moved, 64, bytes)) return NULL;
        memset(moved, 0, bytes);
        if (block) memcpy(moved, block, bytes < old_bytes ? bytes : old_bytes);
    }
    free(block);
    return moved;
}

#elif defined(__linux__) && !defined(HL_RESERVE_ADDRESSES) /* That tries macOS's way on Linux. */

/* Pages are moved, not copied, so a growing block is never held twice. Large blocks start on a
   huge page, since random reads otherwise spend much of their time on address translation. */
static inline void *hl_resize(void *block, size_t old_bytes, size_t bytes) {
    const size_t huge = 2 << 20;
    const int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
    void *moved;
    if (bytes == 0) {
        if (block) munmap(block, old_bytes);
        return NULL;
    }
    if (!block) {
        moved = mmap(NULL, bytes, PROT_READ | PROT_WRITE, flags, -1, 0);
    } else if (bytes <= old_bytes || bytes < huge) {
        moved = mremap(block, old_bytes, bytes, MREMAP_MAYMOVE);
    } else {
        char *room = mmap(NULL, bytes + huge, PROT_NONE, flags, -1, 0);
        if (room == MAP_FAILED) return NULL;
        size_t lead = -(uintptr_t)room % huge;
        if (lead) munmap(room, lead);
        munmap(room + lead + bytes, huge - lead);
        moved = mremap(block, old_bytes, bytes, MREMAP_MAYMOVE | MREMAP_FIXED, room + lead);
        if (moved == MAP_FAILED) munmap(room + lead, bytes);
    }
    if (moved == MAP_FAILED) return NULL;
    if (bytes >= huge) madvise(moved, bytes, MADV_HUGEPAGE);
    return moved;
}

#else

/* These systems cannot move pages. So a block reserves more addresses than the machine has memory,
   and commits pages as it grows. A small block reserves few, and is copied once when it outgrows
   them. The page before a block holds the size of its reservation. */
static inline void *hl_resize(void *block, size_t old_bytes, size_t bytes) {
    const size_t page = 64 << 10, little = 1 << 20; /* No system has larger pages. */
    const size_t had = (old_bytes + page - 1) & -page, needed = (bytes + page - 1) & -page;
    char *const old = block;
    const size_t old_room = old ? *(size_t *)(old - page) : 0;
    if (bytes && needed <= old_room) {
        if (needed > had && !hl_commit(old + had, needed - had)) return NULL;
        if (needed < had) hl_decommit(old + needed, had - needed);
        if (bytes < old_bytes) memset(old + bytes, 0, needed - bytes);
        return old;
    }
    char *moved = NULL;
    if (bytes) {
        size_t room = needed <= little ? little : needed + (2 * hl_physical_bytes() & -page);
        while (!(moved = hl_reserve(page + room))) {
            if (room == needed) return NULL;
            room = needed + ((room - needed) / 2 & -page);
        }
        if (!hl_commit(moved, page + needed)) {
            hl_unreserve(moved, page + room);
            return NULL;
        }
        *(size_t *)moved = room;
        moved += page;
        if (old) memcpy(moved, old, old_bytes);
    }
    if (old) hl_unreserve(old - page, page + old_room);
    return moved;
}

#endif
#endif
