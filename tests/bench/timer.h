/* CPU time, as the median of several rounds. The best round would flatter the faster side, which
 * has time for more of them. */
#ifndef BENCH_TIMER_H
#define BENCH_TIMER_H

#include "bench.h"

enum { MOST_ROUNDS = 21 };

/* Starts as zeros. */
typedef struct {
    double rounds[MOST_ROUNDS]; /* in rising order */
    size_t count;
    double started, spent;
} Timer;

/* Rounds go on for a second. There are at least three, unless that takes over two seconds. */
bool timer_wants_more(const Timer *timer);

void timer_start(Timer *timer);
void timer_stop(Timer *timer);

/* Counts a round that was timed elsewhere. */
void timer_add(Timer *timer, double seconds);

double timer_median(const Timer *timer);

#endif
