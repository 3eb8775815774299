#include "tilemap/formats/commas.h"

#include <string.h>

/* Thousands have from one to three digits before their mark, and three after it. */
static bool commas_may_group(Value word, const char *mark) {
    const char *first = word.bytes + (*word.bytes == '-' || *word.bytes == '+');
    if (mark - first < 1 || mark - first > 3 || *first == '0') return false;
    if (word.bytes + word.size - mark != 4) return false;
    return !memchr(mark, 'e', 4) && !memchr(mark, 'E', 4);
}

static void commas_note(MarkUse *use, const Scan *scan, Value word, const char *mark) {
    if (!commas_may_group(word, mark)) {
        use->decimal = true;
    } else if (!use->doubt_at) {
        use->doubt = value_shown(&word);
        use->doubt_at = scan->at;
    }
}

Value commas_number(Commas *commas, const Scan *scan, Value *word) {
    Value number = text_as_number(*word);
    if (number.type == SQLITE_INTEGER || word->size > LONGEST_NUMBER) return number;
    const char *mark = memchr(word->bytes, number.numeric ? '.' : ',', word->size);
    if (!mark) return number;
    if (number.numeric) {
        commas_note(&commas->point, scan, *word, mark);
        return number;
    }
    if (mark == word->bytes + word->size - 1) return number;
    memcpy(commas->respelt, word->bytes, word->size);
    commas->respelt[mark - word->bytes] = '.';
    Value respelt = text_of(commas->respelt, word->size);
    number = text_as_number(respelt);
    if (!number.numeric) return *word;
    commas_note(&commas->comma, scan, *word, mark);
    *word = respelt;
    return number;
}

bool commas_settle(Job *job, const Commas *commas, Scan *scan) {
    const MarkUse *comma = &commas->comma;
    const MarkUse *point = &commas->point;
    bool comma_unclear = comma->doubt_at && (!comma->decimal || point->decimal);
    if (!comma_unclear && !(point->doubt_at && comma->decimal && !point->decimal)) return true;
    const MarkUse *unclear = comma_unclear ? comma : point;
    scan->at = unclear->doubt_at;
    return job_fail(job,
                    "the %s in %s may mark decimals or thousands; write numbers as in 1234.5, "
                    "for instance with replace()",
                    comma_unclear ? "comma" : "point", unclear->doubt.text);
}
