/* What a hierarchy answers. Each needs one that is not being edited, and may run on any thread. */
#ifndef INDEX_HIERARCHY_QUERY_H
#define INDEX_HIERARCHY_QUERY_H

#include "index/hierarchy/hierarchy.h"
#include "search/target.h"

/* The least totals from a node up to each of its ancestors, or down from them, by depth. */
typedef struct {
    double *totals; /* the label's one block, and its first member, so that AUTO_FREE frees it */
    const Hierarchy *hierarchy;
    Direction direction;
    uint32_t count; /* the node's depth, plus 1 */
    Rank *ancestors;
    double *row; /* scratch */
} HubLabel;

bool hub_label_begin(Job *job, HubLabel *label, const Hierarchy *hierarchy, Direction direction);
/* Makes it the label of a place. It can fail only while the hierarchy is read lazily. */
bool hub_label_climb(Job *job, HubLabel *label, Place place);

/* Lowers each of `count` totals to `base` plus a weight. Both arrays must have ROW_CHUNK more. */
void row_relax(double *restrict totals, const double *restrict weights, double base, size_t count);

/* The total from the node of an OUT label to that of an IN label. */
double hierarchy_total(const HubLabel *from, const HubLabel *to);

/* Lists the cheapest path between them that has the fewest steps. There must be one. */
bool hierarchy_path(Job *job, const HubLabel *from, const HubLabel *to, Steps *path);

/* The error for a stored hierarchy that makes no sense. It gives false. */
bool hierarchy_refuse(Job *job);

/* Fills a row of totals for each start. An end may be NO_PLACE. */
typedef struct {
    const Place *starts, *goals;
    size_t start_count, goal_count;
    double *totals;
} HierarchyTable;

bool hierarchy_table(Job *job, const Hierarchy *hierarchy, const HierarchyTable *table);

/* The total of every place, OUT from some seeds or IN to them, from mem_alloc. */
double *hierarchy_flood(Job *job, const Hierarchy *hierarchy, Direction direction,
                        const Step *seeds, size_t seed_count);

/* As delta_stepping_find, guided by the exact totals to the goals in the plain graph, which are a
 * lower bound under any overlay (Strasser and Zeitz, CH-Potentials, 2021). */
bool hierarchy_guide_search(const Hierarchy *hierarchy, Target *target, Workspace *work,
                            double max_cost, Outcome *outcome);

#endif
