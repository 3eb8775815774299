/* A matrix of values: a record is a row, and a field is a cell. */
#include "tilemap/formats/formats.h"

typedef struct {
    bool numbers, text;
    bool words; /* text of several characters, without quotes */
} CsvContent;

typedef struct {
    Job *job;
    Scene *scene;
    Lexer *lexer;
    char separator;     /* 0 if the first row has one field */
    VEC(char) unquoted; /* the last quoted field */
    Area area;          /* of the rows that are complete */
    bool row_names;     /* the first field of each row is no cell */
    bool last_is_blank; /* in every row so far */
    CsvContent first_row, other_rows;
    Commas commas;
    char plain[MAX_NUMBER_LENGTH], digits[MAX_NUMBER_LENGTH]; /* respellings of the last field */
} Csv;

/* The first row decides. Commas come last, since beside the others they are decimal marks. */
static char csv_find_separator(Lexer row) {
    static const char candidates[] = "\t;,";
    const char *best = strchr(candidates, '\0');
    for (bool quoted = false; quoted ? !lexer_done(&row) : !lexer_at_line_end(&row); row.at++) {
        quoted ^= *row.at == '"';
        const char *found = quoted ? NULL : strchr(candidates, *row.at);
        if (found && found < best) best = found;
    }
    return *best;
}

static bool csv_at_field_end(const Csv *csv) {
    return lexer_at_line_end(csv->lexer) || *csv->lexer->at == csv->separator;
}

static void csv_skip_padding(Csv *csv) {
    while (!csv_at_field_end(csv) && lexer_at_space(csv->lexer))
        csv->lexer->at++;
}

static bool csv_read_quoted(Csv *csv, Value *field) {
    Lexer *lexer = csv->lexer;
    const char *opening = lexer->at - 1;
    csv->unquoted.count = 0;
    while (!lexer_take(lexer, '"') || lexer_peek(lexer) == '"') {
        if (lexer_done(lexer)) {
            lexer->at = opening;
            return job_fail(csv->job, "a quoted field is never closed; add the closing quote");
        }
        if (!VEC_PUSH(csv->job, &csv->unquoted, *lexer->at++)) return false;
    }
    *field = value_of_text(csv->unquoted.count ? csv->unquoted.items : "", csv->unquoted.count);
    csv_skip_padding(csv);
    return csv_at_field_end(csv) ||
           job_fail(csv->job, "text follows a closing quote; double each quote inside a field");
}

/* How many of the field's bytes are among the characters. */
static size_t csv_count(Value field, const char *characters) {
    size_t count = 0;
    for (size_t i = 0; i < field.size; i++)
        count += strchr(characters, field.bytes[i]) != NULL;
    return count;
}

/* Text that is probably not meant as one cell of text. */
static bool csv_check_text(Csv *csv, Value field, bool quoted) {
    if ((quoted || csv->separator) && csv_count(field, ",") && csv_count(field, "0123456789") &&
        csv_count(field, "0123456789,.+-eE '") == field.size) {
        return job_fail(csv->job,
                        "the comma in %s may mark thousands, or part cells; write numbers as in "
                        "1234.5, with one separator between them",
                        value_shown(&field).text);
    }
    if (!quoted && field.size > 1 && csv_count(field, csv->separator ? "\t;," : "\t;, |")) {
        return job_fail(csv->job,
                        "%s looks like several cells; separate every row's cells with one of "
                        "comma, semicolon and tab, have no title, and quote a cell that holds one",
                        value_shown(&field).text);
    }
    return true;
}

/* A quoted field lasts until the next one. */
static bool csv_take_field(Csv *csv, Value *field, bool *quoted) {
    Lexer *lexer = csv->lexer;
    csv_skip_padding(csv);
    *field = value_of_text(lexer->at, 0);
    *quoted = lexer_take(lexer, '"');
    if (*quoted && !csv_read_quoted(csv, field)) return false;
    for (; !csv_at_field_end(csv); lexer->at++)
        field->size++;
    *field = value_trimmed(*field);
    return job_work(csv->job, 1);
}

/* A copy in which the signs that spreadsheets and locales put in numbers are ASCII's: the no-break,
 * narrow, figure and thin spaces, the minus sign and the apostrophe. */
static Value csv_plain(Csv *csv, Value field) {
    static const char *const signs[] = {"\u00a0", "\u202f", "\u2007", "\u2009", "\u2212", "\u2019"};
    static const char in_ascii[] = "    -'";
    size_t size = 0;
    for (Lexer in = lexer_of(field); !lexer_done(&in); size++) {
        size_t i = utf8_size(*in.at) > 1 ? 0 : COUNT_OF(signs);
        while (i < COUNT_OF(signs) && !lexer_take_text(&in, signs[i]))
            i++;
        csv->plain[size] = *(i < COUNT_OF(signs) ? &in_ascii[i] : in.at++);
    }
    return value_trimmed(value_of_text(csv->plain, size));
}

/* A copy without the spaces or apostrophes that mark thousands, as in 1 234 567,5. */
static Value csv_ungrouped(Csv *csv, Value field) {
    Lexer in = lexer_of(field);
    uint64_t unused = 0;
    lexer_sign(&in);
    size_t leading = lexer_digits(&in, &unused);
    if (leading < 1 || leading > 3) return field;
    while (lexer_take(&in, ' ') || lexer_take(&in, '\'')) {
        if (lexer_digits(&in, &unused) != 3) return field;
    }
    size_t size = 0;
    for (const char *at = in.start; at < in.end; at++) {
        if (at >= in.at || (*at != ' ' && *at != '\'')) csv->digits[size++] = *at;
    }
    return value_of_text(csv->digits, size);
}

/* In a file of one column, an unquoted comma is more likely a separator than a decimal mark. */
static Value csv_number(Csv *csv, Value *field, bool quoted) {
    return quoted || csv->separator ? commas_number(&csv->commas, csv->lexer, field)
                                    : number_of_text(*field);
}

static bool csv_add_cell(Csv *csv, Value field, bool quoted) {
    CsvContent *content = csv->area.height == 0 ? &csv->first_row : &csv->other_rows;
    Value number = csv_number(csv, &field, quoted), plain = field;
    if (!number.numeric && field.size <= MAX_NUMBER_LENGTH) {
        plain = csv_plain(csv, field);
        bool spaces_may_separate = !quoted && !csv->separator && csv_count(field, " ");
        Value digits = spaces_may_separate ? plain : csv_ungrouped(csv, plain);
        number = csv_number(csv, &digits, quoted);
        if (number.numeric || digits.size == 0) field = digits;
    }
    if (number.numeric) {
        content->numbers = true;
    } else if (field.size > 0) {
        content->text = true;
        content->words |= !quoted && field.size > (size_t)utf8_size(*field.bytes);
        if (!csv_check_text(csv, plain, quoted)) return false;
    }

    Scene *scene = csv->scene;
    StringId cell = field.size ? scene_add_string(csv->job, scene, field.bytes, field.size) : 0;
    return scene_add_cell(csv->job, scene, cell);
}

/* Skips the header, and takes the width from it. */
static bool csv_read_header(Csv *csv) {
    Value field;
    bool quoted;
    do {
        if (!csv_take_field(csv, &field, &quoted)) return false;
        if (csv->area.width++ == 0) csv->row_names = field.size == 0;
    } while (lexer_take(csv->lexer, csv->separator));
    csv->area.width -= csv->row_names;
    csv->last_is_blank = field.size == 0;
    return (csv->area.width > 0 && lexer_take_line_end(csv->lexer)) ||
           job_fail(csv->job, "there are no cells under the header; remove the option \"header\"");
}

/* Removes the last cell from each complete row. `pending` cells follow those rows. */
static void csv_narrow(Csv *csv, size_t pending) {
    uint32_t *cells = csv->scene->cells.items;
    size_t width = (size_t)--csv->area.width;
    size_t height = (size_t)csv->area.height;
    for (size_t y = 1; y <= height; y++)
        memmove(cells + y * width, cells + y * (width + 1),
                (y < height ? width : pending) * sizeof *cells);
    csv->scene->cells.count -= height;
    csv->last_is_blank = false;
}

/* A separator may end some lines and not others. LDtk writes one on every line but the last. */
static bool csv_end_row(Csv *csv, int64_t width, bool blank_line) {
    Area *area = &csv->area;
    Scene *scene = csv->scene;
    bool ends_blank = width > 0 && VEC_LAST(&scene->cells) == 0;
    if (area->width == 0) area->width = width;
    if (width == area->width + 1 && ends_blank) {
        scene->cells.count--;
        ends_blank = false;
    } else if (width == area->width - 1 && csv->last_is_blank && !blank_line && width > 0) {
        csv_narrow(csv, (size_t)width);
    } else if (width != area->width) {
        return job_fail(csv->job,
                        "the row has %lld cells, but the first has %lld; give every row as "
                        "many, with no title or blank line among them",
                        (long long)width, (long long)area->width);
    }
    csv->last_is_blank &= ends_blank;
    area->height++;
    return true;
}

static bool csv_read_rows(Csv *csv) {
    do {
        bool blank_line = lexer_at_line_end(csv->lexer);
        int64_t width = -csv->row_names;
        do {
            Value field;
            bool quoted;
            if (!csv_take_field(csv, &field, &quoted)) return false;
            if (width++ >= 0 && !csv_add_cell(csv, field, quoted)) return false;
        } while (lexer_take(csv->lexer, csv->separator));
        if (!csv_end_row(csv, width, blank_line)) return false;
    } while (lexer_take_line_end(csv->lexer));
    return true;
}

static Value csv_cell(const Csv *csv, int64_t index, size_t skipped) {
    const char *text = scene_string(csv->scene, csv->scene->cells.items[index]);
    size_t size = text ? strlen(text) : 0;
    return size > skipped ? number_of_text(value_of_text(text + skipped, size - skipped))
                          : (Value){0};
}

/* Whether `count` cells, `stride` apart, count up from 0 or 1 after `prefix` characters. */
static bool csv_counts_up(const Csv *csv, int64_t first, int64_t stride, int64_t count,
                          size_t prefix) {
    int64_t start = count > 0 ? csv_cell(csv, first, prefix).integer : -1;
    for (int64_t i = 0; i < count; i++) {
        Value number = csv_cell(csv, first + i * stride, prefix);
        if (number.type != SQLITE_INTEGER || (start != 0 && start != 1) ||
            number.integer != start + i)
            return false;
    }
    return count > 0;
}

/* R and pandas number the rows, and leave the corner empty. R names columns V1, V2 ... */
static bool csv_is_data_frame(const Csv *csv) {
    Area area = csv->area;
    bool names = csv->first_row.text && !csv->first_row.numbers;
    const char *corner = scene_string(csv->scene, csv->scene->cells.items[0]);
    if (corner) {
        return names && !csv->other_rows.text && area.height > 1 && strchr("VX", *corner) &&
               csv_counts_up(csv, 0, 1, area.width, 1);
    }
    return csv_counts_up(csv, area.width, area.width, area.height - 1, 0) &&
           (names || csv_counts_up(csv, 1, 1, area.width - 1, 0));
}

/* As a row of cells, a title or a header would move the whole map down unnoticed. */
static bool csv_check_heading(Csv *csv) {
    bool frame = csv_is_data_frame(csv);
    bool words = csv->first_row.words && !csv->first_row.numbers && csv->other_rows.numbers &&
                 !csv->other_rows.text;
    if (!frame && !words) return true;
    csv->lexer->at = csv->lexer->start;
    return job_fail(csv->job,
                    "%s; pass {\"header\":true} to skip it, or {\"header\":false} if it is cells",
                    frame ? "this looks like a header from R or pandas"
                          : "words above nothing but numbers look like a title or a header");
}

bool csv_read(Job *job, Scene *scene, Lexer *lexer) {
    Csv csv = {job, scene, lexer, .separator = csv_find_separator(*lexer), .last_is_blank = true};
    while (lexer->end > lexer->at && strchr(" \r\n", lexer->end[-1]))
        lexer->end--;
    bool read = (!scene->request.header || csv_read_header(&csv)) && csv_read_rows(&csv) &&
                commas_check(job, &csv.commas, lexer) &&
                (json_member(scene->request.options, "header") || csv_check_heading(&csv));
    mem_free(csv.unquoted.items);
    return read && scene_add_layer(job, scene, CELL_FIELD) && scene_add_block(job, scene, csv.area);
}
