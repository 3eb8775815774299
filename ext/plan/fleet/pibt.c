/* Priority inheritance with backtracking (Okumura, Machida, Défago and Tamura, 2022). A unit takes
 * its best free vertex, and whoever stands there must choose next. Two additions are Okumura's too:
 * units that meet in a corridor back out to a junction to pass ("Improving LaCAM for Scalable
 * Eventually Optimal Multi-Agent Pathfinding", 2023), and among equal steps a unit keeps out of
 * others' way (with Nagai, "Lightweight and Effective Preference Construction in PIBT", 2025). */
#include "plan/fleet/fleet.h"

/* An erratic unit takes a random step once in so many. */
enum { STRAY_ODDS = 4 };

/* A node may have any number of edges. A unit weighs only its best so many, and minds only so many
 * neighbours. LaCAM still forces each of the others in its turn. */
enum { MAX_CHOICES = 32 };

/* Steps towards the goal rank by the cost of arriving, then comes the wait, and then all others
 * rank alike. If prices ranked those too, a unit would dodge the same way at every meeting. */
#define RANK_OF_WAIT 1e300
#define RANK_OF_RETREAT 2e300

typedef struct {
    double rank; /* the least is tried first */
    uint32_t tie;
    const Arc *arc;
} Choice;

/* A unit that is choosing, or that waits to hear whether another can get out of its way. */
typedef struct Chooser {
    uint32_t unit;
    uint32_t pulled;       /* the unit that it backs out to let by, or NO_UNIT */
    uint32_t tried, count; /* of its choices */
    Choice choices[MAX_CHOICES + 1];
} Chooser;

static inline Holders *holders_of(const Pibt *pibt, Vertex vertex) {
    return &pibt->fleet->roadmap.holders.items[vertex];
}

static inline uint32_t unit_on(const Pibt *pibt, Vertex vertex) {
    return holders_of(pibt, vertex)->now - 1;
}

/* Moves the unit along an arc, unless it would meet, cross or swap with one that has decided. A
 * unit has decided once its `to` is not 0. */
static bool claim(Pibt *pibt, uint32_t unit, const Arc *arc) {
    uint32_t other = unit_on(pibt, arc->to);
    if (holders_of(pibt, arc->to)->claimed || holders_of(pibt, arc->crossing)->claimed ||
        (other != NO_UNIT && pibt->to[other] == pibt->from[unit]))
        return false;
    pibt->to[unit] = arc->to;
    pibt->crossed[unit] = arc->crossing;
    holders_of(pibt, arc->to)->claimed = true;
    if (arc->crossing) holders_of(pibt, arc->crossing)->claimed = true;
    return true;
}

/* The same for a move that the unit did not choose, so it must first be one that can arrive. */
static bool force(Pibt *pibt, uint32_t unit, const Arc *arc) {
    return isfinite(cost_to_go(pibt->fleet, unit, arc->to)) && claim(pibt, unit, arc);
}

/* How many ways lead on from `at` for one who came from `behind`, up to 2, and in `way` one of
 * them. A dead end in which a unit has arrived is none. */
static int ways_on(Pibt *pibt, Vertex behind, Vertex at, Vertex *way) {
    Fleet *fleet = pibt->fleet;
    Arcs arcs = roadmap_arcs(&fleet->roadmap, at, OUT);
    int count = 0;
    for (uint32_t n = 1; n < arcs.count && count < 2; n++) {
        Vertex next = arcs.items[n].to;
        uint32_t unit = unit_on(pibt, next);
        if (next == behind || (unit != NO_UNIT && fleet->units[unit].goal == next &&
                               roadmap_arcs(&fleet->roadmap, next, OUT).count <= 2))
            continue;
        *way = next;
        count++;
    }
    return count;
}

/* Whether `pusher`, by going on from `behind` to `at`, would drive `pushed` along a corridor that
 * it must then come back through. */
static bool must_pass(Pibt *pibt, uint32_t pusher, uint32_t pushed, Vertex behind, Vertex at) {
    Fleet *fleet = pibt->fleet;
    bool onward;
    while ((onward = cost_to_go(fleet, pusher, at) < cost_to_go(fleet, pusher, behind))) {
        if (unit_has_left(fleet, pushed, at)) return false;
        Vertex way = 0;
        int ways = ways_on(pibt, behind, at, &way);
        if (ways > 1) return false;
        if (ways == 0 || !fleet_spend(fleet, 2)) break;
        behind = at;
        at = way;
    }
    return (onward || (behind == fleet->units[pusher].goal && !fleet->units[pusher].leaves)) &&
           cost_to_go(fleet, pushed, behind) < cost_to_go(fleet, pushed, at);
}

/* Whether backing away from `ahead` leads to a junction. One-way steps may lead into a cycle, which
 * Brent's method finds. */
static bool can_back_out(Pibt *pibt, Vertex ahead, Vertex at) {
    Vertex first = ahead, marker = ahead;
    for (size_t steps = 1; at != first && at != marker; steps++) {
        if ((steps & (steps - 1)) == 0) marker = at;
        Vertex way = 0;
        int ways = ways_on(pibt, ahead, at, &way);
        if (ways != 1 || !fleet_spend(pibt->fleet, 2)) return ways > 1;
        ahead = at;
        at = way;
    }
    return false;
}

/* The unit that `unit` should let by, rather than go on to `best`. */
static uint32_t unit_to_let_by(Pibt *pibt, uint32_t unit, Arcs arcs, Vertex best) {
    Vertex here = pibt->from[unit];
    if (best == here) return NO_UNIT;
    uint32_t other = unit_on(pibt, best);
    bool found = other != NO_UNIT && !pibt->to[other] && must_pass(pibt, unit, other, here, best);
    for (uint32_t n = 1; n < arcs.count && !found; n++) {
        other = unit_on(pibt, arcs.items[n].to);
        found = other != NO_UNIT && arcs.items[n].to != best &&
                must_pass(pibt, other, unit, here, best);
    }
    return found && can_back_out(pibt, best, here) ? other : NO_UNIT;
}

/* How many neighbours would find the unit in their way again at `vertex`. */
static uint32_t hindrance(Pibt *pibt, Arcs arcs, Vertex vertex) {
    uint32_t count = 0;
    for (uint32_t n = 1; n < arcs.count && n < MAX_CHOICES; n++) {
        Vertex beside = arcs.items[n].to;
        uint32_t other = unit_on(pibt, beside);
        count += other != NO_UNIT && beside != vertex &&
                 cost_to_go(pibt->fleet, other, vertex) <
                     cost_to_go(pibt->fleet, other, arcs.items[0].to);
    }
    return count;
}

static inline bool is_preferred(const Choice *a, const Choice *b) {
    return a->rank != b->rank ? a->rank < b->rank : a->tie < b->tie;
}

/* Puts a choice among the `count` before it, which are in order. */
static inline void rank_choice(Choice *choices, uint32_t count, Choice choice) {
    for (; count > 0 && is_preferred(&choice, &choices[count - 1]); count--)
        choices[count] = choices[count - 1];
    choices[count] = choice;
}

/* Lists the steps from which the unit can still arrive, best first. */
static uint32_t list_choices(Pibt *pibt, uint32_t unit, Arcs arcs, Choice *choices) {
    Fleet *fleet = pibt->fleet;
    uint32_t count = 0;
    double here = cost_to_go(fleet, unit, arcs.items[0].to);
    for (uint32_t n = 0; n < arcs.count; n++) {
        const Arc *arc = &arcs.items[n];
        double to_go = cost_to_go(fleet, unit, arc->to);
        bool advances = n > 0 && (to_go < here || arc->price + to_go <= here);
        double rank = n == 0 ? RANK_OF_WAIT : RANK_OF_RETREAT;
        if (advances) rank = arc->price + to_go;
        if (isinf(to_go) || (count == MAX_CHOICES && rank >= choices[count - 1].rank)) continue;
        uint32_t trouble = 2 * hindrance(pibt, arcs, arc->to) + (unit_on(pibt, arc->to) != NO_UNIT);
        uint32_t tie = trouble << 12 | rng_below(&fleet->rng, 1U << 12);
        rank_choice(choices, count, (Choice){rank, tie, arc});
        count += count < MAX_CHOICES;
    }
    return count;
}

/* Makes the unit the one that chooses next. To let another by, it takes its worst steps first. */
static bool push_chooser(Pibt *pibt, uint32_t unit) {
    Fleet *fleet = pibt->fleet;
    Arcs arcs = roadmap_arcs(&fleet->roadmap, pibt->from[unit], OUT);
    if (!arcs.count || !VEC_RESERVE(fleet->job, &pibt->choosers, 1)) return false;
    Chooser *chooser = &pibt->choosers.items[pibt->choosers.count++];
    Choice *choices = chooser->choices;
    uint32_t count = chooser->count = list_choices(pibt, unit, arcs, choices);
    chooser->pulled = count ? unit_to_let_by(pibt, unit, arcs, choices[0].arc->to) : NO_UNIT;
    for (uint32_t n = 0; chooser->pulled != NO_UNIT && n < count; n++)
        rank_choice(choices, n, (Choice){-choices[n].rank, choices[n].tie, choices[n].arc});
    if (pibt->erratic && count > 1 && rng_below(&fleet->rng, STRAY_ODDS) == 0) {
        uint32_t n = 1 + rng_below(&fleet->rng, count - 1);
        rank_choice(choices, n, (Choice){-INFINITY, 0, choices[n].arc});
    }
    chooser->unit = unit;
    chooser->tried = 0;
    return fleet_spend(fleet, EXPANSION_WORK + arcs.count);
}

/* A unit that backs out draws the one that it lets by into the vertex that it left. */
static void pull(Pibt *pibt, const Chooser *chooser) {
    uint32_t unit = chooser->pulled;
    if (unit == NO_UNIT || chooser->tried != 1 || pibt->to[unit]) return;
    Arcs arcs = roadmap_arcs(&pibt->fleet->roadmap, pibt->from[unit], OUT);
    for (uint32_t n = 1; n < arcs.count; n++) {
        if (arcs.items[n].to == pibt->from[chooser->unit]) force(pibt, unit, &arcs.items[n]);
    }
}

/* Decides the unit's move, and those of all that it pushes. A chain of pushes can be as long as the
 * fleet, so the stack is our own. */
static bool decide(Pibt *pibt, uint32_t unit) {
    Vertex here = pibt->from[unit];
    if (here == pibt->fleet->units[unit].goal && claim(pibt, unit, &(Arc){.to = here})) return true;
    pibt->choosers.count = 0;
    if (!push_chooser(pibt, unit)) return false;
    for (;;) {
        Chooser *top = &VEC_LAST(&pibt->choosers);
        if (top->tried == top->count) {
            /* It stays, and takes over the claim on its vertex from the one that pushed it. */
            if (--pibt->choosers.count == 0) return false;
            pibt->to[top->unit] = pibt->from[top->unit];
            holders_of(pibt, pibt->crossed[top[-1].unit])->claimed = false;
            continue;
        }
        const Arc *arc = top->choices[top->tried++].arc;
        if (!claim(pibt, top->unit, arc)) continue;
        uint32_t other = unit_on(pibt, arc->to);
        if (other == NO_UNIT || pibt->to[other]) break;
        if (!push_chooser(pibt, other)) return false;
    }
    while (pibt->choosers.count > 0)
        pull(pibt, &pibt->choosers.items[--pibt->choosers.count]);
    return true;
}

bool pibt_step(Pibt *pibt, const uint32_t *order) {
    const Fleet *fleet = pibt->fleet;
    for (uint32_t unit = 0; unit < fleet->count; unit++) {
        Vertex from = pibt->from[unit];
        pibt->to[unit] = unit_has_left(fleet, unit, from) ? from : 0;
        if (!pibt->to[unit]) holders_of(pibt, from)->now = unit + 1;
    }
    bool possible = true;
    for (uint32_t n = 0; n < fleet->count && possible; n++) {
        if (pibt->to[order[n]]) continue;
        possible = n < pibt->forced.count ? force(pibt, order[n], pibt->forced.items[n])
                                          : decide(pibt, order[n]);
    }
    for (uint32_t unit = 0; unit < fleet->count; unit++) {
        holders_of(pibt, pibt->from[unit])->now = 0;
        holders_of(pibt, pibt->to[unit])->claimed = false;
        holders_of(pibt, pibt->crossed[unit])->claimed = false;
    }
    return possible && job_ok(fleet->job);
}
