/* Pricing a block's elements, and putting them in a grid. */
#include "base/packing.h"
#include "store/blocks/rows.h"

enum { NOT_A_BYTE = 0xff00, MEMO_SLOTS = 256 };

typedef struct {
    double element, cost;
} MemoSlot;

/* What prices the cells of one block after another. Its loader owns it. */
typedef struct BlockWriter {
    Loader *loader;
    const Block *block;
    const Piece *piece;
    const Costs *walls; /* never NULL */
    /* An element is "plain", and so its own cost, if it is at least this and is not among the
     * walls. NAN if none is. */
    double least_plain;
    double wall; /* COST_WALL. With a constant, GCC would branch on each cell */

    /* A memo of the costs of recent elements, in which all bits set is empty. */
    unsigned meaning;              /* the block_meaning for which it holds */
    uint16_t bytes[UINT8_MAX + 1]; /* for one-byte elements: the cost, if that is a byte too */
    MemoSlot slots[MEMO_SLOTS];    /* for any element, by its hash */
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
    AUTO_FREE char *key = sql_finish(loader->scan.job, builder);
    return scan_fail(
        &loader->scan,
        "%s has the character %s %s, which has no cost; price every character, as in "
        "{\"costs\":{\".\":1,\"#\":null,%s:2}}%s",
        value_shown(character).text, loader_shown(loader, cell).text, key,
        strchr(",;\t", character->bytes[0]) ? ". For CSV, pass tilemap_array(text, 'csv')" : "");
}

static bool writer_price(BlockWriter *writer, Point cell, double *cost) {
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
    if (*cost >= reading->least) return true;
    if (!isnan(*cost) || !unpriced || !block->characters)
        return loader_refuse_cost(loader, &value, *cost, cell);
    return loader_refuse_character(loader, &value, cell);
}

/* Turns an element, read as a number, into its cost. */
static bool writer_price_number(BlockWriter *writer, Point cell, double *number) {
    const Block *block = writer->block;
    double element = *number;
    uint64_t bits = bits_of_real(element);
    MemoSlot *slot = &writer->slots[(bits ^ bits >> 32) * 0x9e3779b97f4a7c15U >> 56];
    if (slot->element == element) {
        *number = slot->cost;
        return true;
    }
    if (!writer_price(writer, cell, number)) return false;
    /* Past 2^53, several integers read as one double. */
    if (fabs(element) < 0x1p53 || block->type.kind == 'f') *slot = (MemoSlot){element, *number};
    if (block->type.size == 1 && cost_to_byte(*number) >= 0) {
        uint8_t byte = block->data[piece_offset(writer->piece, cell)];
        writer->bytes[byte] = (uint16_t)cost_to_byte(*number);
    }
    return true;
}

/* Prices `count` cells along x. */
static bool writer_price_row(BlockWriter *writer, Point from, int count, double *costs) {
    const Block *block = writer->block;
    const Costs *walls = writer->walls;
    unsigned left = (1U << count) - 1; /* a bit for each element that is not its own cost */
    if (block->data) {
        npy_load(block->type, block->data + piece_offset(writer->piece, from),
                 (size_t)writer->piece->stride.x, (size_t)count, costs);
        left = 0;
        for (int x = 0; x < count; x++) {
            double number = min_double(costs[x], writer->wall); /* NaN becomes a wall */
            bool plain = (number >= writer->least_plain) & (number <= walls->above) &
                         ((number < walls->least_listed) | (number > walls->most_listed));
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
static bool bytes_translate(const BlockWriter *writer, const uint8_t *from, int64_t stride,
                            int count, uint8_t *to) {
    unsigned seen = 0;
    UNROLLED(16)
    for (int x = 0; x < count; x++) {
        unsigned byte = writer->bytes[from[x * stride]];
        seen |= byte;
        to[x] = (uint8_t)byte;
    }
    return !(seen & NOT_A_BYTE);
}

/* Prices the cells of `part`, all of which lie in `tile`, and puts them there. */
static bool writer_put_costs(BlockWriter *writer, Tile *tile, Box part) {
    const Block *block = writer->block;
    Loader *loader = writer->loader;
    Point stride = writer->piece->stride;
    int count = (int)(part.high.x - part.low.x) + 1;
    int rows = (int)(part.high.y - part.low.y) + 1;
    unsigned cell = tile_cell(part.low);
    size_t offset = piece_offset(writer->piece, part.low);
    bool has_bytes = block->data && block->type.size == 1;
    for (int y = 0; y < rows; y++, cell += TILE_SIDE, offset += (size_t)stride.y) {
        if (has_bytes && plane_is_bytes(tile_plane(tile)) &&
            bytes_translate(writer, block->data + offset, stride.x, count, tile->bytes + cell))
            continue;
        Point from = {part.low.x, part.low.y + y, part.low.z};
        double costs[TILE_SIDE];
        if (!writer_price_row(writer, from, count, costs) ||
            !grid_put_costs(loader->scan.job, loader->grid, tile, cell, costs, count))
            return false;
    }
    tile_add_cells(tile, part);
    return true;
}

/* The slow path. A cell whose height is missing or not finite becomes a wall. */
static bool loader_put_height(const Loader *loader, const Block *heights, Place place) {
    Job *job = loader->scan.job;
    Grid *grid = loader->grid;
    Point cell = grid_point(grid, place);
    const Piece *piece = block_piece_at(heights, cell);
    if (!piece) return grid_put(job, grid, place, COST_WALL, 0);
    Value height = block_value(heights, piece_offset(piece, cell));
    if (value_is_blank(&height) || isinf(height.real))
        return grid_put(job, grid, place, COST_WALL, 0);
    return loader_check_height(loader, &height, cell) &&
           grid_put(job, grid, place, grid_cost(grid, place), height.real);
}

/* Gives heights to the cells of a part, which have their costs. `place` is the first. */
static bool loader_put_heights(Loader *loader, const Block *block, Tile *tile, Place place,
                               Box part) {
    if (!grid_add_heights(loader->scan.job, loader->grid, tile)) return false;
    size_t count = (size_t)(part.high.x - part.low.x) + 1;
    for (int64_t y = 0; y <= part.high.y - part.low.y; y++, place += TILE_SIDE) {
        Point from = {part.low.x, part.low.y + y, part.low.z};
        const Piece *piece = block_piece_at(block, from);
        bool numbers = piece && piece->box.high.x >= part.high.x && block->data &&
                       !block->characters && !block->has_null_byte;
        double *heights = &tile->heights[place % TILE_CELLS];
        if (numbers)
            npy_load(block->type, block->data + piece_offset(piece, from), (size_t)piece->stride.x,
                     count, heights);
        for (Place x = 0; x < count; x++) {
            if (!mask_has(&tile->open, (place + x) % TILE_CELLS))
                heights[x] = 0;
            else if (!(numbers && fabs(heights[x]) <= MAX_HEIGHT) &&
                     !loader_put_height(loader, block, place + x))
                return false;
        }
    }
    return true;
}

static BlockWriter *loader_writer(Loader *loader, const Block *block) {
    static const Costs no_walls = {.above = INFINITY, .least_listed = INFINITY};
    const ReadOptions *reading = loader->reading;
    BlockWriter *writer = loader->writer;
    bool remembers = writer && writer->meaning == block_meaning(block);
    if (!writer) writer = loader->writer = mem_alloc(loader->scan.job, 1, sizeof *writer);
    if (!writer) return NULL;
    if (!remembers) memset(writer, 0xff, sizeof *writer);
    writer->meaning = block_meaning(block);
    writer->loader = loader;
    writer->block = block;
    writer->wall = COST_WALL;
    writer->walls = reading->wall_list ? reading->wall_list : &no_walls;
    /* One-byte elements are never plain, so that they get into the memo. Nor is -0.0. */
    bool priced = loader->costs || reading->every_cost || block->type.size == 1;
    writer->least_plain = priced ? NAN : fmax(fmax(reading->least, DBL_MIN), writer->walls->below);
    return writer;
}

bool block_put(Loader *loader, const Block *block, const Block *heights) {
    Job *job = loader->scan.job;
    Grid *grid = loader->grid;
    BlockWriter *writer = loader_writer(loader, block);
    if (!writer) return false;
    VEC_EACH (piece, &block->pieces) {
        writer->piece = piece;
        Box box = box_intersection(piece->box, loader->clip);
        BOX_EACH_PART(part, box) {
            Place place = grid_place(job, grid, part.low);
            if (place == NO_PLACE || loader_is_over_limit(loader) || !job_work(job, TILE_SIDE))
                return false;
            Tile *tile = grid->tiles.items[place / TILE_CELLS];
            if (grid->read_tile && !tile->unread) continue;
            if (!loader_check_absent(loader, tile, part) || !writer_put_costs(writer, tile, part) ||
                (heights && !loader_put_heights(loader, heights, tile, place, part)))
                return false;
        }
    }
    return true;
}
