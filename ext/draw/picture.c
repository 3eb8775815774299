#include "draw/picture.h"

#include <math.h>
#include <stdlib.h>

void picture_free(Picture *picture) {
    mem_free(picture->patches);
    mem_free(picture->path.items);
    mem_free(picture->pins.items);
    mem_free(picture->moves.items);
    mem_free(picture->links.items);
    mem_free(picture->thin_walls.items);
    mem_free(picture->crossings.items);
    mem_free(picture->opened.items);
    mem_free(picture->closed.items);
    mem_free(picture->parents.items);
    mem_free(picture->caption);
}

Vector2 picture_place(const Picture *picture, Spot spot) {
    Tiling tiling = picture->tiling;
    Vector2 place = {2 * spot.x, 2 * spot.y};
    int odd = tiling == TILING_ODD_ROWS || tiling == TILING_ODD_COLUMNS;
    if (tiling == TILING_AXIAL)
        place.x += spot.y;
    else if (picture_offsets_columns(picture))
        place.y += ((picture->viewport.x.first ^ spot.x) & 1) == odd;
    else if (tiling != TILING_SQUARE)
        place.x += ((picture->viewport.y.first ^ spot.y) & 1) == odd;
    return place;
}

Vector2 picture_last_place(const Picture *picture) {
    int last_row = viewport_height(&picture->viewport) - 1;
    Vector2 place = {2 * (viewport_width(&picture->viewport) - 1), 2 * last_row};
    if (picture_offsets_columns(picture))
        place.y++;
    else if (picture->tiling != TILING_SQUARE)
        place.x += picture->tiling == TILING_AXIAL ? last_row : 1;
    return place;
}

bool picture_joins(const Picture *picture, Hop hop) {
    if (!spot_shown(hop.from) || hop.from.floor != hop.to.floor) return false;
    Vector2 from = picture_place(picture, hop.from);
    Vector2 to = picture_place(picture, hop.to);
    return from.x + hop.way.x == to.x && from.y + hop.way.y == to.y;
}

bool hops_rise(const Hops *hops, int rise) {
    for (size_t i = 0; i < hops->count; i++) {
        if (hops->items[i].rise == rise) return true;
    }
    return false;
}

Pin pin_new(Spot spot, PinKind kind, uint32_t number) {
    static const char letters[PIN_KINDS] = {'S', 'G', '*', '#', 'D', 'k', 'a', 'A'};
    Pin pin = {spot, kind, number, .glyph = {letters[kind], kind == PIN_CUT ? '#' : ' '}};
    if (kind >= PIN_UNIT) pin.glyph[0] = (char)(letters[kind] + (int)(number % 26));
    if ((kind == PIN_DOOR || kind == PIN_KEY) && number < 10) pin.glyph[1] = (char)('0' + number);
    if (kind == PIN_STOP && number < 100) sqlite3_snprintf(3, pin.glyph, "%-2d", (int)number);
    return pin;
}

const char *pin_label(PinKind kind) {
    static const char *const labels[PIN_KINDS] = {
        "start", "goal", "stop, in its turn", "cut", "door", "key", "unit", "its goal"};
    return labels[kind];
}

CostShown cost_shown(double cost) {
    CostShown shown;
    if (cost >= 1e5 && cost <= 0x1p53)
        sqlite3_snprintf(sizeof shown.text, shown.text, "%lld", llround(cost));
    else
        sqlite3_snprintf(sizeof shown.text, shown.text, "%.6g", cost);
    return shown;
}

static int shade_order(const void *a, const void *b) {
    double first = *(const double *)a;
    double second = *(const double *)b;
    return (first > second) - (first < second);
}

/* Lists the distinct costs of the open cells in rising order, and returns how many. */
static size_t shade_costs(const Picture *picture, double *costs) {
    size_t count = 0;
    for (size_t i = 0; i < picture_area(picture); i++) {
        if (isfinite(picture->patches[i].cost)) costs[count++] = picture->patches[i].cost;
    }
    qsort(costs, count, sizeof *costs, shade_order);
    size_t distinct = 0;
    for (size_t i = 0; i < count; i++) {
        if (distinct == 0 || costs[i] != costs[distinct - 1]) costs[distinct++] = costs[i];
    }
    return distinct;
}

/* Shades go by rank, so that one huge cost does not leave all the others alike. */
bool picture_shade(Job *job, Picture *picture) {
    /* A few costs get shades that lie well apart. */
    static const uint8_t spreads[SHADES + 1][SHADES] = {{0},       {0},          {0, 3},
                                                        {0, 2, 4}, {0, 2, 3, 4}, {0, 1, 2, 3, 4}};
    const int label_size = sizeof picture->labels[0];
    double *costs = mem_alloc(job, picture_area(picture), sizeof *costs);
    if (!costs) return false;
    size_t distinct = shade_costs(picture, costs);
    size_t shades = distinct < SHADES ? distinct : SHADES;
    double max_price[SHADES] = {0};
    for (size_t i = 0; i < shades; i++) {
        double cheapest = costs[distinct * i / shades];
        max_price[i] = costs[distinct * (i + 1) / shades - 1];
        sqlite3_snprintf(label_size, picture->labels[spreads[shades][i]], "%s%s%s%s",
                         i == 0 ? "cost " : "", cost_shown(cheapest).text,
                         cheapest < max_price[i] ? " to " : "",
                         cheapest < max_price[i] ? cost_shown(max_price[i]).text : "");
    }
    mem_free(costs);
    sqlite3_snprintf(label_size, picture->labels[FILL_WALL], "wall");
    sqlite3_snprintf(label_size, picture->labels[FILL_ABSENT], "no cell");
    sqlite3_snprintf(label_size, picture->labels[FILL_UNREAD], "not read");

    for (size_t i = 0; i < picture_area(picture); i++) {
        Patch *patch = &picture->patches[i];
        patch->fill = patch->unread ? FILL_UNREAD : isnan(patch->cost) ? FILL_ABSENT : FILL_WALL;
        for (size_t rank = shades; rank > 0 && patch->cost <= max_price[rank - 1]; rank--)
            patch->fill = spreads[shades][rank - 1];
        picture->uses[patch->fill] = true;
        picture->avoids |= patch->avoided;
        picture->surcharges |= patch->surcharged;
    }
    return job_work(job, picture_area(picture));
}

/* The length of the UTF-8 character at `text` if it is well formed and prints, or else 0. */
static int caption_printable(const unsigned char *text) {
    static const uint32_t least[] = {0, 0x20, 0xa0, 0x800, 0x10000};
    if (*text < 0x80) return *text >= least[1] && *text != 0x7f;
    if (*text < 0xc0 || *text >= 0xf8) return 0;
    int length = 2 + (*text >= 0xe0) + (*text >= 0xf0);
    uint32_t code = *text & (0x7fU >> length);
    for (int i = 1; i < length; i++) {
        if ((text[i] & 0xc0) != 0x80) return 0;
        code = code << 6 | (text[i] & 0x3fU);
    }
    bool reorders = (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
    bool is_character = code >= least[length] && code <= 0x10ffff &&
                        (code < 0xd800 || code > 0xdfff) && code != 0xfffe && code != 0xffff;
    return is_character && !reorders ? length : 0;
}

void caption_quote(sqlite3_str *caption, const char *text) {
    enum { MAX_QUOTED = 40 };
    for (int count = 0; *text && count < MAX_QUOTED; count++) {
        int length = caption_printable((const unsigned char *)text);
        if (length > 0) {
            sqlite3_str_append(caption, text, length);
            text += length;
            continue;
        }
        sqlite3_str_appendall(caption, "\xef\xbf\xbd");
        for (text++; (*text & 0xc0) == 0x80;)
            text++;
    }
    if (*text) sqlite3_str_appendall(caption, "...");
}
