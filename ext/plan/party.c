#include "plan/party.h"

/* Held, and indexed. NULL if the job failed. */
static Sites *sites_under_starts(const Planner *planner, const Stations *starts) {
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

static void party_spare_starts(Party *party, const Planner *planner) {
    Job *job = planner->job;
    const Sites *avoid = planner->query->avoid;
    Sites *under = sites_under_starts(planner, &party->starts);
    Sites *rest = under && under->list.count > 0 ? sites_new(job) : NULL;
    for (size_t n = 0; rest && n < avoid->list.count; n++) {
        if (!sites_meet(under, box_of(avoid->list.items[n].point)))
            (void)VEC_PUSH(job, &rest->list, avoid->list.items[n]);
    }
    shared_drop(under);
    party->avoid = shared_finish(job, rest);
    if (!party->avoid) return;
    party->query.avoid = rest->list.count > 0 ? rest : NULL;
    party->planner =
        (Planner){job, planner->pool, planner->terrain, &party->query, .helpers = planner->helpers};
    planner_begin(&party->planner);
}

static void party_place(Party *party, Stations *stations, Status if_blocked) {
    const Planner *planner = &party->planner;
    stations->places = mem_alloc(planner->job, stations->count, sizeof(Place));
    for (size_t n = 0; n < stations->count && job_ok(planner->job); n++) {
        stations->places[n] = planner_stand(planner, planner->metric, stations->sites[n].point);
        if (!stations->places[n] && party->status == STATUS_FOUND) {
            party->status = if_blocked;
            party->blocked = stations->sites[n].point;
        }
        job_work(planner->job, 1);
    }
}

bool party_begin(Party *party, const Planner *planner) {
    party->query = *planner->query;
    party->planner = *planner;
    party->planner.query = &party->query;
    party->status = STATUS_FOUND;
    if (planner->query->avoid) party_spare_starts(party, planner);
    party_place(party, &party->starts, STATUS_BLOCKED_START);
    party_place(party, &party->goals, STATUS_BLOCKED_GOAL);
    return job_ok(planner->job);
}

void party_end(Party *party) {
    if (party->avoid) planner_end(&party->planner);
    shared_drop(party->avoid);
    mem_free(party->starts.places);
    mem_free(party->goals.places);
}
