/* Netpbm's grey map: P5, whose samples are bytes, or P2, whose samples are text. */
#include "tilemap/formats/formats.h"

#include <string.h>

static bool pgm_at_space(const Scan *scan) {
    return scan_at_space(scan) || (!scan_done(scan) && (*scan->at == '\v' || *scan->at == '\f'));
}

static void pgm_skip_comment(Scan *scan) {
    if (!scan_take(scan, '#')) return;
    while (!scan_at_line_end(scan))
        scan->at++;
}

static void pgm_skip_gap(Scan *scan) {
    for (pgm_skip_comment(scan); pgm_at_space(scan); pgm_skip_comment(scan))
        scan->at++;
}

static bool pgm_cut_off(Job *job) {
    return job_fail(job, "the PGM ends too soon; get the whole file, or correct its size");
}

static bool pgm_number(Job *job, Scan *scan, const char *what, int64_t least, int64_t most,
                       int64_t *number) {
    pgm_skip_gap(scan);
    if (scan_done(scan)) return pgm_cut_off(job);
    const char *start = scan->at;
    for (*number = 0; !scan_done(scan) && (uint8_t)(*scan->at - '0') < 10 && *number <= most;)
        *number = *number * 10 + (*scan->at++ - '0');
    bool ended = scan_done(scan) || pgm_at_space(scan) || *scan->at == '#';
    if (scan->at > start && ended && *number >= least && *number <= most) return true;
    scan->at = start;
    return job_fail(job, "%s must be a whole number from %lld to %lld; correct it", what,
                    (long long)least, (long long)most);
}

static bool pgm_read_bytes(Job *job, Map *map, Scan *scan, int64_t white) {
    for (size_t size = white > UINT8_MAX ? 2 : 1; map->cells.count < map->block_end;
         scan->at += size) {
        const uint8_t *bytes = (const uint8_t *)scan->at;
        uint32_t grey = size == 2 ? (uint32_t)bytes[0] << 8 | bytes[1] : bytes[0];
        if (grey > white) {
            return job_fail(job,
                            "a pixel is %u, which is over the maxval of %lld; save the file again",
                            grey, (long long)white);
        }
        if (!map_put(job, map, grey + 1)) return false;
    }
    return true;
}

static bool pgm_read_text(Job *job, Map *map, Scan *scan, int64_t white) {
    for (int64_t grey; map->cells.count < map->block_end;) {
        if (!pgm_number(job, scan, "a pixel", 0, white, &grey) ||
            !map_put(job, map, (uint32_t)grey + 1))
            return false;
    }
    return true;
}

static bool pgm_read_image(Job *job, Map *map, Scan *scan, bool plain) {
    Area area = {0};
    int64_t white;
    if (!pgm_number(job, scan, "the width", 1, INT32_MAX, &area.width) ||
        !pgm_number(job, scan, "the height", 1, INT32_MAX, &area.height) ||
        !pgm_number(job, scan, "maxval", 1, UINT16_MAX, &white) ||
        !map_check_cells(job, area.width * area.height))
        return false;
    /* One byte ends the header. The first sample may look like white space too. */
    pgm_skip_comment(scan);
    bool carriage_return = !scan_done(scan) && *scan->at++ == '\r';
    if (scan->end - scan->at < area.width * area.height * (!plain && white > UINT8_MAX ? 2 : 1)) {
        scan->at = scan->end;
        return pgm_cut_off(job);
    }
    if (!map_add_sole_layer(job, map, CELL_PIXEL) || !map_open_block(job, map, area) ||
        !(plain ? pgm_read_text : pgm_read_bytes)(job, map, scan, white))
        return false;
    /* After a CR, a byte to spare means that the header ended in CRLF, which moved every pixel. */
    while ((plain || !carriage_return) && pgm_at_space(scan))
        scan->at++;
    if (plain) pgm_skip_gap(scan);
    return scan_done(scan) ||
           job_fail(job,
                    "the PGM goes on past its %lld by %lld pixels; keep one image to a file, "
                    "and do not change its line ends",
                    (long long)area.width, (long long)area.height);
}

bool pgm_read(Job *job, Map *map, Scan *scan, const Request *request) {
    (void)request;
    if (scan->end - scan->at >= 3 && memcmp(scan->at, "\xef\xbb\xbf", 3) == 0) scan->at += 3;
    bool netpbm = scan_take(scan, 'P');
    bool plain = netpbm && scan_take(scan, '2');
    if (!plain && !(netpbm && scan_take(scan, '5')))
        return format_misfit(job, "a PGM, with P5 or P2");
    if (pgm_read_image(job, map, scan, plain)) return true;
    return plain ? blame(job, "line %lld", (long long)scan_line(scan))
                 : blame(job, "byte %lld", (long long)(scan->at - scan->start));
}
