/* How far a lower bound under one metric holds under another on the same world. */
#ifndef METRIC_SAVING_H
#define METRIC_SAVING_H

#include "metric/metric.h"

/* The most by which any path costs less under `metric` than under `relaxed`. It is 0 if the rules
 * are only tighter, and finite if besides that a few crossings have other prices. Otherwise it is
 * INFINITY, as when the job failed. Neither metric is an overlay. */
double metric_saving(Job *job, Metric *metric, Metric *relaxed);

#endif
