/* Doors and keys in a picture. Each name has a number, which the caption explains. */
#include "api/draw/draw.h"

enum { MAX_NAMES_IN_CAPTION = 12, NAMES_IN_A_LINE = 4 };

static void caption_name(sqlite3_str *caption, uint32_t number, const Value *name) {
    if (number == MAX_NAMES_IN_CAPTION) sqlite3_str_appendall(caption, " ...");
    if (number >= MAX_NAMES_IN_CAPTION) return;
    sqlite3_str_appendf(caption, "%s%u ",
                        number == 0                ? "Doors and keys: "
                        : number % NAMES_IN_A_LINE ? ", "
                                                   : ",\n",
                        number + 1);
    caption_quote(caption, value_shown(name).text);
}

static void pin_named_points(Drawing *drawing, const Points *points, PinKind kind, Keys *names,
                             sqlite3_str *caption) {
    Job *job = drawing->job;
    for (size_t n = 0; points && n < points->sites.list.count && job_work(job, 1) && job_ok(job);
         n++) {
        Spot spot = drawing_spot(drawing, points->sites.list.items[n].point);
        if (!spot_shown(spot)) continue;
        Value name = points_name(points, n);
        name_of_value(&name);
        size_t known = names->records.count;
        uint32_t number = keys_add(job, names, value_key(&name));
        if (number == known) caption_name(caption, number, &name);
        drawing->picture.pinned[kind] = true;
        (void)VEC_PUSH(job, &drawing->picture.pins, pin_new(spot, kind, number + 1));
    }
}

void draw_locks(const Call *call, Drawing *drawing, sqlite3_str *caption) {
    Keys names = {0};
    pin_named_points(drawing, call->doors, PIN_DOOR, &names, caption);
    pin_named_points(drawing, call->keys, PIN_KEY, &names, caption);
    if (names.records.count > 0) sqlite3_str_appendall(caption, "\n");
    keys_free(&names);
}
