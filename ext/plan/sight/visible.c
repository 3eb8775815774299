#include "plan/sight/visible.h"

#include "plan/sight/view.h"

bool visible_find(Job *job, Metric *metric, const Place *viewers, size_t count, double radius,
                  Tally *tally) {
    View view = {job, metric, tally, viewers, count, radius};
    tally->viewers = count;
    Attempt attempt = stencil_run(&view);
    return attempt == ATTEMPT_DECLINED ? shadowcast_run(&view) : attempt == ATTEMPT_DONE;
}
