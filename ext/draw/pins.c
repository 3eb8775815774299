/* Doors, keys and the markers of a plan, and a fleet's units on the move, played with SMIL. */
#include "draw/canvas.h"

#include <math.h>

#define SECONDS_A_TICK 0.3
#define MAX_FLEET_SECONDS 60.0
#define RESTING_SECONDS 1.0 /* before the units leave, and twice that after they arrive */

/* Dark enough for white figures. */
static const char *unit_ink(uint32_t number) {
    static const char *const inks[] = {INK_SEARCH, INK_PATH,  "#00795c", INK_LINK,
                                       "#9a6700",  "#b0266d", "#00708a", "#5c6b12"};
    return inks[number % COUNT_OF(inks)];
}

/* A unit is a disc with its number, which its goal repeats in a square. */
static void pin_shape(const Canvas *canvas, const Pin *pin) {
    sqlite3_str *out = canvas->out;
    const char *ink = pin->kind == PIN_STOP ? INK_PATH : unit_ink(pin->number);
    if (pin->kind == PIN_CUT) {
        sqlite3_str_appendall(out, "<path d='M0-15l15 15-15 15-15-15z' fill='" INK_SEARCH
                                   "' stroke='#fff' stroke-width='2'/>"
                                   "<path d='M-6 0h12' stroke='#fff' stroke-width='4'/>");
        return;
    }
    if (pin->kind == PIN_DOOR) {
        sqlite3_str_appendall(out, "<path d='M-11 13v-15a11 11 0 0 1 22 0v15z' fill='" INK_LOCK
                                   "' stroke='#fff' stroke-width='2'/>");
    } else if (pin->kind == PIN_KEY) {
        sqlite3_str_appendall(out,
                              "<path d='M5 5l9 9m-1-1l3-3m-6 0l3-3' stroke='" INK_LOCK
                              "' stroke-width='3'/><circle r='9' fill='#ffe08a' stroke='" INK_LOCK
                              "' stroke-width='2.5'/>");
    } else if (pin->kind == PIN_UNIT_GOAL) {
        sqlite3_str_appendf(out,
                            "<rect x='-11' y='-11' width='22' height='22' rx='3' fill='#fff' "
                            "stroke='%s' stroke-width='2'/>",
                            ink);
    } else {
        sqlite3_str_appendf(out, "<circle r='12' fill='%s' stroke='#fff' stroke-width='2'/>", ink);
    }
    int size = pin->number < 100 ? 13 : pin->number < 1000 ? 10 : 8;
    if (canvas->scale * size < 6) return;
    sqlite3_str_appendf(out,
                        "<text y='%g' font-size='%d' font-weight='bold' text-anchor='middle' "
                        "fill='%s'>%u</text>",
                        size * 0.35, size,
                        pin->kind == PIN_UNIT_GOAL ? ink
                        : pin->kind == PIN_KEY     ? INK_DARK
                                                   : "#fff",
                        pin->number);
}

/* A unit that is out of the picture is shown where it was last seen. */
static Vector2 unit_stride(const Canvas *canvas, Hop hop, Vector2 at) {
    if (!spot_shown(hop.to)) return (Vector2){0, 0};
    Vector2 to = canvas_centre(canvas, hop.to);
    return (Vector2){to.x - at.x, to.y - at.y};
}

/* Lists the places, or the times, at which the unit changes its speed or its direction. */
static void unit_turns(const Canvas *canvas, const Pin *pin, bool times, double tick_share,
                       double rest_share) {
    const Hop *moves = canvas->picture->moves.items + pin->first_move;
    Vector2 at = canvas_centre(canvas, pin->spot), last = {0, 0};
    for (uint32_t tick = 0; tick <= pin->move_count && canvas_poll(canvas); tick++) {
        Vector2 by =
            tick < pin->move_count ? unit_stride(canvas, moves[tick], at) : (Vector2){0, 0};
        if (by.x != last.x || by.y != last.y) {
            if (times)
                sqlite3_str_appendf(canvas->out, ";%.6f", rest_share + tick * tick_share);
            else
                sqlite3_str_appendf(canvas->out, ";%d %d", at.x, at.y);
        }
        at = (Vector2){at.x + by.x, at.y + by.y};
        last = by;
    }
    if (times)
        sqlite3_str_appendall(canvas->out, ";1");
    else
        sqlite3_str_appendf(canvas->out, ";%d %d", at.x, at.y);
}

static void unit_schedule(const Canvas *canvas, const Pin *pin) {
    double ticks = canvas->picture->ticks;
    double playing = fmin(ticks * SECONDS_A_TICK, MAX_FLEET_SECONDS);
    double seconds = playing + 3 * RESTING_SECONDS;
    Vector2 start = canvas_centre(canvas, pin->spot);
    sqlite3_str_appendf(canvas->out,
                        "<animateTransform attributeName='transform' type='translate' dur='%gs' "
                        "repeatCount='indefinite' values='%d %d",
                        seconds, start.x, start.y);
    unit_turns(canvas, pin, false, 0, 0);
    sqlite3_str_appendall(canvas->out, "' keyTimes='0");
    unit_turns(canvas, pin, true, playing / ticks / seconds, RESTING_SECONDS / seconds);
    sqlite3_str_appendall(canvas->out, "'/>");
    if (!pin->leaves) return;
    sqlite3_str_appendf(canvas->out,
                        "<animate attributeName='visibility' dur='%gs' repeatCount='indefinite' "
                        "calcMode='discrete' values='visible;hidden' keyTimes='0;%.6f'/>",
                        seconds, (RESTING_SECONDS + playing / ticks * pin->move_count) / seconds);
}

void canvas_pin(const Canvas *canvas, Vector2 centre, const Pin *pin) {
    static const char *const classes[PIN_KINDS] = {"",     "",    "stop", "cut",
                                                   "door", "key", "unit", "unit-goal"};
    if (pin->kind <= PIN_GOAL) {
        canvas_badge(canvas, centre, pin->glyph[0]);
        return;
    }
    /* Units that were larger than their cells would seem to collide. */
    double least = pin->kind >= PIN_UNIT ? 0.15 : 0.5;
    Canvas sign = {canvas->job, canvas->picture, canvas->out, fmax(canvas->scale, least)};
    sqlite3_str_appendf(canvas->out, "<g class='%s' transform='translate(%d %d)'>",
                        classes[pin->kind], centre.x, centre.y);
    if (pin->move_count > 0 || (pin->leaves && canvas->picture->ticks > 0))
        unit_schedule(canvas, pin);
    sqlite3_str_appendf(canvas->out, "<g transform='scale(%.3g)'>", sign.scale / canvas->scale);
    pin_shape(&sign, pin);
    sqlite3_str_appendall(canvas->out, "</g></g>\n");
}

static void unit_trail(const Canvas *canvas, const Pin *pin) {
    sqlite3_str_appendf(canvas->out,
                        "<path class='trail' stroke='%s' stroke-width='3' opacity='.4' d='",
                        unit_ink(pin->number));
    for (uint32_t tick = 0; tick < pin->move_count && canvas_poll(canvas); tick++) {
        Hop hop = canvas->picture->moves.items[pin->first_move + tick];
        if (!spot_equal(hop.from, hop.to)) stroke_hop(canvas, hop);
    }
    sqlite3_str_appendall(canvas->out, "'/>\n");
}

void canvas_draw_pins(const Canvas *canvas) {
    const Pin *pins = canvas->picture->pins.items;
    size_t count = canvas->picture->pins.count;
    for (size_t n = 0; n < count && canvas_has_large_cells(canvas); n++) {
        if (pins[n].move_count > 0) unit_trail(canvas, &pins[n]);
    }
    for (size_t n = 0; n < count && canvas_poll(canvas); n++) {
        if (spot_shown(pins[n].spot))
            canvas_pin(canvas, canvas_centre(canvas, pins[n].spot), &pins[n]);
    }
}
