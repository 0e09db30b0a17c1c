#include "sinew/tasks.h"

#include "core/error.h"
#include "core/memory.h"
#include "sinew/limits.h"

#if defined(__wasm__)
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
    mutex guard;
    condition has_work, is_done;
    snw_task_fn *task;
    void *context;
    int32_t count, started, finished;
    bool is_closing;
    int32_t thread_count;
    thread threads[];
};

// The guard is held on entry and on return.
static void take_tasks(snw_pool *pool) {
    while (pool->started < pool->count) {
        int32_t worker = pool->started++;
        unlock(&pool->guard);
        pool->task(pool->context, worker);
        lock(&pool->guard);
        if (++pool->finished == pool->count)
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
    for (take_tasks(pool); !pool->is_closing; take_tasks(pool))
        wait_for(&pool->has_work, &pool->guard);
    unlock(&pool->guard);
    return 0;
}
#endif

static bool start_thread(snw_pool *pool) {
#if defined(NO_THREADS)
    (void)pool;
    return false;
#elif defined(_WIN32)
    return (pool->threads[pool->thread_count] = CreateThread(NULL, 0, serve, pool, 0, NULL)) != NULL;
#else
    return pthread_create(&pool->threads[pool->thread_count], NULL, serve, pool) == 0;
#endif
}

snw_pool *snw_pool_create(int32_t thread_count, const snw_allocator *allocator, snw_error *error) {
    if (thread_count < 1 || thread_count > SNW_MAX_WORKERS)
        return (void)snw_fail(error, SNW_ERROR_ARGUMENT, "a pool has from 1 to %d threads", SNW_MAX_WORKERS), NULL;
    snw_pool *pool = snw_allocate(allocator, 1, sizeof *pool + (size_t)thread_count * sizeof(thread));
    if (!pool)
        return (void)snw_fail_memory(error), NULL;
    pool->allocator = snw_allocator_or_default(allocator);
#if !defined(_WIN32) && !defined(NO_THREADS) // on Windows, zeroed ones are ready
    pthread_mutex_init(&pool->guard, NULL);
    pthread_cond_init(&pool->has_work, NULL);
    pthread_cond_init(&pool->is_done, NULL);
#endif
    for (; pool->thread_count < thread_count - 1; pool->thread_count++) {
        if (!start_thread(pool)) {
            snw_pool_destroy(pool);
            return (void)snw_fail(error, SNW_ERROR_UNSUPPORTED, "the system would not start a thread"), NULL;
        }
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
    own->count = count;
    own->started = own->finished = 0;
    wake_all(&own->has_work);
    take_tasks(own);
    while (own->finished < count)
        wait_for(&own->is_done, &own->guard);
    unlock(&own->guard);
}

#undef lock
#undef unlock
#undef wait_for
#undef wake_all
