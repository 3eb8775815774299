/* Netpbm's grey map: P5, whose samples are bytes, or P2, whose samples are text. */
#include "tilemap/formats/formats.h"

static bool pgm_at_space(const Lexer *lexer) {
    return lexer_at_space(lexer) || lexer_peek(lexer) == '\v' || lexer_peek(lexer) == '\f';
}

static void pgm_skip_comment(Lexer *lexer) {
    if (!lexer_take(lexer, '#')) return;
    while (!lexer_at_line_end(lexer))
        lexer->at++;
}

static void pgm_skip_gap(Lexer *lexer) {
    for (pgm_skip_comment(lexer); pgm_at_space(lexer); pgm_skip_comment(lexer))
        lexer->at++;
}

static bool pgm_cut_off(Job *job) {
    return job_fail(job, "the PGM ends too soon; get the whole file, or correct its size");
}

/* The next decimal number. On failure it is `least`, and the lexer stays on the first fault. */
static uint32_t pgm_number(Job *job, Lexer *lexer, const char *what, uint32_t least,
                           uint32_t most) {
    if (!job_ok(job)) return least;
    pgm_skip_gap(lexer);
    if (lexer_done(lexer)) pgm_cut_off(job);
    const char *start = lexer->at;
    uint64_t number = 0;
    lexer_digits(lexer, &number);
    bool ended = lexer_done(lexer) || pgm_at_space(lexer) || *lexer->at == '#';
    if (lexer->at > start && ended && number >= least && number <= most) return (uint32_t)number;
    lexer->at = start;
    job_fail(job, "%s must be a whole number from %u to %u; correct it", what, least, most);
    return least;
}

/* The samples of P5. The caller has checked that the file is long enough. */
static bool pgm_read_bytes(Job *job, Lexer *lexer, uint32_t white, uint32_t *cells, size_t count) {
    size_t size = white > UINT8_MAX ? 2 : 1;
    for (size_t i = 0; i < count; i++, lexer->at += size) {
        const uint8_t *bytes = (const uint8_t *)lexer->at;
        uint32_t grey = size == 2 ? (uint32_t)bytes[0] << 8 | bytes[1] : bytes[0];
        if (grey > white)
            return job_fail(job,
                            "a pixel is %u, which is over the maxval of %u; save the file again",
                            grey, white);
        if (i % 64 == 0 && !job_work(job, 64)) return false;
        cells[i] = grey + 1;
    }
    return true;
}

static bool pgm_read_image(Job *job, Scene *scene, Lexer *lexer, bool plain) {
    Area area = {.width = pgm_number(job, lexer, "the width", 1, INT32_MAX)};
    area.height = pgm_number(job, lexer, "the height", 1, INT32_MAX);
    uint32_t white = pgm_number(job, lexer, "maxval", 1, UINT16_MAX);
    if (!scene_check_cells(job, area_cells(area))) return false;
    scene->pixels.white = white;
    scene->number_type = (NpyType){'u', .size = white > UINT8_MAX ? 2 : 1};
    /* One byte ends the header. The first sample may look like white space too. */
    pgm_skip_comment(lexer);
    bool carriage_return = !lexer_done(lexer) && *lexer->at++ == '\r';
    if (lexer_left(lexer) < area_cells(area) * (plain ? 1 : scene->number_type.size)) {
        lexer->at = lexer->end;
        return pgm_cut_off(job);
    }
    scene_add_layer(job, scene, CELL_PIXEL);
    uint32_t *cells = scene_new_block(job, scene, area);
    if (cells && !plain) pgm_read_bytes(job, lexer, white, cells, area_cells(area));
    for (size_t i = 0; cells && plain && i < area_cells(area) && job_ok(job) && job_work(job, 1);
         i++)
        cells[i] = pgm_number(job, lexer, "a pixel", 0, white) + 1;
    if (!job_ok(job)) return false;
    /* After a CR, a byte to spare means that the header ended in CRLF, which moved every pixel. */
    while ((plain || !carriage_return) && pgm_at_space(lexer))
        lexer->at++;
    if (plain) pgm_skip_gap(lexer);
    return lexer_done(lexer) ||
           job_fail(job,
                    "the PGM goes on past its %lld by %lld pixels; keep one image to a file, "
                    "and do not change its line ends",
                    (long long)area.width, (long long)area.height);
}

bool pgm_read(Job *job, Scene *scene, Lexer *lexer) {
    lexer_skip_byte_order_mark(lexer);
    bool plain = lexer_take_text(lexer, "P2");
    if (!plain && !lexer_take_text(lexer, "P5"))
        return format_mismatch(job, "a PGM, with P5 or P2");
    if (pgm_read_image(job, scene, lexer, plain)) return true;
    return plain ? blame_line(job, lexer)
                 : blame(job, "byte %lld", (long long)(lexer->at - lexer->start));
}
