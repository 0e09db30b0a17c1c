// A small pool of threads, for games with no job system of their own.
//
// A run is a count of tasks, which the threads and the caller take one at a time under a single lock. There is one task
// for each worker, and each goes through many instances, so the lock is seldom contended.
#include "sinew/tasks.h"

#include "core/error.h"
#include "core/memory.h"
#include "sinew/limits.h"

// WebAssembly has threads only when it is built for them. Otherwise a pool is only its caller, with nothing to lock.
#if defined(__wasm__) && !defined(__EMSCRIPTEN_PTHREADS__)
#define NO_THREADS
typedef int thread, mutex, condition;
#define lock(m) ((void)(m))
#define unlock(m) ((void)(m))
#define wait_for(c, m) ((void)(c))
#define wake_all(c) ((void)(c))
#elif defined(_WIN32)
#define WIN32_LEAN_AND_MEAN
#include <windows.h>
typedef HANDLE thread;
typedef SRWLOCK mutex;
typedef CONDITION_VARIABLE condition;
#define lock AcquireSRWLockExclusive
#define unlock ReleaseSRWLockExclusive
#define wait_for(c, m) SleepConditionVariableSRW(c, m, INFINITE, 0)
#define wake_all WakeAllConditionVariable
#else
#include <pthread.h>
typedef pthread_t thread;
typedef pthread_mutex_t mutex;
typedef pthread_cond_t condition;
#define lock pthread_mutex_lock
#define unlock pthread_mutex_unlock
#define wait_for pthread_cond_wait
#define wake_all pthread_cond_broadcast
#endif

struct snw_pool {
    snw_allocator allocator;
    mutex guard; // of all from here to `is_closing`
    condition has_work;
    condition is_done;
    snw_task_fn *task;
    void *context;
    int32_t task_count;
    int32_t started_count;
    int32_t finished_count;
    bool is_closing;
    int32_t thread_count; // that have been started, so without the caller
    thread threads[];
};

// The guard is held on entry and on return, but not during a task. `task` and `context` can be read without it, as they
// do not change until every task has finished.
static void take_tasks(snw_pool *pool) {
    while (pool->started_count < pool->task_count) {
        int32_t worker = pool->started_count++;
        unlock(&pool->guard);
        pool->task(pool->context, worker);
        lock(&pool->guard);
        pool->finished_count++;
        if (pool->finished_count == pool->task_count)
            wake_all(&pool->is_done);
    }
}

#ifndef NO_THREADS
#ifdef _WIN32
static DWORD WINAPI serve(void *user) {
#else
static void *serve(void *user) {
#endif
    snw_pool *pool = user;
    lock(&pool->guard);
    take_tasks(pool); // a run may have begun before this thread did
    while (!pool->is_closing) {
        wait_for(&pool->has_work, &pool->guard);
        take_tasks(pool);
    }
    unlock(&pool->guard);
    return 0;
}
#endif

static bool start_thread(snw_pool *pool) {
#if defined(NO_THREADS)
    (void)pool;
    return false;
#elif defined(_WIN32)
    thread started = CreateThread(NULL, 0, serve, pool, 0, NULL);
    pool->threads[pool->thread_count] = started;
    return started != NULL;
#else
    return pthread_create(&pool->threads[pool->thread_count], NULL, serve, pool) == 0;
#endif
}

snw_pool *snw_pool_create(int32_t thread_count, const snw_allocator *allocator, snw_error *error) {
    if (thread_count < 1 || thread_count > SNW_MAX_WORKERS) {
        snw_set_error(error, SNW_ERROR_ARGUMENT, "a pool has from 1 to %d threads", SNW_MAX_WORKERS);
        return NULL;
    }
    snw_pool *pool = snw_allocate(allocator, 1, sizeof *pool + (size_t)thread_count * sizeof(thread));
    if (!pool) {
        snw_set_memory_error(error);
        return NULL;
    }
    pool->allocator = snw_allocator_or_default(allocator);
#if !defined(_WIN32) && !defined(NO_THREADS) // on Windows, zeroed ones are ready
    pthread_mutex_init(&pool->guard, NULL);
    pthread_cond_init(&pool->has_work, NULL);
    pthread_cond_init(&pool->is_done, NULL);
#endif
    int32_t besides_caller = thread_count - 1;
    while (pool->thread_count < besides_caller) {
        if (!start_thread(pool)) {
            snw_pool_destroy(pool);
            snw_set_error(error, SNW_ERROR_UNSUPPORTED, "the system would not start a thread");
            return NULL;
        }
        pool->thread_count++;
    }
    return pool;
}

void snw_pool_destroy(snw_pool *pool) {
    if (!pool)
        return;
    lock(&pool->guard);
    pool->is_closing = true;
    wake_all(&pool->has_work);
    unlock(&pool->guard);
#if defined(_WIN32)
    for (int32_t i = 0; i < pool->thread_count; i++) {
        WaitForSingleObject(pool->threads[i], INFINITE);
        CloseHandle(pool->threads[i]);
    }
#elif !defined(NO_THREADS)
    for (int32_t i = 0; i < pool->thread_count; i++)
        pthread_join(pool->threads[i], NULL);
    pthread_cond_destroy(&pool->has_work);
    pthread_cond_destroy(&pool->is_done);
    pthread_mutex_destroy(&pool->guard);
#endif
    snw_release(&pool->allocator, pool);
}

void snw_pool_run(void *pool, snw_task_fn *task, void *context, int32_t count) {
    snw_pool *own = pool;
    lock(&own->guard);
    own->task = task;
    own->context = context;
    own->task_count = count;
    own->started_count = 0;
    own->finished_count = 0;
    wake_all(&own->has_work);
    take_tasks(own);
    while (own->finished_count < count)
        wait_for(&own->is_done, &own->guard);
    unlock(&own->guard);
}

#undef lock
#undef unlock
#undef wait_for
#undef wake_all
