/* A call of astar_draw on its way from a search to a Picture. */
#ifndef API_DRAWING_H
#define API_DRAWING_H

#include "api/trace.h"
#include "draw/picture.h"

typedef struct {
    Call call;
    Point ends[2];
    Route route;
    Events events;
    Picture picture;
    bool cropped;
    size_t links_left_out;
} Drawing;

static inline Spot drawing_spot(const Drawing *drawing, Point point) {
    return window_spot(&drawing->picture.window, point.x, point.y);
}

/* Once the route is known: sets the picture's window, at most `most` cells each way. */
bool drawing_crop(Drawing *drawing, int most);

/* The cost of a cell of the window, which may have to be read. It can fail the job. */
double drawing_cost(Drawing *drawing, Spot spot);

/* Once the rest of the picture is filled in. */
bool drawing_caption(Drawing *drawing);

#endif
