#include "plan/endpoints.h"

/* Held, and indexed. NULL if the job failed. */
static Sites *sites_under_starts(const Planner *planner, const PlacedSites *starts) {
    Job *job = planner->job;
    Sites *under = sites_new(job);
    for (size_t n = 0; n < starts->count && job_ok(job) && job_work(job, 1); n++) {
        Metric *metric = metric_spare(job, planner->metric, starts->sites[n].point);
        const Sites *spared = metric ? metric->spared : NULL;
        for (size_t i = 0; spared && i < spared->list.count; i++)
            (void)VEC_PUSH(job, &under->list, spared->list.items[i]);
        shared_drop(metric);
    }
    if (job_ok(job)) sites_index(job, under);
    return shared_finish(job, under);
}

static void endpoints_spare_starts(Endpoints *endpoints, const Planner *planner) {
    Job *job = planner->job;
    const Sites *avoid = planner->query->avoid;
    Sites *under = sites_under_starts(planner, &endpoints->starts);
    Sites *rest = under && under->list.count > 0 ? sites_new(job) : NULL;
    for (size_t n = 0; rest && n < avoid->list.count; n++) {
        if (!sites_meet(under, box_of(avoid->list.items[n].point)))
            (void)VEC_PUSH(job, &rest->list, avoid->list.items[n]);
    }
    shared_drop(under);
    endpoints->avoid = shared_finish(job, rest);
    if (!endpoints->avoid) return;
    endpoints->query.avoid = rest->list.count > 0 ? rest : NULL;
    endpoints->planner = (Planner){job, planner->pool, planner->indexed, &endpoints->query,
                                   .helpers = planner->helpers};
    planner_begin(&endpoints->planner);
}

static void endpoints_place(Endpoints *endpoints, PlacedSites *stations, Status if_blocked) {
    const Planner *planner = &endpoints->planner;
    stations->places = mem_alloc(planner->job, stations->count, sizeof(Place));
    for (size_t n = 0; n < stations->count && job_ok(planner->job); n++) {
        stations->places[n] = planner_stand(planner, planner->metric, stations->sites[n].point);
        if (!stations->places[n] && endpoints->status == STATUS_FOUND) {
            endpoints->status = if_blocked;
            endpoints->blocked = stations->sites[n].point;
        }
        job_work(planner->job, 1);
    }
}

bool endpoints_begin(Endpoints *endpoints, const Planner *planner) {
    endpoints->query = *planner->query;
    endpoints->planner = *planner;
    endpoints->planner.query = &endpoints->query;
    endpoints->status = STATUS_FOUND;
    if (planner->query->avoid) endpoints_spare_starts(endpoints, planner);
    endpoints_place(endpoints, &endpoints->starts, STATUS_BLOCKED_START);
    endpoints_place(endpoints, &endpoints->goals, STATUS_BLOCKED_GOAL);
    return job_ok(planner->job);
}

void endpoints_end(Endpoints *endpoints) {
    if (endpoints->avoid) planner_end(&endpoints->planner);
    shared_drop(endpoints->avoid);
    mem_free(endpoints->starts.places);
    mem_free(endpoints->goals.places);
}
