#include "cli/bench.h"

#include "base/clock.h"

#include <stdlib.h>

static int compare_seconds(const void *one, const void *other) {
    const double a = *(const double *)one, b = *(const double *)other;
    return (a > b) - (a < b);
}

bool bench_run(const OutputJob *job, int count, double *median_seconds, OutputReport *report,
               Error *error) {
    double *seconds = malloc((size_t)count * sizeof *seconds);
    if (!seconds) return error_out_of_memory(error);
    const FrameResult *result = NULL;
    for (int i = 0; i < count; i++) {
        const double start = clock_seconds();
        result = frame_render(job->frame, job->source, job->settings, job->palette, error);
        seconds[i] = clock_seconds() - start;
        if (!result) break;
    }
    if (result) {
        qsort(seconds, (size_t)count, sizeof *seconds, compare_seconds);
        *median_seconds = (seconds[(count - 1) / 2] + seconds[count / 2]) / 2;
        *report = (OutputReport){.counts = result->counts,
                                 .trace_seconds = result->trace_seconds,
                                 .dither_seconds = result->dither_seconds};
    }
    free(seconds);
    return result != NULL;
}
