#include "base/clock.h"
#include "base/pool.h"
#include "support/test.h"

#include <stdatomic.h>
#include <unistd.h>

enum { TASKS = 200, THREADS = 4 };

typedef struct {
    atomic_int runs[TASKS], busy[THREADS], clashes, by_others;
    unsigned pause;
} Tally;

static void count_run(void *context, uint32_t index, int worker) {
    Tally *tally = context;
    tally->clashes += tally->busy[worker]++;
    tally->runs[index]++;
    tally->by_others += worker != 0;
    if (tally->pause) usleep(tally->pause);
    tally->busy[worker]--;
}

TEST(each_task_runs_once_and_workers_never_share_a_number) {
    Pool *pool = pool_create(THREADS);
    Tally tally = {.pause = 200};
    pool_run(pool, TASKS, count_run, &tally);
    assert_true(tally.by_others > 0);
    tally.pause = 0;
    for (int job = 1; job < 2000; job++) pool_run(pool, TASKS, count_run, &tally);
    for (int i = 0; i < TASKS; i++) assert_int_equal(tally.runs[i], 2000);
    assert_int_equal(tally.clashes, 0);
    pool_free(pool);
}

TEST(a_job_past_its_deadline_still_advances_and_resumes_without_gaps) {
    Pool *pools[] = {NULL, pool_create(THREADS)};
    for (int i = 0; i < 2; i++) {
        Tally tally = {.pause = 100};
        pool_run(pools[i], TASKS, count_run, &tally);
        for (uint32_t next = 0; next < TASKS;) {
            const uint32_t first = next;
            next = pool_run_until(pools[i], first, TASKS, clock_seconds() - 1, count_run, &tally);
            assert_int_equal(next, first + 1);
        }
        for (int task = 0; task < TASKS; task++) assert_int_equal(tally.runs[task], 2);
        pool_free(pools[i]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_task_runs_once_and_workers_never_share_a_number),
        cmocka_unit_test(a_job_past_its_deadline_still_advances_and_resumes_without_gaps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
