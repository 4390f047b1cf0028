#include "base/pool.h"

#include "base/clock.h"
#include "base/vec.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <unistd.h>

// Starting a thread costs about 50 us, and waking one 5 to 50 us.
static const double WORTH_STARTING_SECONDS = 300e-6;
// Bridges the gap between the stages of a frame without a sleep and a wake.
static const double SPIN_SECONDS = 60e-6;

typedef struct {
    Pool *pool;
    pthread_t thread;
} Worker;

struct Pool {
    PoolTask *task;
    void *context;
    uint32_t count;
    double deadline;
    atomic_uint next;
    atomic_uint job;   // odd while a job is open
    atomic_int inside; // workers that may be reading the job
    atomic_bool closing;
    pthread_mutex_t lock;
    pthread_cond_t job_opened, all_left;
    int size, started; // both count the caller
    bool tried_starting;
    Worker workers[];
};

static int usable_cores(void) {
#ifdef __linux__
    cpu_set_t cores;
    if (sched_getaffinity(0, sizeof cores, &cores) == 0) return CPU_COUNT(&cores);
#endif
    return (int)sysconf(_SC_NPROCESSORS_ONLN);
}

static bool is_late(double deadline) {
    return deadline < CLOCK_NEVER && clock_seconds() > deadline;
}

static void take_tasks(Pool *pool, int worker) {
    while (!is_late(pool->deadline)) {
        const uint32_t index = atomic_fetch_add(&pool->next, 1);
        if (index >= pool->count) return;
        pool->task(pool->context, index, worker);
    }
}

static bool has_news(const Pool *pool, unsigned last_job) {
    const unsigned job = pool->job;
    return pool->closing || (job % 2 == 1 && job != last_job);
}

static bool is_empty(const Pool *pool, unsigned unused) {
    (void)unused;
    return pool->inside == 0;
}

static void wait_until(Pool *pool, bool (*is_true)(const Pool *, unsigned), unsigned argument,
                       pthread_cond_t *changed) {
    for (const double end = clock_seconds() + SPIN_SECONDS; clock_seconds() < end;)
        if (is_true(pool, argument)) return;
    pthread_mutex_lock(&pool->lock);
    while (!is_true(pool, argument)) pthread_cond_wait(changed, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
}

static void announce(Pool *pool, pthread_cond_t *changed) {
    pthread_mutex_lock(&pool->lock);
    pthread_mutex_unlock(&pool->lock);
    pthread_cond_broadcast(changed);
}

static void *work(void *argument) {
    const Worker *self = argument;
    Pool *pool = self->pool;
    for (unsigned job = 0;;) {
        wait_until(pool, has_news, job, &pool->job_opened);
        if (pool->closing) return NULL;
        // Enter first, then look: the caller closes first, then waits for those inside.
        pool->inside++;
        job = pool->job;
        if (job % 2 == 1) take_tasks(pool, (int)(self - pool->workers));
        if (--pool->inside == 0) announce(pool, &pool->all_left);
    }
}

// A thread that can't start only makes the work slower.
static void start_workers(Pool *pool) {
    sigset_t blocked, before;
    sigfillset(&blocked);
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) sigdelset(&blocked, faults[i]);
    pthread_sigmask(SIG_BLOCK, &blocked, &before);
    for (; pool->started < pool->size; pool->started++) {
        Worker *worker = &pool->workers[pool->started];
        worker->pool = pool;
        if (pthread_create(&worker->thread, NULL, work, worker) != 0) break;
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pool->tried_starting = true;
}

Pool *pool_create(int threads) {
    const int size = int_min(int_max(threads ? threads : usable_cores(), 1), POOL_MOST_THREADS);
    Pool *pool = calloc(1, sizeof *pool + (size_t)size * sizeof(Worker));
    if (!pool) return NULL;
    pool->size = size;
    pool->started = 1;
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->job_opened, NULL);
    pthread_cond_init(&pool->all_left, NULL);
    return pool;
}

void pool_free(Pool *pool) {
    if (!pool) return;
    pool->closing = true;
    announce(pool, &pool->job_opened);
    for (int i = 1; i < pool->started; i++) pthread_join(pool->workers[i].thread, NULL);
    pthread_cond_destroy(&pool->all_left);
    pthread_cond_destroy(&pool->job_opened);
    pthread_mutex_destroy(&pool->lock);
    free(pool);
}

int pool_size(const Pool *pool) {
    return pool ? pool->size : 1;
}

static uint32_t run_together(Pool *pool, uint32_t first, uint32_t count, double deadline,
                             PoolTask *task, void *context) {
    pool->task = task;
    pool->context = context;
    pool->count = count;
    pool->deadline = deadline;
    pool->next = first + 1;
    pool->job++;
    announce(pool, &pool->job_opened);
    task(context, first, 0);
    take_tasks(pool, 0);
    pool->job++;
    wait_until(pool, is_empty, 0, &pool->all_left);
    return pool->next < count ? pool->next : count;
}

uint32_t pool_run_until(Pool *pool, uint32_t first, uint32_t count, double deadline, PoolTask *task,
                        void *context) {
    const double start = clock_seconds();
    for (uint32_t index = first; index < count;) {
        if (pool && pool->started > 1 && count - index > 1)
            return run_together(pool, index, count, deadline, task, context);
        task(context, index++, 0);
        if (is_late(deadline)) return index;
        if (pool_size(pool) > 1 && !pool->tried_starting) {
            const double time_left = (clock_seconds() - start) * (count - index) / (index - first);
            if (time_left > WORTH_STARTING_SECONDS) start_workers(pool);
        }
    }
    return count;
}

void pool_run(Pool *pool, uint32_t count, PoolTask *task, void *context) {
    pool_run_until(pool, 0, count, CLOCK_NEVER, task, context);
}
