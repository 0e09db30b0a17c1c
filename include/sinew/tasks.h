/// Running a world on several threads: on your own job system, or on a small pool.
#ifndef SINEW_TASKS_H
#define SINEW_TASKS_H

#include "sinew/base.h"

#ifdef __cplusplus
extern "C" {
#endif

/// One worker's part of a job. It takes ranges of instances until none are left, and has scratch memory of its own.
typedef void snw_task_fn(void *context, int32_t worker);

/// Calls `task(context, worker)` once for each worker from 0 to `count` - 1, and returns when all have returned. They
/// may run on any threads, in any order, or one after another; none waits for another.
typedef void snw_parallel_fn(void *user, snw_task_fn *task, void *context, int32_t count);

typedef struct snw_pool snw_pool;

/// A pool of `thread_count` threads, of which the caller is one. `allocator` may be NULL.
SNW_API snw_pool *snw_pool_create(int32_t thread_count, const snw_allocator *allocator, snw_error *error);
SNW_API void snw_pool_destroy(snw_pool *pool);

/// An snw_parallel_fn whose `user` is a pool. Call it from one thread at a time.
SNW_API void snw_pool_run(void *pool, snw_task_fn *task, void *context, int32_t count);

#ifdef __cplusplus
}
#endif
#endif
