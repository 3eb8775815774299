#include "tilemap/formats/compact.h"

#include <string.h>

typedef struct {
    Job *job;
    Scan scan;
    char *out;
} Compactor;

static bool compact_digits(Scan *scan) {
    const char *start = scan->at;
    while (!scan_done(scan) && (uint8_t)(*scan->at - '0') < 10)
        scan->at++;
    return scan->at > start;
}

static bool compact_number(Scan *scan) {
    scan_take(scan, '-');
    if (!scan_take(scan, '0') && !compact_digits(scan)) return false;
    if (scan_take(scan, '.') && !compact_digits(scan)) return false;
    if (!scan_take(scan, 'e') && !scan_take(scan, 'E')) return true;
    if (!scan_take(scan, '+')) scan_take(scan, '-');
    return compact_digits(scan);
}

/* The text holds no NUL, which strchr would find. */
static bool compact_one_of(Scan *scan, const char *characters) {
    return !scan_done(scan) && strchr(characters, *scan->at) && scan->at++;
}

static bool compact_string(Scan *scan) {
    if (!scan_take(scan, '"')) return false;
    while (!scan_done(scan) && *scan->at != '"' && (uint8_t)*scan->at >= ' ') {
        if (*scan->at++ != '\\' || compact_one_of(scan, "\"\\/bfnrt")) continue;
        if (!scan_take(scan, 'u')) return false;
        for (int i = 0; i < 4; i++) {
            if (!compact_one_of(scan, "0123456789abcdefABCDEF")) return false;
        }
    }
    return scan_take(scan, '"');
}

static bool compact_word(Scan *scan) {
    const char *word = *scan->at == 't' ? "true" : *scan->at == 'f' ? "false" : "null";
    while (*word && scan_take(scan, *word))
        word++;
    return !*word;
}

static bool compact_token(Compactor *compactor, bool (*take)(Scan *scan)) {
    const char *start = compactor->scan.at;
    if (!take(&compactor->scan)) return false;
    while (start < compactor->scan.at)
        *compactor->out++ = *start++;
    return true;
}

static bool compact_mark(Compactor *compactor, char mark) {
    scan_skip_space(&compactor->scan);
    if (!scan_take(&compactor->scan, mark)) return false;
    *compactor->out++ = mark;
    scan_skip_space(&compactor->scan);
    return true;
}

static bool compact_value(Compactor *compactor, int depth) {
    if (scan_done(&compactor->scan) || !job_work(compactor->job, 1)) return false;
    char first = *compactor->scan.at;
    if (first == '"') return compact_token(compactor, compact_string);
    if (first != '[' && first != '{')
        return compact_token(compactor, first >= 'a' ? compact_word : compact_number);
    if (depth == DEEPEST_DOCUMENT)
        return job_fail(compactor->job, "the JSON is nested more than %d deep; flatten it", depth);
    char last = first == '[' ? ']' : '}';
    compact_mark(compactor, first);
    if (compact_mark(compactor, last)) return true;
    do {
        if (first == '{' &&
            !(compact_token(compactor, compact_string) && compact_mark(compactor, ':')))
            return false;
        if (!compact_value(compactor, depth + 1)) return false;
    } while (compact_mark(compactor, ','));
    return compact_mark(compactor, last);
}

char *compact_json(Job *job, Scan *scan) {
    char *text = mem_alloc(job, (size_t)(scan->end - scan->at) + 1, 1);
    if (!text) return NULL;
    Compactor compactor = {job, *scan, text};
    bool valid = compact_value(&compactor, 0) && scan_done(&compactor.scan);
    *compactor.out = '\0';
    *scan = compactor.scan;
    if (valid) return text;
    mem_free(text);
    job_record(job, SQLITE_ERROR,
               scan_done(scan) ? "the JSON does not end with '}'; get the whole file"
                               : "the JSON is malformed; look for a stray comma, quote or comment, "
                                 "or export the file again");
    return NULL;
}
