/* Numbers that are written with a decimal comma. 1,5 can mean one thing only, but 1,500 and 1.500
 * may each mark thousands, so the rest of the file has to say which mark is the decimal one. */
#include "tilemap/formats/formats.h"

/* Thousands have from one to three digits before their mark, and three after it. */
static bool commas_may_mark_thousands(Value word, const char *mark) {
    const char *first = word.bytes + (*word.bytes == '-' || *word.bytes == '+');
    if (mark - first < 1 || mark - first > 3 || *first == '0') return false;
    if (word.bytes + word.size - mark != 4) return false;
    return !memchr(mark, 'e', 4) && !memchr(mark, 'E', 4);
}

static void commas_note(MarkUse *use, const Lexer *lexer, Value word, const char *mark) {
    if (!commas_may_mark_thousands(word, mark)) {
        use->decimal = true;
    } else if (!use->ambiguous_at) {
        use->ambiguous = value_shown(&word);
        use->ambiguous_at = lexer->at;
    }
}

Value commas_number(Commas *commas, const Lexer *lexer, Value *word) {
    Value number = number_of_text(*word);
    if (number.type == SQLITE_INTEGER || word->size > MAX_NUMBER_LENGTH) return number;
    const char *mark = memchr(word->bytes, number.numeric ? '.' : ',', word->size);
    if (!mark) return number;
    if (number.numeric) {
        commas_note(&commas->point, lexer, *word, mark);
        return number;
    }
    if (mark == word->bytes + word->size - 1) return number;
    memcpy(commas->respelt, word->bytes, word->size);
    commas->respelt[mark - word->bytes] = '.';
    Value respelt = value_of_text(commas->respelt, word->size);
    number = number_of_text(respelt);
    if (!number.numeric) return *word;
    commas_note(&commas->comma, lexer, *word, mark);
    *word = respelt;
    return number;
}

bool commas_check(Job *job, const Commas *commas, Lexer *lexer) {
    const MarkUse *comma = &commas->comma;
    const MarkUse *point = &commas->point;
    bool comma_unclear = comma->ambiguous_at && (!comma->decimal || point->decimal);
    if (!comma_unclear && !(point->ambiguous_at && comma->decimal && !point->decimal)) return true;
    const MarkUse *unclear = comma_unclear ? comma : point;
    lexer->at = unclear->ambiguous_at;
    return job_fail(job,
                    "the %s in %s may mark decimals or thousands; write numbers as in 1234.5, "
                    "for instance with replace()",
                    comma_unclear ? "comma" : "point", unclear->ambiguous.text);
}
