/* Maps drawn in text, where a line is a row and a character is a cell. In plain text rows are of
 * any length. A map of the Moving AI benchmarks has a header that gives its size. */
#include "tilemap/formats/formats.h"

/* Accents, the zero-width joiner, keycaps, variation selectors and skin tones. They take no room on
 * the screen, so as cells they would shift the rest of their row unseen. */
static bool text_joins_previous(Lexer next, uint32_t *code) {
    return lexer_take_character(&next, code) &&
           ((*code >= 0x300 && *code <= 0x36f) || *code == 0x200d || *code == 0x20e3 ||
            (*code >= 0xfe00 && *code <= 0xfe0f) || (*code >= 0x1f3fb && *code <= 0x1f3ff));
}

/* Adds a cell for each character up to the end of the line, and stays there. */
static bool text_read_row(Job *job, Scene *scene, Lexer *lexer, int64_t *width) {
    for (*width = 0; !lexer_at_line_end(lexer); ++*width) {
        int size = utf8_size(*lexer->at);
        uint32_t code;
        if (size > 1 && text_joins_previous(*lexer, &code)) {
            return job_fail(job,
                            "U+%04X joins the character before it, at x=%lld; draw each cell "
                            "with a single code point",
                            code, (long long)*width - 1);
        }
        uint32_t cell = 0;
        for (int i = 0; i < size; i++)
            cell |= (uint32_t)(uint8_t)*lexer->at++ << 8 * i;
        if (!scene_add_cell(job, scene, cell) || !job_work(job, 1)) return false;
    }
    return true;
}

bool text_read(Job *job, Scene *scene, Lexer *lexer) {
    if (!scene_add_layer(job, scene, CELL_CHARACTER)) return false;
    scene->area = (Area){0, 0, 1, 1}; /* blank lines at the top are a part of the map */
    Area row = {.height = 1};
    do {
        if (!text_read_row(job, scene, lexer, &row.width)) return false;
        if (row.width > 0 && !scene_add_block(job, scene, row)) return false;
        row.y++;
    } while (lexer_take_line_end(lexer));
    return true;
}

static bool movingai_unexpected(Job *job, const char *expected, Value found) {
    return job_fail(job,
                    "expected %s, but found %s; a Moving AI map begins with the lines "
                    "'type octile', 'height N', 'width N' and 'map'",
                    expected, value_shown(&found).text);
}

static bool movingai_keyword(Job *job, Lexer *lexer, const char *keyword) {
    Value word = lexer_word(lexer);
    return text_is(word, keyword) || movingai_unexpected(job, keyword, word);
}

static bool movingai_side(Job *job, Lexer *lexer, const char *keyword, int64_t *side) {
    if (!movingai_keyword(job, lexer, keyword)) return false;
    Value number = number_of_text(lexer_word(lexer));
    *side = number.integer;
    return (number.is_integer && *side >= 1 && *side <= INT32_MAX) ||
           movingai_unexpected(job, "a number of cells", number);
}

bool movingai_read(Job *job, Scene *scene, Lexer *lexer) {
    Area area = {0};
    scene->moves = "8";
    if (!movingai_keyword(job, lexer, "type") || !movingai_keyword(job, lexer, "octile") ||
        !movingai_side(job, lexer, "height", &area.height) ||
        !movingai_side(job, lexer, "width", &area.width) || !movingai_keyword(job, lexer, "map") ||
        !scene_check_cells(job, area_cells(area)) ||
        !VEC_RESERVE(job, &scene->cells, area_cells(area)))
        return false;
    while (!lexer_at_line_end(lexer) && lexer_at_space(lexer))
        lexer->at++;
    if (!lexer_at_line_end(lexer)) return movingai_unexpected(job, "a new line", lexer_word(lexer));

    for (int64_t y = 0, width; y < area.height; y++) {
        if (!lexer_take_line_end(lexer)) {
            return job_fail(job, "the map ends after %lld of its %lld rows; get the whole file",
                            (long long)y, (long long)area.height);
        }
        if (!text_read_row(job, scene, lexer, &width)) return false;
        for (; width > area.width && VEC_LAST(&scene->cells) == ' '; width--)
            scene->cells.count--;
        if (width != area.width) {
            return job_fail(job, "the row has %lld cells, but the width is %lld; make them agree",
                            (long long)width, (long long)area.width);
        }
    }
    lexer_skip_space(lexer);
    if (!lexer_done(lexer)) {
        return job_fail(job, "the map goes on past its height of %lld rows; make them agree",
                        (long long)area.height);
    }
    return scene_add_layer(job, scene, CELL_CHARACTER) && scene_add_block(job, scene, area);
}
