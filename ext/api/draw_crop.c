/* Which part of the map astar_draw shows. */
#include "api/drawing.h"

enum { CROP_MARGIN = 8 };

double drawing_cost(Drawing *drawing, Spot spot) {
    Grid *grid = &drawing->call.map.terrain->grid;
    const Window *window = &drawing->picture.window;
    Point point = {extent_at(window->x, spot.x), extent_at(window->y, spot.y)};
    return grid_cost(grid, grid_reach(drawing->call.job, grid, point));
}

/* False if the map is too large. With "min_cost" its size is not known, or not in every call. */
static bool crop_nothing(Drawing *drawing, int most) {
    const Survey *survey = &drawing->call.map.terrain->grid.survey;
    if (drawing->call.options->reading.min_cost) return false;
    Box box = survey->rows > 0 ? survey->box : (Box){drawing->ends[0], drawing->ends[0]};
    Window *window = &drawing->picture.window;
    *window = (Window){{box.low.x, 0, 1}, {box.low.y, 0, 1}};
    if (!window_include(window, box.high.x, box.high.y, most)) return false;
    for (size_t i = 0; i < COUNT_OF(drawing->ends); i++)
        window_include(window, drawing->ends[i].x, drawing->ends[i].y, most);
    return true;
}

/* A wrapped axis is shown whole if it fits, and is otherwise free to run over its seam. */
static Extent crop_seed(int64_t coordinate, int64_t period, int most) {
    if (period == 0 || coordinate < 0 || coordinate >= period) return (Extent){coordinate, 0, 1};
    return period <= most ? (Extent){0, 0, (int)period} : (Extent){coordinate, period, 1};
}

/* As much as fits of, in this order: the path from its start, the goal, and the search. */
static Window crop_subject(const Drawing *drawing, int most) {
    Point wrap = drawing->call.style.rules.wrap;
    Window window = {crop_seed(drawing->ends[0].x, wrap.x, most),
                     crop_seed(drawing->ends[0].y, wrap.y, most)};
    for (size_t i = 0; i < drawing->route.waypoints.count; i++) {
        Point point = drawing->route.waypoints.items[i].point;
        if (!window_include(&window, point.x, point.y, most)) break;
    }
    window_include(&window, drawing->ends[1].x, drawing->ends[1].y, most);
    for (size_t i = 0; i < drawing->events.count; i++) {
        Point point = drawing->events.items[i].point;
        window_include(&window, point.x, point.y, most);
    }
    return window;
}

/* Takes off the margin where the map has no cells. */
static bool crop_trim(Drawing *drawing, Window subject) {
    Window *window = &drawing->picture.window;
    Spot low = window_spot(window, subject.x.first, subject.y.first);
    Spot high = {low.x + subject.x.count - 1, low.y + subject.y.count - 1};
    for (Spot spot = {0, 0}; spot.y < window->y.count; spot.y++) {
        for (spot.x = 0; spot.x < window->x.count; spot.x++) {
            if (isnan(drawing_cost(drawing, spot))) continue;
            low = (Spot){spot.x < low.x ? spot.x : low.x, spot.y < low.y ? spot.y : low.y};
            high = (Spot){spot.x > high.x ? spot.x : high.x, spot.y > high.y ? spot.y : high.y};
        }
    }
    window->x = (Extent){extent_at(window->x, low.x), window->x.period, high.x - low.x + 1};
    window->y = (Extent){extent_at(window->y, low.y), window->y.period, high.y - low.y + 1};
    return job_ok(drawing->call.job);
}

bool drawing_crop(Drawing *drawing, int most) {
    drawing->cropped = !crop_nothing(drawing, most);
    if (!drawing->cropped) return true;
    Window subject = crop_subject(drawing, most);
    Window *window = &drawing->picture.window;
    int margin = CROP_MARGIN + drawing->picture.mover_size - 1;
    *window = subject;
    extent_pad(&window->x, margin, most);
    extent_pad(&window->y, margin, most);
    return crop_trim(drawing, subject);
}
