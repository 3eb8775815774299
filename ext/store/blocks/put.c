#include "store/blocks/put.h"

#include "base/step.h"
#include "host/sql.h"

enum { NOT_A_BYTE = 0xff00, MEMO_SLOTS = 256 };

typedef struct {
    double element, cost;
} MemoSlot;

/* The costs of elements that were seen lately. All bits set is empty. */
typedef struct PriceMemo {
    unsigned meaning;              /* see block_meaning */
    uint16_t bytes[UINT8_MAX + 1]; /* by an element of one byte: its cost as a byte, if it is one */
    MemoSlot slots[MEMO_SLOTS];
} PriceMemo;

typedef struct {
    Loader *loader;
    const Block *block;
    const Piece *piece;
    PriceMemo *memo;
    /* An element in this range is its own cost, unless it lies in the range of the listed walls. */
    double plain_low, plain_high, walls_low, walls_high;
    double wall; /* COST_WALL. With a constant, GCC would branch on each cell */
} BlockWriter;

/* In two blocks with the same meaning, the same number has the same cost. */
static unsigned block_meaning(const Block *block) {
    return (unsigned)block->characters | (unsigned)block->booleans << 1 |
           (unsigned)block->has_null_byte << 2 | (unsigned)(block->type.kind == 'i') << 3;
}

/* The cost of a character where the option "costs" is not given. NAN if it has none. */
static double character_cost(const Costs *walls, const Value *character) {
    int c = character->size == 1 ? character->bytes[0] : 0;
    if (c == '#' || costs_lists_wall(walls, character)) return COST_WALL;
    return c == '.' || c == ' ' ? 1 : character->numeric ? character->real : NAN;
}

static bool loader_refuse_character(const Loader *loader, const Value *character, Point cell) {
    sqlite3_str *builder = sqlite3_str_new(NULL);
    json_write(builder, &(Json){.type = JSON_TEXT, .value = *character});
    char *key = sql_finish(loader->scan.job, builder);
    job_record(loader->scan.job, SQLITE_ERROR,
               "%s has the character %s %s, which has no cost; price every character, as in "
               "{\"costs\":{\".\":1,\"#\":null,%s:2}}%s",
               loader->scan.source->name, value_shown(character).text,
               loader_shown(loader, cell).text, key,
               strchr(",;\t", character->bytes[0]) ? ". For CSV, pass tilemap_array(text, 'csv')"
                                                   : "");
    mem_free(key);
    return false;
}

static bool writer_price(const BlockWriter *writer, Point cell, double *cost) {
    Loader *loader = writer->loader;
    const ReadOptions *reading = loader->reading;
    const Block *block = writer->block;
    Value value = reading->every_cost ? reading->every_cost->value
                                      : block_value(block, piece_offset(writer->piece, cell));
    bool unpriced = !loader->costs && !reading->every_cost;
    if (unpriced && block->characters)
        *cost = character_cost(reading->wall_list, &value);
    else if (value.real == INFINITY ||
             (unpriced && block->booleans && value.numeric && value.real == 0))
        *cost = COST_WALL;
    else
        *cost = costs_price(reading->wall_list, loader->costs, &value);
    if (*cost >= loader->least) return true;
    if (!isnan(*cost) || !unpriced || !block->characters)
        return loader_refuse_cost(loader, &value, *cost, cell);
    return loader_refuse_character(loader, &value, cell);
}

/* Turns an element, read as a number, into its cost. */
static bool writer_price_number(const BlockWriter *writer, Point cell, double *number) {
    double element = *number;
    uint64_t bits;
    memcpy(&bits, &element, sizeof bits);
    MemoSlot *slot = &writer->memo->slots[(bits ^ bits >> 32) * 0x9e3779b97f4a7c15U >> 56];
    if (slot->element == element) {
        *number = slot->cost;
        return true;
    }
    if (!writer_price(writer, cell, number)) return false;
    /* Past 2^53, several integers read as one double. */
    if (fabs(element) < 0x1p53 || writer->block->type.kind == 'f')
        *slot = (MemoSlot){element, *number};
    const Block *block = writer->block;
    if (block->type.size == 1 && cost_to_byte(*number) >= 0) {
        uint8_t byte = block->data[piece_offset(writer->piece, cell)];
        writer->memo->bytes[byte] = (uint16_t)cost_to_byte(*number);
    }
    return true;
}

/* Prices `count` cells along x. */
static bool writer_price_row(const BlockWriter *writer, Point from, int count, double *costs) {
    const Block *block = writer->block;
    unsigned left = (1U << count) - 1; /* a bit for each element that is not its own cost */
    if (block->data) {
        npy_load(block->type, block->data + piece_offset(writer->piece, from),
                 (size_t)writer->piece->stride.x, (size_t)count, costs);
        left = 0;
        for (int x = 0; x < count; x++) {
            double number = min_double(costs[x], writer->wall); /* NaN becomes a wall */
            bool plain = (number >= writer->plain_low) & (number <= writer->plain_high) &
                         ((number < writer->walls_low) | (number > writer->walls_high));
            left |= (unsigned)!plain << x;
            costs[x] = number;
        }
    }
    for (; left; left &= left - 1) {
        int x = __builtin_ctz(left);
        Point cell = {from.x + x, from.y, from.z};
        if (!(block->data ? writer_price_number(writer, cell, &costs[x])
                          : writer_price(writer, cell, &costs[x])))
            return false;
    }
    return true;
}

/* The fast path, for elements of one byte whose costs are bytes too. False, having written only to
 * absent cells, if the memo lacks one. */
ALWAYS_INLINE bool bytes_translate(const PriceMemo *memo, const uint8_t *from, int64_t stride,
                                   int count, uint8_t *to) {
    unsigned seen = 0;
    UNROLLED(16)
    for (int x = 0; x < count; x++) {
        unsigned byte = memo->bytes[from[x * stride]];
        seen |= byte;
        to[x] = (uint8_t)byte;
    }
    return !(seen & NOT_A_BYTE);
}

/* `part` lies in the one tile. */
static bool writer_put_costs(const BlockWriter *writer, Tile *tile, Box part) {
    const Block *block = writer->block;
    Point stride = writer->piece->stride;
    int count = (int)(part.high.x - part.low.x) + 1;
    int rows = (int)(part.high.y - part.low.y) + 1;
    unsigned cell = tile_cell(part.low);
    size_t offset = piece_offset(writer->piece, part.low);
    bool has_bytes = block->data && block->type.size == 1;
    for (int y = 0; y < rows; y++, cell += TILE_SIDE, offset += (size_t)stride.y) {
        if (has_bytes && plane_is_bytes(tile_plane(tile)) &&
            (count == TILE_SIDE && stride.x == 1
                 ? bytes_translate(writer->memo, block->data + offset, 1, TILE_SIDE,
                                   tile->bytes + cell)
                 : bytes_translate(writer->memo, block->data + offset, stride.x, count,
                                   tile->bytes + cell)))
            continue;
        double costs[TILE_SIDE];
        if (!writer_price_row(writer, (Point){part.low.x, part.low.y + y, part.low.z}, count,
                              costs) ||
            !grid_put_costs(writer->loader->scan.job, writer->loader->grid, tile, cell, costs,
                            count))
            return false;
    }
    tile_add_cells(tile, part);
    return true;
}

/* Reads the heights of a row along x where that is quick. The others are NAN. */
static void block_load_heights(const Block *block, Point from, int count, double *heights) {
    const Piece *piece = block_piece_at(block, from);
    if (piece && block->data && !block->characters && !block->has_null_byte &&
        piece->box.high.x - from.x >= count - 1) {
        npy_load(block->type, block->data + piece_offset(piece, from), (size_t)piece->stride.x,
                 (size_t)count, heights);
        return;
    }
    for (int x = 0; x < count; x++)
        heights[x] = NAN;
}

/* A cell whose height is missing or not finite becomes a wall. */
static bool loader_read_height(const Loader *loader, const Block *heights, Edit *cell) {
    const Piece *piece = block_piece_at(heights, cell->point);
    Value height = piece ? block_value(heights, piece_offset(piece, cell->point))
                         : (Value){.type = SQLITE_NULL};
    if (!value_is_blank(&height) && !isinf(height.real))
        return loader_take_height(loader, &height, cell);
    *cell = (Edit){cell->point, COST_WALL, 0};
    return true;
}

static bool loader_put_heights(Loader *loader, const Block *block, Place tile_place, Box part) {
    Grid *grid = loader->grid;
    int count = (int)(part.high.x - part.low.x) + 1;
    for (int y = 0; y <= part.high.y - part.low.y; y++) {
        Point from = {part.low.x, part.low.y + y, part.low.z};
        double heights[TILE_SIDE];
        block_load_heights(block, from, count, heights);
        for (int x = 0; x < count; x++) {
            Place place = tile_place + tile_cell(from) + (Place)x;
            Edit cell = {{from.x + x, from.y, from.z}, grid_cost(grid, place), 0};
            if (cost_is_open(cell.cost)) cell.height = heights[x];
            if ((!(fabs(cell.height) <= MAX_HEIGHT) && !loader_read_height(loader, block, &cell)) ||
                !grid_put(loader->scan.job, grid, place, cell.cost, cell.height))
                return false;
        }
    }
    return true;
}

static bool writer_begin(BlockWriter *writer, Loader *loader, const Block *block) {
    const Costs *walls = loader->reading->wall_list;
    bool priced = loader->costs || loader->reading->every_cost || (block_meaning(block) & 7);
    /* One-byte elements are never plain, so that they get into the memo. Nor is -0.0. */
    double low = priced || block->type.size == 1 ? NAN : fmax(loader->least, DBL_MIN);
    *writer = (BlockWriter){loader,   block,    NULL,      loader->memo, low,
                            INFINITY, INFINITY, -INFINITY, COST_WALL};
    if (walls) {
        if (walls->below > low) writer->plain_low = walls->below;
        writer->plain_high = walls->above;
        writer->walls_low = walls->least_listed;
        writer->walls_high = walls->most_listed;
    }
    if (writer->memo && writer->memo->meaning == block_meaning(block)) return true;
    if (!writer->memo)
        writer->memo = loader->memo = mem_alloc(loader->scan.job, 1, sizeof(PriceMemo));
    if (!writer->memo) return false;
    memset(writer->memo, 0xff, sizeof(PriceMemo));
    writer->memo->meaning = block_meaning(block);
    return true;
}

bool block_put(Loader *loader, const Block *block, const Block *heights, Box clip) {
    Job *job = loader->scan.job;
    Grid *grid = loader->grid;
    BlockWriter writer;
    if (!writer_begin(&writer, loader, block)) return false;
    VEC_EACH (piece, &block->pieces) {
        writer.piece = piece;
        Box box = box_intersection(piece->box, clip);
        BOX_EACH_PART(part, box) {
            Place place = grid_place(job, grid, tile_corner(part.low));
            if (place == NO_PLACE || loader_is_over_limit(loader) || !job_work(job, TILE_SIDE))
                return false;
            Tile *tile = grid->tiles.items[place / TILE_CELLS];
            if (grid->read_tile && !tile->unread) continue;
            unsigned taken = tile_first_present(tile, part);
            if (taken < TILE_CELLS) return loader_refuse_repeat(loader, tile_point(tile, taken));
            if (!writer_put_costs(&writer, tile, part) ||
                (heights && !loader_put_heights(loader, heights, place, part)))
                return false;
        }
    }
    return true;
}

static bool reading_is_unpriced(const ReadOptions *reading) {
    return !reading->costs && !reading->walls && !reading->every_cost;
}

static bool is_space_at(const Value *text, size_t at) {
    return at >= text->size || (uint8_t)text->bytes[at] <= ' ';
}

static bool is_line_end(char c) {
    return c == '\n' || c == '\r';
}

static bool text_is_indented(const Value *text) {
    for (size_t at = 0; at < text->size; at++) {
        if (!is_space_at(text, at) && (at == 0 || is_line_end(text->bytes[at - 1]))) return false;
    }
    return true;
}

/* Whether each line is a row of a matrix: the same number of words, each a number or #. */
static bool text_is_matrix(const Value *text) {
    size_t words = 0;
    size_t width = 0;
    bool has_number = false;
    for (size_t at = 0; at <= text->size; at++) {
        if (at == text->size || is_line_end(text->bytes[at])) {
            if (words == 1 || (words && width && words != width)) return false;
            if (words) width = words;
            words = 0;
        } else if (!is_space_at(text, at) && (at == 0 || is_space_at(text, at - 1))) {
            char c = text->bytes[at];
            has_number |= c != '#';
            if (c == '#' ? !is_space_at(text, at + 1) : c < '0' || c > '9') return false;
            words++;
        }
    }
    return has_number;
}

bool block_check_text(Job *job, const ReadOptions *reading, const Block *block, const Value *from) {
    /* JSON has quotes around its lines, and a sized block has no room for stray spaces. */
    if (!block->characters || block->rank == 1 || block->owned || block->pieces.count == 0 ||
        reading->format.rank || !reading_is_unpriced(reading))
        return true;
    const char *fault =
        text_is_indented(from)
            ? "lines that all begin with a space, and a space is an open cell. Remove the indent"
        : text_is_matrix(from) ? "numbers with spaces between them, and a space is an open cell. "
                                 "Write it as JSON, or remove the spaces"
                               : NULL;
    return !fault ||
           job_fail(job, " has %s; or if those are cells, pass {\"walls\":[\"#\"]}", fault);
}

bool block_check_mask(Job *job, const ReadOptions *reading, const Grid *grid, const char *name) {
    const CostCount *costs = grid->stats.cheapest;
    if (grid->read_tile || costs[0].cost != 0 || !cost_is_open(costs[1].cost) ||
        cost_is_open(costs[2].cost) || !reading_is_unpriced(reading))
        return true;
    double other = costs[1].cost;
    return job_fail(job,
                    "%s has only the costs 0 and %.15g, so one of them may mean a wall. If 0 does, "
                    "pass {\"walls\":[0]}; if %.15g does, {\"costs\":{\"0\":1,\"*\":null}}; and if "
                    "both are costs, {\"walls\":[]}",
                    name, other, other);
}
