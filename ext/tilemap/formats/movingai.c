/* A map of the Moving AI benchmarks: a header that gives the size, then a character a cell. */
#include "tilemap/formats/formats.h"

static bool movingai_unexpected(Job *job, const char *expected, Value found) {
    return job_fail(job,
                    "expected %s, but found %s; a Moving AI map begins with the lines "
                    "'type octile', 'height N', 'width N' and 'map'",
                    expected, value_shown(&found).text);
}

static bool movingai_keyword(Job *job, Scan *scan, const char *keyword) {
    Value word = scan_word(scan);
    return text_is(word, keyword) || movingai_unexpected(job, keyword, word);
}

static bool movingai_side(Job *job, Scan *scan, const char *keyword, int64_t *side) {
    if (!movingai_keyword(job, scan, keyword)) return false;
    Value number = text_as_number(scan_word(scan));
    *side = number.integer;
    return (number.is_integer && *side >= 1 && *side <= INT32_MAX) ||
           movingai_unexpected(job, "a number of cells", number);
}

bool movingai_read(Job *job, Map *map, Scan *scan, const Request *request) {
    (void)request;
    Area area = {0};
    map->moves = "8";
    if (!movingai_keyword(job, scan, "type") || !movingai_keyword(job, scan, "octile") ||
        !movingai_side(job, scan, "height", &area.height) ||
        !movingai_side(job, scan, "width", &area.width) || !movingai_keyword(job, scan, "map") ||
        !map_reserve(job, map, area.width * area.height))
        return false;
    while (!scan_at_line_end(scan) && scan_at_space(scan))
        scan->at++;
    if (!scan_at_line_end(scan)) return movingai_unexpected(job, "a new line", scan_word(scan));

    for (int64_t y = 0, width; y < area.height; y++) {
        if (!scan_take_line_end(scan)) {
            return job_fail(job, "the map ends after %lld of its %lld rows; get the whole file",
                            (long long)y, (long long)area.height);
        }
        if (!text_read_row(job, map, scan, &width)) return false;
        for (; width > area.width && map->cells.items[map->cells.count - 1] == ' '; width--)
            map->cells.count--;
        if (width != area.width) {
            return job_fail(job, "the row has %lld cells, but the width is %lld; make them agree",
                            (long long)width, (long long)area.width);
        }
    }
    scan_skip_space(scan);
    if (!scan_done(scan)) {
        return job_fail(job, "the map goes on past its height of %lld rows; make them agree",
                        (long long)area.height);
    }
    return map_add_sole_layer(job, map, CELL_CHARACTER) && map_add_block(job, map, area);
}
