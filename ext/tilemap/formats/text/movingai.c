/* A map of the Moving AI benchmarks: a header that gives the size, then a character a cell. */
#include "tilemap/formats/formats.h"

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

bool movingai_read(Job *job, Scene *scene, Lexer *lexer, const Request *request) {
    (void)request;
    Area area = {0};
    scene->moves = "8";
    if (!movingai_keyword(job, lexer, "type") || !movingai_keyword(job, lexer, "octile") ||
        !movingai_side(job, lexer, "height", &area.height) ||
        !movingai_side(job, lexer, "width", &area.width) || !movingai_keyword(job, lexer, "map") ||
        !scene_reserve(job, scene, area.width * area.height))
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
        for (; width > area.width && scene->cells.items[scene->cells.count - 1] == ' '; width--)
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
    return scene_add_sole_layer(job, scene, CELL_CHARACTER) && scene_add_block(job, scene, area);
}
