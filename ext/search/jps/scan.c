/* Finds the jumps from a vertex. The runs that branch from a trunk cross each tile together, as a
 * mask of lines. */
#include "search/jps/jps.h"

/* A trunk longer than this pauses, at a jump point of its own, on entering the next row of tiles.
 * So the rest is scanned only if the search expands that, and other searches share it. */
enum { SHORT_TRUNK = 16 };

/* It appends the jumps that it finds to the graph's words. Until the scan ends they name places,
 * not vertices. */
typedef struct {
    JumpView *view;
    Successors *found; /* the header alone */
} Scanner;

typedef struct {
    const JumpTile *tile;
    uint32_t number;
    int across, down; /* in tiles, from the vertex */
} ScanTile;

/* Goes to a neighbouring tile. False if that is out of reach, or the job failed. */
ALWAYS_INLINE bool scanner_enter(Scanner *scan, ScanTile *at, int dx, int dy) {
    int across = dx * (at->across += dx);
    int down = dy * (at->down += dy);
    uint8_t *width = &scan->found->extent[move_toward(dx, 0) / 2];
    uint8_t *height = &scan->found->extent[move_toward(0, dy) / 2];
    if (dx) *width = (uint8_t)max_int(*width, across);
    if (dy) *height = (uint8_t)max_int(*height, down);
    at->number = at->tile->beside[move_toward(dx, dy)];
    return max_int(across, down) <= scan->view->reach &&
           (at->tile = jump_view_tile(scan->view, at->number));
}

ALWAYS_INLINE void scanner_add(Scanner *scan, const ScanTile *at, int move, int x, int y) {
    Place place = at->number * TILE_CELLS + (Place)(y * TILE_SIDE + x);
    (void)VEC_PUSH(scan->view->job, &scan->view->graph->words,
                   place * JUMP_WAYS + (uint32_t)move / 2);
}

/* Adds the run to the first stop from a cell on. There is one in the tile. */
ALWAYS_INLINE void scanner_add_run(Scanner *scan, const ScanTile *at, int move, int x, int y) {
    const uint16_t *stops = at->tile->table->stops[move].rows;
    if (move == EAST) x += __builtin_ctz((unsigned)stops[y] >> x);
    if (move == WEST) x -= __builtin_clz((unsigned)stops[y] << (31 - x));
    while (move_dy(move) && !(stops[y] >> x & 1))
        y += move_dy(move);
    scanner_add(scan, at, move, x, y);
}

/* Follows a run to the end of its first tile. Returns the bit of its line if it leaves. */
ALWAYS_INLINE unsigned scanner_run(Scanner *scan, const ScanTile *at, int move, int x, int y) {
    const JumpTable *table = at->tile->table;
    if (table->finds[move / 2].rows[y] >> x & 1)
        scanner_add_run(scan, at, move, x + move_dx(move), y + move_dy(move));
    return (unsigned)(table->leaves[move / 2].rows[y] >> x & 1) << (move_dx(move) ? y : x);
}

/* Follows the runs that leave a tile on some lines. */
ALWAYS_INLINE void scanner_lines(Scanner *scan, ScanTile at, int move, unsigned lines) {
    int entry = line_entry(move_dx(move) + move_dy(move));
    while (lines && scanner_enter(scan, &at, move_dx(move), move_dy(move))) {
        for (unsigned met = lines & at.tile->meets[move / 2]; met; met &= met - 1) {
            int line = __builtin_ctz(met);
            scanner_add_run(scan, &at, move, move_dx(move) ? entry : line,
                            move_dx(move) ? line : entry);
        }
        lines &= at.tile->passes[move / 2];
    }
}

/* Follows a trunk, and the runs from each of its cells. Returns its length. */
ALWAYS_INLINE uint16_t scanner_trunk(Scanner *scan, ScanTile at, int move, int x, int y) {
    const int left = move_turned(move, move % 2 - 2);
    const int right = move_turned(move, 2 - move % 2);
    unsigned lefts = 0;
    unsigned rights = 0;
    uint16_t length = 0;
    while (jump_table_usual(at.tile->table, move, x, y) & 1) {
        x += move_dx(move);
        y += move_dy(move);
        if ((x | y) & -TILE_SIDE) {
            scanner_lines(scan, at, left, lefts);
            scanner_lines(scan, at, right, rights);
            if (!scanner_enter(scan, &at, x >> TILE_SHIFT, y >> TILE_SHIFT)) return length;
            lefts = rights = 0;
            x &= TILE_SIDE - 1;
            y &= TILE_SIDE - 1;
        }
        const Mask *stops = at.tile->table->stops;
        /* A pause where a run of the same way stops would be taken for that run. */
        bool pauses = ++length > SHORT_TRUNK && y == line_entry(move_dy(move)) &&
                      !(stops[move - move % 2].rows[y] >> x & 1);
        if (stops[move].rows[y] >> x & 1 || pauses) {
            scanner_add(scan, &at, move, x, y);
            break;
        }
        lefts |= scanner_run(scan, &at, left, x, y);
        rights |= scanner_run(scan, &at, right, x, y);
    }
    scanner_lines(scan, at, left, lefts);
    scanner_lines(scan, at, right, rights);
    return length;
}

Successors *jump_scan(JumpView *view, uint32_t jump) {
    JumpGraph *graph = view->graph;
    Place place = jump_vertex(graph, jump)->place;
    ScanTile at = {jump_view_tile(view, place / TILE_CELLS), place / TILE_CELLS, 0, 0};
    if (!at.tile || !VEC_RESERVE(view->job, &graph->words, HEADER_WORDS)) return NULL;
    size_t first = graph->words.count;
    graph->words.count += HEADER_WORDS;
    bool diagonals = graph->usual.diagonals;
    int x = place_x(place);
    int y = place_y(place);
    unsigned onward = jump_table_onward(at.tile->table, diagonals, jump % JUMP_WAYS, x, y);
    Successors head = {.stamp = graph->stamp, .unusual = at.tile->table->unusual.rows[y] >> x & 1};
    Scanner scan = {view, &head};
    UNROLLED(8)
    for (int move = 0; move < FLAT_MOVES; move++) {
        if (!(onward >> move & 1)) continue;
        uint16_t *trunks = head.trunks[move_dy(move) < 0];
        if (move % 2 || move_is_trunk(move, diagonals))
            trunks[move_dx(move) < 0] = trunks[move_dx(move) <= 0] =
                scanner_trunk(&scan, at, move, x, y);
        else
            scanner_lines(&scan, at, move, scanner_run(&scan, &at, move, x, y));
    }
    for (int i = 0; i < SIDE_MOVES; i++)
        head.farthest = (uint8_t)max_int(head.farthest, head.extent[i]);
    head.clipped = head.farthest > view->reach;
    head.count = (uint16_t)(graph->words.count - first - HEADER_WORDS);
    graph->words.count = first;
    Successors *found = (Successors *)&graph->words.items[first];
    *found = head;
    for (uint32_t *next = found->jumps; next < found->jumps + found->count; next++)
        *next = jump_to(view->job, graph, *next / JUMP_WAYS, *next % JUMP_WAYS);
    return job_work(view->job, 1 + (size_t)head.farthest) && job_ok(view->job) ? found : NULL;
}

bool jump_run_is_open(JumpView *view, Segment run, Place end) {
    int dx = move_dx(run.move), dy = move_dy(run.move), x = place_x(end), y = place_y(end);
    for (const JumpTile *tile = jump_view_tile(view, end / TILE_CELLS); tile;) {
        const uint32_t *entries = tile->table->entries[run.move];
        for (; !((x | y) & -TILE_SIDE); x -= dx, y -= dy) {
            if (run.steps-- == 0) return true;
            if (!(entries[y + 1] >> (x + 1) & 1)) return false;
        }
        tile = jump_view_tile(view, tile->beside[move_toward(x >> TILE_SHIFT, y >> TILE_SHIFT)]);
        x &= TILE_SIDE - 1;
        y &= TILE_SIDE - 1;
    }
    return false;
}

bool jps_knows_blocked(const Metric *metric, Place start, Line line) {
    /* An overlay only closes steps or adds to their prices, unless it has `changed` cells. */
    while (!metric->index && metric->base && !metric->changed)
        metric = metric->base;
    const JumpGraph *graph = (const JumpGraph *)metric->index;
    if (!graph || graph->tiles.count != metric->world->grid.tiles.count) return false;
    const JumpTile *tile = &graph->tiles.items[start / TILE_CELLS];
    int x = place_x(start), y = place_y(start);
    for (const Segment *leg = line.parts; leg < line.parts + 2; leg++) {
        int dx = move_dx(leg->move), dy = move_dy(leg->move);
        for (int left = leg->steps; left > 0; left--) {
            if (!tile->table || (dx && dy && !graph->usual.diagonals)) return false;
            if (!(jump_table_usual(tile->table, leg->move, x, y) & 1))
                return !mask_has(&tile->table->unusual, (unsigned)(y * TILE_SIDE + x));
            x += dx;
            y += dy;
            if (!((x | y) & -TILE_SIDE)) continue;
            tile = &graph->tiles.items[tile->beside[move_toward(x >> TILE_SHIFT, y >> TILE_SHIFT)]];
            x &= TILE_SIDE - 1;
            y &= TILE_SIDE - 1;
        }
    }
    return false;
}
