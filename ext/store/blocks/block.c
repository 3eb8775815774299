#include "store/blocks/block.h"

#include "base/packing.h"
#include "host/json.h"

bool block_add_line(Job *job, Block *block, size_t first, size_t count, Point at) {
    if (count == 0) return true;
    Point end = {(int64_t)count - 1, at.y, at.z};
    if (!VEC_RESERVE(job, &block->pieces, 1) || !job_work(job, 1)) return false;
    assert(block->pieces.items);
    /* It joins the last piece if it is one more row of that. */
    Piece *last = block->pieces.count ? &VEC_LAST(&block->pieces) : NULL;
    if (last && point_equal(last->box.high, (Point){end.x, end.y - 1, end.z})) {
        if (last->box.low.y == last->box.high.y) last->stride.y = (int64_t)(first - last->first);
        if (piece_offset(last, at) == first) {
            last->box.high.y++;
            return true;
        }
    }
    block->pieces.items[block->pieces.count++] =
        (Piece){{at, end}, first, {block->type.size, 0, 0}};
    return true;
}

/* The size of the UTF-8 character at `at`, or 0 if it is malformed. Combining accents and variation
 * selectors, as in many emoji, count as part of the character before them. */
static size_t character_size(const uint8_t *at, const uint8_t *end) {
    size_t size = *at < 0x80 ? 1 : *at < 0xc2 ? 0 : *at < 0xe0 ? 2 : *at < 0xf0 ? 3 : 4;
    for (size_t i = 1; i < size; i++) {
        if (at + i == end || (at[i] & 0xc0) != 0x80) return 0;
    }
    while (size > 0 && end - (at + size) >= 2) {
        const uint8_t *next = at + size;
        if (next[0] == 0xcc || (next[0] == 0xcd && next[1] < 0xb0))
            size += 2;
        else if (end - next >= 3 && next[0] == 0xef && next[1] == 0xb8 && next[2] < 0x90)
            size += 3;
        else
            break;
    }
    return size;
}

/* ASCII text, in which no byte has its top bit set, is read in place. Other text is split into
 * values. */
static void block_begin_text(Block *block, const char *bytes, size_t size) {
    uint64_t bits = 0;
    size_t at = 0;
    for (; at + sizeof bits <= size; at += sizeof bits)
        bits |= bytes_get((const uint8_t *)bytes + at, sizeof bits);
    for (; at < size; at++)
        bits |= (uint8_t)bytes[at];
    block->data = bits & 0x8080808080808080U ? NULL : (const uint8_t *)bytes;
    block->characters = true;
}

static bool block_add_text_line(Job *job, Block *block, const char *line, size_t size, int64_t y) {
    const uint8_t *at = (const uint8_t *)line;
    if (block->data)
        return block_add_line(job, block, (size_t)(at - block->data), size, (Point){0, y, 0});
    size_t first = block->values.list.count;
    for (const uint8_t *end = at + size; at < end; at += size) {
        size = character_size(at, end);
        if (size == 0)
            return job_fail(job, " is not UTF-8 in its row %lld; convert it", (long long)y);
        Value character = value_of_text((const char *)at, size);
        if (!values_add(job, &block->values, &character) || !job_work(job, 1)) return false;
    }
    return block_add_line(job, block, first, block->values.list.count - first, (Point){0, y, 0});
}

/* Lines end with LF, CRLF or, in text that has no LF, with CR. */
static bool block_read_text(Job *job, Block *block, const Value *text) {
    const char *at = text->bytes;
    const char *end = at + text->size;
    block_begin_text(block, at, text->size);
    char line_end = memchr(at, '\n', text->size) ? '\n' : '\r';
    block->rank = 1;
    for (int64_t y = 0; at < end && job_ok(job);) {
        const char *stop = memchr(at, line_end, (size_t)(end - at));
        size_t size = (size_t)((stop ? stop : end) - at);
        size -= size > 0 && at[size - 1] == '\r';
        if (size > 0 || at > text->bytes) block_add_text_line(job, block, at, size, y++);
        if (stop) block->rank = 2;
        at = stop ? stop + 1 : end;
    }
    return job_ok(job);
}

/* The lengths of a sized block's axes as it is stored, with the fastest as x. */
static Point format_stored_size(const BlockFormat *format) {
    Point size = format->size;
    if (!format->transposed) return size;
    return format->rank == 3 ? (Point){size.z, size.y, size.x} : (Point){size.y, size.x, 1};
}

static bool block_read_npy(Job *job, Block *block, const Value *blob) {
    NpyArray array;
    if (!npy_parse(job, blob->bytes, blob->size, "", &array)) return false;
    if (array.rank == 0) return job_fail(job, " is a single number; pass an array of 2 dimensions");
    block->data = array.data;
    block->type = array.type;
    block->rank = array.rank;
    Piece piece = {0};
    for (int axis = 0; axis < array.rank; axis++) {
        *point_axis(&piece.box.high, axis) = (int64_t)array.shape[array.rank - 1 - axis] - 1;
        *point_axis(&piece.stride, axis) = (int64_t)array.strides[array.rank - 1 - axis];
    }
    return array.count == 0 || VEC_PUSH(job, &block->pieces, piece);
}

static bool block_read_raw(Job *job, Block *block, const Value *bytes, const BlockFormat *format) {
    double needed = (double)format->skip + format_cells(format) * format->type.size;
    if (needed != (double)bytes->size) {
        if (npy_has_magic(bytes->bytes, bytes->size)) return block_read_npy(job, block, bytes);
        return job_fail(job,
                        " has %llu bytes, but the option \"blocks\" calls for %.0f; correct it, or "
                        "the option's \"size\", \"type\" and \"skip\"",
                        (unsigned long long)bytes->size, needed);
    }
    block->data = (const uint8_t *)bytes->bytes + format->skip;
    block->type = format->type;
    block->rank = 1;
    return block_add_line(job, block, 0, (size_t)format_cells(format), (Point){0, 0, 0});
}

/* readfile() gives a blob, so one without control characters is taken for text. */
static bool blob_is_text(const Value *blob) {
    for (size_t i = 0; i < blob->size; i++) {
        uint8_t byte = (uint8_t)blob->bytes[i];
        if (byte < ' ' && byte != '\n' && byte != '\r' && byte != '\t') return false;
    }
    return true;
}

/* Whether a blob is one JSONB array, and not text that happens to begin like one. */
static bool blob_is_jsonb(const Value *blob) {
    enum { JSONB_TEXT = 7, JSONB_ARRAY = 11 };
    const uint8_t *bytes = (const uint8_t *)blob->bytes;
    if (blob->size == 0 || (bytes[0] & 0xf) != JSONB_ARRAY) return false;
    size_t header = bytes[0] < 0xc0 ? 1 : 1 + (1U << ((bytes[0] >> 4) - 12));
    uint64_t size = header == 1 ? bytes[0] >> 4 : 0;
    for (size_t i = 1; i < header && i < blob->size; i++)
        size = size << 8 | bytes[i];
    if (header + size != blob->size) return false;
    /* A very short array of strings is all printable. */
    return bytes[0] >= 0x80 || !blob_is_text(blob) || (size > 0 && (bytes[1] & 0xf) == JSONB_TEXT);
}

/* An array of strings is lines of text. But more strings than a sized block has lines are a flat
 * array of terrains. */
static bool block_read_json(Job *job, Block *block, const Value *text, const BlockFormat *format) {
    if (!block_parse_json(job, block, text)) return false;
    size_t count = block->values.list.count;
    if (block->rank > 1 || count == 0 || block->strings < count ||
        (format->rank && (int64_t)count > format_stored_size(format).y))
        return true;
    Values lines = block->values;
    block->values = (Values){0};
    block->owned = lines.bytes.items;
    block->has_null_byte = false;
    block->rank = 2;
    block->pieces.count = 0;
    block_begin_text(block, lines.bytes.items, lines.bytes.count);
    for (size_t y = 0; y < count && job_ok(job); y++) {
        Value line = values_get(&lines, y);
        block_add_text_line(job, block, line.bytes, line.size, (int64_t)y);
    }
    mem_free(lines.list.items);
    return job_ok(job);
}

static bool block_read(Job *job, Block *block, Value value, const BlockFormat *format) {
    if (value.type == SQLITE_NULL || (value.type == SQLITE_TEXT && value.size == 0)) return true;
    if (value.type != SQLITE_TEXT && value.type != SQLITE_BLOB) {
        return job_fail(job, " is the number %s; store blocks in a column of type TEXT or BLOB",
                        value_shown(&value).text);
    }
    if (format->raw) return block_read_raw(job, block, &value, format);
    if (npy_has_magic(value.bytes, value.size)) return block_read_npy(job, block, &value);
    if (value.type == SQLITE_BLOB && blob_is_jsonb(&value)) {
        AUTO_FREE char *converted = json_text_of_jsonb(job, &value);
        value = text_of_string(converted);
        if (converted) return block_read_json(job, block, &value, format);
        return job_fail(
            job, " is JSONB that is damaged, or needs SQLite 3.45 or later; store it as text");
    }
    if (value.type == SQLITE_BLOB && !blob_is_text(&value)) {
        return job_fail(job, " is a blob that is neither a .npy array nor UTF-8 text. For raw "
                             "bytes, pass their layout, as in {\"blocks\":{\"size\":[32,32],"
                             "\"type\":\"u1\"}}");
    }
    Lexer text = lexer_of(value);
    lexer_skip_byte_order_mark(&text);
    value = lexer_rest(&text);
    return json_cells_begin(&value) ? block_read_json(job, block, &value, format)
                                    : block_read_text(job, block, &value);
}

/* Folds a flat array into the lines of a sized block; also one line of text that fills it. */
static bool block_fold(Job *job, Block *block, const BlockFormat *format) {
    if (!format->rank || block->rank != 1 || block->pieces.count == 0) return true;
    Piece flat = block->pieces.items[0];
    int64_t count = flat.box.high.x + 1;
    if (block->characters && (double)count != format_cells(format)) return true;
    if ((double)count > format_cells(format)) {
        return job_fail(job,
                        " has %lld cells, but the \"size\" in the option \"blocks\" holds "
                        "%.0f; correct one of them",
                        (long long)count, format_cells(format));
    }
    Point size = format_stored_size(format);
    block->pieces.count = 0;
    block->rank = format->rank;
    for (Point at = {0, 0, 0}; count > 0 && job_ok(job); count -= size.x) {
        block_add_line(job, block, flat.first, (size_t)(count < size.x ? count : size.x), at);
        flat.first += (size_t)size.x * block->type.size;
        at = at.y + 1 < size.y ? (Point){0, at.y + 1, at.z} : (Point){0, 0, at.z + 1};
    }
    return job_ok(job);
}

bool block_decode(Job *job, const Value *value, const BlockFormat *format, Block *block) {
    *block = (Block){.type = {'u', 1, false}, .line_axis = 1, .floor_axis = 2};
    if (!block_read(job, block, *value, format) || !block_fold(job, block, format)) return false;
    block->booleans |= block->type.kind == 'b';
    Box box = box_of((Point){-1, -1, -1});
    VEC_EACH (piece, &block->pieces)
        box = box_union(box, piece->box);
    block->shape = (Point){box.high.x + 1, box.high.y + 1, box.high.z + 1};
    if (format->transposed)
        block_permute(block, block->rank == 3 ? (int[]){2, 1, 0} : (int[]){1, 0, 2});
    Point shape = block->shape;
    if (!format->rank || box_has((Box){{0}, format->size}, shape)) return true;
    return job_fail(job,
                    " is larger than the \"size\" in the option \"blocks\": it needs "
                    "[%lld,%lld,%lld]; correct one of them",
                    (long long)shape.x, (long long)shape.y, (long long)shape.z);
}

void block_free(Block *block) {
    values_free(&block->values);
    mem_free(block->owned);
    mem_free(block->pieces.items);
}

static Point point_permuted(Point point, const int order[3]) {
    return (Point){point_along(&point, order[0]), point_along(&point, order[1]),
                   point_along(&point, order[2])};
}

void block_permute(Block *block, const int order[3]) {
    block->shape = point_permuted(block->shape, order);
    block->line_axis = (order[1] == block->line_axis) + 2 * (order[2] == block->line_axis);
    block->floor_axis = (order[1] == block->floor_axis) + 2 * (order[2] == block->floor_axis);
    for (size_t i = 0; i < block->pieces.count; i++) {
        Piece *piece = &block->pieces.items[i];
        piece->box.low = point_permuted(piece->box.low, order);
        piece->box.high = point_permuted(piece->box.high, order);
        piece->stride = point_permuted(piece->stride, order);
    }
}

bool block_move(Block *block, Point by) {
    for (size_t i = 0; i < block->pieces.count; i++) {
        Box *box = &block->pieces.items[i].box;
        if (!point_move(&box->low, by) || !point_move(&box->high, by)) return false;
    }
    return true;
}

/* The line and floor that hold a cell, as y and z. The pieces are sorted by those. */
static Point block_line_of(const Block *block, const Point *cell) {
    return (Point){0, point_along(cell, block->line_axis), point_along(cell, block->floor_axis)};
}

const Piece *block_piece_at(const Block *block, Point cell) {
    const Piece *piece = block->pieces.items;
    for (size_t count = block->pieces.count; count > 1; count -= count / 2) {
        if (point_compare(block_line_of(block, &piece[count / 2].box.low),
                          block_line_of(block, &cell)) <= 0)
            piece += count / 2;
    }
    return block->pieces.count > 0 && box_has(piece->box, cell) ? piece : NULL;
}

/* A double would round an integer of 8 bytes. */
static Value block_wide_integer(NpyType type, const uint8_t *element) {
    uint64_t bits = bytes_get(element, 8);
    if (type.big_endian) bits = __builtin_bswap64(bits);
    if (type.kind == 'i' || bits <= INT64_MAX) return value_of_integer((int64_t)bits);
    return value_of_real((double)bits);
}

Value block_value(const Block *block, size_t offset) {
    if (!block->data || block->characters) {
        Value value = block->data ? value_of_text((const char *)block->data + offset, 1)
                                  : values_get(&block->values, offset);
        if (value.type == SQLITE_TEXT) text_read_number(&value);
        return value;
    }
    const uint8_t *element = block->data + offset;
    bool is_float = block->type.kind == 'f';
    if (!is_float && block->type.size == 8) return block_wide_integer(block->type, element);
    double number;
    npy_load(block->type, element, 0, 1, &number);
    if (isnan(number) || (block->has_null_byte && *element == BLOCK_NULL_BYTE))
        return (Value){.type = SQLITE_NULL};
    return is_float ? value_of_real(number) : value_of_integer((int64_t)number);
}
