/* A matrix of values, without a header: a record is a row, and a field is a cell. */
#include "tilemap/formats/formats.h"

#include <string.h>

typedef struct {
    bool numbers, text;
    bool words; /* text of several characters, without quotes */
} CsvContent;

typedef struct {
    Job *job;
    Map *map;
    Scan *scan;
    char separator;     /* 0 if the first row has one field */
    VEC(char) unquoted; /* the last quoted field */
    Area area;          /* of the rows that are complete */
    CsvContent first_row, other_rows;
} Csv;

/* The first row decides. Commas come last, since beside the others they are decimal marks. */
static char csv_find_separator(Scan row) {
    static const char candidates[] = "\t;,";
    const char *best = strchr(candidates, '\0');
    for (bool quoted = false; quoted ? !scan_done(&row) : !scan_at_line_end(&row); row.at++) {
        quoted ^= *row.at == '"';
        const char *found = quoted ? NULL : strchr(candidates, *row.at);
        if (found && found < best) best = found;
    }
    return *best;
}

static bool csv_at_field_end(const Csv *csv) {
    return scan_at_line_end(csv->scan) || *csv->scan->at == csv->separator;
}

static void csv_skip_padding(Csv *csv) {
    while (!csv_at_field_end(csv) && scan_at_space(csv->scan))
        csv->scan->at++;
}

static bool csv_read_quoted(Csv *csv, Value *field) {
    Scan *scan = csv->scan;
    const char *opening = scan->at - 1;
    csv->unquoted.count = 0;
    while (!scan_take(scan, '"') || (!scan_done(scan) && *scan->at == '"')) {
        if (scan_done(scan)) {
            scan->at = opening;
            return job_fail(csv->job, "a quoted field is never closed; add the closing quote");
        }
        if (!VEC_PUSH(csv->job, &csv->unquoted, *scan->at++)) return false;
    }
    *field = text_of(csv->unquoted.count ? csv->unquoted.items : "", csv->unquoted.count);
    csv_skip_padding(csv);
    return csv_at_field_end(csv) ||
           job_fail(csv->job, "text follows a closing quote; double each quote inside a field");
}

static bool csv_holds_any(Value field, const char *characters) {
    for (size_t i = 0; i < field.size; i++) {
        if (strchr(characters, field.bytes[i])) return true;
    }
    return false;
}

static bool csv_is_number_with_comma(Value field) {
    for (size_t i = 0; i < field.size; i++) {
        if (!strchr("0123456789,.+-eE ", field.bytes[i])) return false;
    }
    return csv_holds_any(field, ",") && csv_holds_any(field, "0123456789");
}

/* Text that is probably not meant as one cell of text. */
static bool csv_check_text(Csv *csv, Value field, bool quoted) {
    if ((quoted || csv->separator) && csv_is_number_with_comma(field)) {
        return job_fail(csv->job,
                        "the comma in %s may mark decimals or thousands; write numbers as in "
                        "1234.5, for instance with replace(data, ',', '.')",
                        value_shown(&field).text);
    }
    if (!quoted && field.size > 1 && csv_holds_any(field, csv->separator ? "\t;," : "\t;, |")) {
        return job_fail(csv->job,
                        "%s looks like several cells; separate every row's cells with one of "
                        "comma, semicolon and tab, have no title, and quote a cell that holds one",
                        value_shown(&field).text);
    }
    return true;
}

static bool csv_read_field(Csv *csv) {
    Scan *scan = csv->scan;
    csv_skip_padding(csv);
    Value field = text_of(scan->at, 0);
    bool quoted = scan_take(scan, '"');
    if (quoted && !csv_read_quoted(csv, &field)) return false;
    for (; !csv_at_field_end(csv); scan->at++)
        field.size++;
    field = value_trimmed(field);
    CsvContent *content = csv->area.height == 0 ? &csv->first_row : &csv->other_rows;
    if (text_as_number(field).numeric) {
        content->numbers = true;
    } else if (field.size > 0) {
        content->text = true;
        content->words |= !quoted && field.size > (size_t)utf8_size(*field.bytes);
        if (!csv_check_text(csv, field, quoted)) return false;
    }

    Map *map = csv->map;
    MapString cell = field.size ? map_add_string(csv->job, map, field.bytes, field.size) : 0;
    if (!map_reserve(csv->job, map, 1)) return false;
    map->cells.items[map->cells.count++] = cell;
    return job_work(csv->job, 1);
}

static bool csv_read_rows(Csv *csv) {
    Area *area = &csv->area;
    do {
        int64_t width = 0;
        do {
            if (!csv_read_field(csv)) return false;
            width++;
        } while (scan_take(csv->scan, csv->separator));
        if (area->height++ == 0) area->width = width;
        if (width != area->width) {
            return job_fail(csv->job,
                            "the row has %lld cells, but the first has %lld; give every row as "
                            "many, with no title or blank line among them",
                            (long long)width, (long long)area->width);
        }
    } while (scan_take_line_end(csv->scan));
    return true;
}

/* As a row of cells, a title or a header would move the whole map down unnoticed. */
static bool csv_check_heading(Csv *csv) {
    bool heading = csv->first_row.words && !csv->first_row.numbers && csv->other_rows.numbers &&
                   !csv->other_rows.text;
    if (!heading) return true;
    csv->scan->at = csv->scan->start;
    return job_fail(csv->job, "words above nothing but numbers look like a title or a header; "
                              "remove the line, or quote the words if they are cells");
}

bool csv_read(Job *job, Map *map, Scan *scan) {
    Csv csv = {job, map, scan, .separator = csv_find_separator(*scan)};
    while (scan->end > scan->at && strchr(" \r\n", scan->end[-1]))
        scan->end--;
    bool read = csv_read_rows(&csv) && csv_check_heading(&csv);
    mem_free(csv.unquoted.items);
    return read && map_add_sole_layer(job, map, CELL_FIELD) && map_add_block(job, map, csv.area);
}
