#include "timer.h"

#include <time.h>

static double cpu_seconds(void) {
    struct timespec now;
    if (clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now) != 0) fail("cannot read the CPU clock");
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

bool timer_wants_more(const Timer *timer) {
    return timer->count < MOST_ROUNDS && timer->spent < (timer->count < 3 ? 2 : 1);
}

void timer_start(Timer *timer) {
    timer->started = cpu_seconds();
}

void timer_stop(Timer *timer) {
    timer_add(timer, cpu_seconds() - timer->started);
}

void timer_add(Timer *timer, double seconds) {
    if (timer->count == MOST_ROUNDS) fail("a timer holds at most %d rounds", MOST_ROUNDS);
    size_t at = timer->count++;
    for (; at > 0 && timer->rounds[at - 1] > seconds; at--)
        timer->rounds[at] = timer->rounds[at - 1];
    timer->rounds[at] = seconds;
    timer->spent += seconds;
}

double timer_median(const Timer *timer) {
    return (timer->rounds[(timer->count - 1) / 2] + timer->rounds[timer->count / 2]) / 2;
}
