/* The search in an SVG picture: still, or played with SMIL. */
#include "draw/canvas.h"

#include <math.h>

enum { MAX_FRAMES = 300 };

/* An animation plays the search, holds the finished picture, and starts again. */
#define SECONDS_AN_EXPANSION 0.05
#define MIN_SECONDS 3.0
#define MAX_SECONDS 15.0
#define HELD_SECONDS 4.0

/* The frame that first shows what was so after `time` expansions. A still has one frame. */
static size_t animation_frame(const Picture *picture, size_t time) {
    if (time == UNTIL_THE_END) return UNTIL_THE_END;
    if (!picture->animated) return 0;
    size_t stride = picture->expansions / MAX_FRAMES + 1;
    return (time + stride - 1) / stride;
}

/* Shows the enclosing element from one frame until another. A viewer that plays nothing shows
 * the element's own visibility, which is that of the finished picture. */
static void animation_schedule(const Canvas *canvas, size_t since, size_t until) {
    const Picture *picture = canvas->picture;
    if (!picture->animated) return;
    double playing = (double)picture->expansions * SECONDS_AN_EXPANSION;
    playing = fmin(fmax(playing, MIN_SECONDS), MAX_SECONDS);
    double frames = (double)animation_frame(picture, picture->expansions) + 1;
    double share = playing / (playing + HELD_SECONDS) / frames;
    sqlite3_str_appendf(canvas->out,
                        "<animate attributeName='visibility' dur='%gs' repeatCount='indefinite' "
                        "calcMode='discrete' values='hidden;visible%s' keyTimes='0;%.4f",
                        playing + HELD_SECONDS, until == UNTIL_THE_END ? "" : ";hidden",
                        (double)since * share);
    if (until != UNTIL_THE_END) sqlite3_str_appendf(canvas->out, ";%.4f", (double)until * share);
    sqlite3_str_appendall(canvas->out, "'/>");
}

static void animation_end_batch(const Canvas *canvas, size_t since, size_t until) {
    if (since == until) return;
    sqlite3_str_appendall(canvas->out, until == UNTIL_THE_END ? "'>" : "' visibility='hidden'>");
    animation_schedule(canvas, since, until);
    sqlite3_str_appendall(canvas->out, "</path>\n");
}

/* SearchMarks that come and go in the same frames share one element. */
static void animation_batches(const Canvas *canvas, const char *name, const SearchMarks *marks,
                              bool lasting, Stroke *stroke) {
    size_t batch_since = 0;
    size_t batch_until = 0;
    for (size_t i = 0; i < marks->count && canvas_poll(canvas); i++) {
        const SearchMark *mark = &marks->items[i];
        size_t since = animation_frame(canvas->picture, mark->since);
        size_t until = animation_frame(canvas->picture, mark->until);
        if (since == until || lasting != (until == UNTIL_THE_END)) continue;
        if (since != batch_since || until != batch_until) {
            animation_end_batch(canvas, batch_since, batch_until);
            sqlite3_str_appendf(canvas->out, "<path class='%s' d='", name);
            batch_since = since;
            batch_until = until;
        }
        stroke(canvas, mark->hop);
    }
    animation_end_batch(canvas, batch_since, batch_until);
}

static void animation_marks(const Canvas *canvas, const char *name, const SearchMarks *marks,
                            Pen pen, Stroke *stroke) {
    canvas_take_pen(canvas, pen);
    animation_batches(canvas, name, marks, true, stroke);
    animation_batches(canvas, name, marks, false, stroke);
    sqlite3_str_appendall(canvas->out, "</g>\n");
}

/* A closed cell's dot covers its ring, so no ring need be taken away. */
void canvas_draw_search(const Canvas *canvas) {
    const Picture *picture = canvas->picture;
    if (canvas_has_large_cells(canvas))
        animation_marks(canvas, "parent", &picture->parents, PEN_PARENT, stroke_hop);
    animation_marks(canvas, "open", &picture->opened, PEN_DOT, stroke_dot);
    animation_marks(canvas, "hole", &picture->opened, PEN_HOLE, stroke_dot);
    animation_marks(canvas, "closed", &picture->closed, PEN_DOT, stroke_dot);
}

void canvas_after_search(const Canvas *canvas) {
    animation_schedule(canvas, animation_frame(canvas->picture, canvas->picture->expansions) + 1,
                       UNTIL_THE_END);
}
