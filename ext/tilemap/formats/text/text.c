/* A map drawn in text: a line is a row, of any length, and a character is a cell. */
#include "tilemap/formats/formats.h"

/* Accents, the zero-width joiner, keycaps, variation selectors and skin tones. They take no room on
 * the screen, so as cells they would shift the rest of their row unseen. */
static bool text_joins_previous(uint32_t code) {
    return (code >= 0x300 && code <= 0x36f) || code == 0x200d || code == 0x20e3 ||
           (code >= 0xfe00 && code <= 0xfe0f) || (code >= 0x1f3fb && code <= 0x1f3ff);
}

bool text_read_row(Job *job, Scene *scene, Lexer *lexer, int64_t *width) {
    for (*width = 0; !lexer_at_line_end(lexer); ++*width) {
        int size = utf8_size(*lexer->at);
        if (size > 1 && text_joins_previous(utf8_code(lexer->at))) {
            return job_fail(job,
                            "U+%04X joins the character before it, at x=%lld; draw each cell "
                            "with a single code point",
                            utf8_code(lexer->at), (long long)*width - 1);
        }
        if (!scene_reserve(job, scene, 1) || !job_work(job, 1)) return false;
        uint32_t cell = 0;
        for (int i = 0; i < size; i++)
            cell |= (uint32_t)(uint8_t)*lexer->at++ << 8 * i;
        scene->cells.items[scene->cells.count++] = cell;
    }
    return true;
}

bool text_read(Job *job, Scene *scene, Lexer *lexer, const Request *request) {
    (void)request;
    if (!scene_add_sole_layer(job, scene, CELL_CHARACTER)) return false;
    scene->area = (Area){0, 0, 1, 1}; /* blank lines at the top are a part of the map */
    Area row = {.height = 1};
    do {
        if (!text_read_row(job, scene, lexer, &row.width)) return false;
        if (row.width > 0 && !scene_add_block(job, scene, row)) return false;
        row.y++;
    } while (lexer_take_line_end(lexer));
    return true;
}
