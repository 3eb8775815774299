/* The table of results. Times are given in seconds. A target of NO_TARGET only informs. */
#ifndef BENCH_REPORT_H
#define BENCH_REPORT_H

#include "bench.h"

#define NO_TARGET 0.0

void report_heading(const char *section);

/* We should be at least `target` times as fast as the peer. */
void report_speed(const char *workload, double ours, const char *peer, double theirs,
                  double target);

/* We should take at most `target` times as long as the baseline. */
void report_time(const char *workload, double ours, const char *baseline, double theirs,
                 double target);

/* Something other than time, which should not exceed `limit`. */
void report_amount(const char *workload, double ours, const char *unit, double limit);

/* Work that has nothing to stand beside: its time, and the bytes it keeps if they are not 0. */
void report_alone(const char *workload, double seconds, double bytes);

void report_skipped(const char *workload);

#endif
