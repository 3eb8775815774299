#include "base/thread.h"

#if (defined(SQLITE_THREADSAFE) && !SQLITE_THREADSAFE) ||                                          \
    (defined(__wasm__) && !defined(_REENTRANT))

Thread *thread_start(Job *job, void (*run)(void *argument), void *argument) {
    (void)job, (void)run, (void)argument;
    return NULL;
}

bool thread_join_soon(Thread *thread) {
    (void)thread;
    return true;
}

#elif defined(_WIN32)

#include <process.h>

/* In the amalgamation, the macros of windows.h would take names such as IN and OUT from us. */
__declspec(dllimport) unsigned long __stdcall WaitForSingleObject(void *, unsigned long);
__declspec(dllimport) int __stdcall CloseHandle(void *);

struct Thread {
    void (*run)(void *argument);
    void *argument;
    void *handle;
};

static unsigned __stdcall thread_main(void *object) {
    const Thread *thread = object;
    thread->run(thread->argument);
    return 0;
}

Thread *thread_start(Job *job, void (*run)(void *argument), void *argument) {
    Thread *thread = mem_alloc(job, 1, sizeof *thread);
    if (!thread) return NULL;
    *thread = (Thread){run, argument, NULL};
    thread->handle = (void *)_beginthreadex(NULL, 0, thread_main, thread, 0, NULL);
    if (thread->handle) return thread;
    mem_free(thread);
    return NULL;
}

bool thread_join_soon(Thread *thread) {
    if (WaitForSingleObject(thread->handle, 1) != 0) return false;
    CloseHandle(thread->handle);
    mem_free(thread);
    return true;
}

#else

#include <pthread.h>
#include <time.h>

struct Thread {
    void (*run)(void *argument);
    void *argument;
    pthread_mutex_t lock;
    pthread_cond_t ending;
    bool ended;
    pthread_t id;
};

static void *thread_main(void *object) {
    Thread *thread = object;
    thread->run(thread->argument);
    pthread_mutex_lock(&thread->lock);
    thread->ended = true;
    pthread_cond_signal(&thread->ending);
    pthread_mutex_unlock(&thread->lock);
    return NULL;
}

Thread *thread_start(Job *job, void (*run)(void *argument), void *argument) {
    Thread *thread = mem_alloc(job, 1, sizeof *thread);
    if (!thread) return NULL;
    *thread = (Thread){run, argument, .lock = PTHREAD_MUTEX_INITIALIZER,
                       .ending = PTHREAD_COND_INITIALIZER};
    if (pthread_create(&thread->id, NULL, thread_main, thread) == 0) return thread;
    mem_free(thread);
    return NULL;
}

bool thread_join_soon(Thread *thread) {
    enum { MILLISECOND = 1000000, SECOND = 1000 * MILLISECOND };
    struct timespec until = {0};
    (void)timespec_get(&until, TIME_UTC);
    until.tv_sec += (until.tv_nsec + MILLISECOND) / SECOND;
    until.tv_nsec = (until.tv_nsec + MILLISECOND) % SECOND;
    pthread_mutex_lock(&thread->lock);
    if (!thread->ended) pthread_cond_timedwait(&thread->ending, &thread->lock, &until);
    bool ended = thread->ended;
    pthread_mutex_unlock(&thread->lock);
    if (!ended) return false;
    pthread_join(thread->id, NULL);
    pthread_cond_destroy(&thread->ending);
    pthread_mutex_destroy(&thread->lock);
    mem_free(thread);
    return true;
}

#endif
