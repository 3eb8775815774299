/* From a world and a route through it to a Picture. */
#ifndef DRAW_DRAWING_H
#define DRAW_DRAWING_H

#include "draw/picture.h"
#include "plan/path/route.h"

/* Start with zeros, and fill in the first part, and the picture's `floors`, `explored` and
 * `animated`. */
typedef struct {
    Job *job;
    Metric *metric; /* that of the search, with its overlay */
    bool svg;
    bool unbounded; /* the map's extent is not known, so only cells near the route may be read */
    Point ends[2];
    Route route;   /* with no waypoints if there is no path */
    bool pathless; /* the waypoints only say what the picture should show */
    Trace trace;

    Picture picture;
    bool cropped;
    size_t links_left_out;
} Drawing;

void drawing_free(Drawing *drawing);

/* Fills in all of the picture but its caption. */
bool drawing_compose(Drawing *drawing);

/* Two stages of drawing_compose. The first sets the viewport. */
bool drawing_crop(Drawing *drawing);
bool drawing_add_search(Drawing *drawing);

static inline Spot drawing_spot(const Drawing *drawing, Point point) {
    return viewport_spot(&drawing->picture.viewport, point);
}

/* How many of the route's waypoints, from this index on, lie outside the picture. */
size_t drawing_hidden_points(const Drawing *drawing, size_t first);

/* The cost of the cell in the middle of a spot, which may have to be read. It can fail the job. */
double drawing_cost(Drawing *drawing, Spot spot);

/* If no move joins the points, the hop is a link where `may_be_link`, and otherwise a straight
 * line. */
Hop drawing_hop(const Drawing *drawing, Point from, Point to, bool may_be_link);

#endif
