/* The prices of straight lines. The cells under one are found by the traversal of Amanatides and
 * Woo (1987), in integers so that a corner is met exactly. From each cell to the next the line
 * makes one of the eight moves, and the metric says whether it may. */
#include "metric/metric.h"

/* Time runs from 0 to `end` along the line. */
typedef struct {
    int64_t end;
    int64_t since; /* the line has been on cells of one cost from then on */
    double cost;
    double mean;  /* the part of the line's mean cost that lies before that */
    double tolls; /* crossings and extra costs, which do not depend on the length */
} LineSum;

/* Only a change of cost is summed, so that a line over cells of one cost is priced with no
 * rounding. */
static void line_sum_change(LineSum *price, int64_t until, int64_t since, double cost) {
    price->mean += price->cost * ((double)(until - price->since) / (double)price->end);
    price->since = since;
    price->cost = cost;
}

/* How much longer a line is in a row than line_distance says. It is 1, except under `degrees`. */
static double line_stretch(const Metric *metric, int64_t row, int across, int down) {
    return rules_length_at(&metric->rules, metric_cell_width(metric, row), across, down) /
           line_distance(metric, across, down);
}

/* Gives the price, and appends to `cells` unless it is NULL. `uniform` is metric_has_one_cost. */
ALWAYS_INLINE double line_walk(Job *job, Metric *metric, Place start, int across, int down,
                               bool uniform, CrossedCells *cells) {
    const Prices *prices = metric_prices(job, metric, start / TILE_CELLS, OUT);
    if (!prices) return INFINITY;
    int x = place_x(start);
    int y = place_y(start);
    int step_x = across < 0 ? -1 : 1;
    int step_y = down < 0 ? -1 : 1;
    const int moves[] = {NO_MOVE, move_toward(step_x, 0), move_toward(0, step_y),
                         move_toward(step_x, step_y)};

    /* The times to cross a column and a row. The mean of two times of crossing is an integer. */
    int64_t column = 4 * (int64_t)(down ? abs(down) : 1);
    int64_t row = 4 * (int64_t)(across ? abs(across) : 1);
    bool degrees = !uniform && rules_in_degrees(&metric->rules);
    double stretch = degrees ? line_stretch(metric, prices->tile->corner.y + y, across, down) : 1;
    LineSum price = {.end = column * (row / 4),
                     .cost = prices_cell_costs(prices, start % TILE_CELLS) * stretch};
    int64_t next_x = across ? column / 2 : price.end;
    int64_t next_y = down ? row / 2 : price.end;

    for (int64_t before = 0, now = min_int64(next_x, next_y); now < price.end;) {
        int on_x = next_x == now;
        int on_y = next_y == now;
        int move = moves[on_x + 2 * on_y];
        if (!(prices->legal[move].rows[y] >> x & 1)) return INFINITY;
        bool tolls = !uniform && prices_has_own(prices, move);
        const Tile *tile = prices->tile;
        Point from = {tile->corner.x + x, tile->corner.y + y, tile->corner.z};
        x += step_x & -on_x;
        y += step_y & -on_y;
        next_x += column & -(int64_t)on_x;
        next_y += row & -(int64_t)on_y;
        Point to = {tile->corner.x + x, tile->corner.y + y, tile->corner.z};
        if ((x | y) & -TILE_SIDE) {
            uint32_t beside = tile->beside[beside_index(x >> TILE_SHIFT, y >> TILE_SHIFT, 0)];
            prices = metric_prices(job, metric, beside, OUT);
            if (!prices || !job_work(job, 1)) return INFINITY;
            x &= TILE_SIDE - 1;
            y &= TILE_SIDE - 1;
        }
        int64_t after = min_int64(next_x, next_y);
        if (degrees && on_y) stretch = line_stretch(metric, to.y, across, down);
        double cost =
            uniform ? price.cost : plane_at(prices->cell_costs, y * prices->stride + x) * stretch;
        const Link *crossing = tolls ? links_find(metric_crossings(metric), from, to) : NULL;
        if (crossing) {
            /* It stands for the line from the middle of its way through one cell to the next's. */
            line_sum_change(&price, before ? (before + now) / 2 : 0,
                            after < price.end ? (now + after) / 2 : price.end, cost);
            price.tolls += crossing->cost;
        } else if (!uniform && cost != price.cost) {
            line_sum_change(&price, now, now, cost);
        }
        if (tolls) price.tolls += sites_cost_at(metric->extra, to);
        if (cells && after < price.end) {
            LineSum half = price;
            line_sum_change(&half, (now + after) / 2, 0, 0);
            (void)VEC_PUSH(
                job, cells,
                (Site){to, half.mean * line_distance(metric, across, down) + half.tolls});
        }
        before = now;
        now = after;
    }
    line_sum_change(&price, price.end, price.end, 0);
    return price.mean * line_distance(metric, across, down) + price.tolls;
}

double line_price(Job *job, Metric *metric, Point from, Point to) {
    double across = coordinate_gap(from.x, to.x);
    double down = coordinate_gap(from.y, to.y);
    double cells = max_double(fabs(across), fabs(down));
    if (from.z != to.z || cells >= MAX_PLACES) return INFINITY;
    if (cells == 0) return 0;
    Place start = grid_reach(job, &metric->world->grid, from);
    if (start == NO_PLACE) return INFINITY;
    if (cells == 1) {
        const Prices *prices = metric_prices(job, metric, start / TILE_CELLS, OUT);
        int move = move_toward((int)across, (int)down);
        if (!prices || !mask_has(&prices->legal[move], start % TILE_CELLS)) return INFINITY;
        return prices_at(prices, metric->moves, OUT, move, start % TILE_CELLS);
    }
    if (metric_has_one_cost(metric))
        return line_walk(job, metric, start, (int)across, (int)down, true, NULL);
    return line_walk(job, metric, start, (int)across, (int)down, false, NULL);
}

void line_list_cells(Job *job, Metric *metric, Point from, Point to, CrossedCells *cells) {
    line_walk(job, metric, grid_find(&metric->world->grid, from), (int)(to.x - from.x),
              (int)(to.y - from.y), false, cells);
}

/* Whatever a slope adds is spread over the cells as their own charges are. */
void line_list_knights_cells(Job *job, Metric *metric, Place from, Step step, CrossedCells *cells) {
    const Prices *prices = metric_prices(job, metric, from / TILE_CELLS, OUT);
    if (!prices || !VEC_RESERVE(job, cells, MAX_SHARES)) return;
    int move = (int)step.via;
    const Move *leap = &metric->moves->list[move];
    Point points[MAX_SHARES];
    double charges[MAX_SHARES];
    double extras[MAX_SHARES];
    double charged = 0;
    double price = prices_at(prices, metric->moves, OUT, move, from % TILE_CELLS);
    double total = max_double(step.cost - price, 0);
    for (int i = 0; i < MAX_SHARES; i++) {
        points[i] = grid_point(&metric->world->grid, from);
        metric_shift(metric, &points[i], leap->shares[i].x, leap->shares[i].y, 0);
        int at = place_y(from) * prices->stride + place_x(from) +
                 prices_share(prices, metric->moves, OUT, move, i);
        charges[i] = plane_at(prices->cell_costs, at) / MAX_SHARES;
        charges[i] *= line_stretch(metric, points[i].y, leap->to.x, leap->to.y);
        extras[i] = i > 0 ? sites_cost_at(metric->extra, points[i]) : 0;
        charged += charges[i];
        price = max_double(price - extras[i], 0);
    }
    for (int i = 0; i + 1 < MAX_SHARES; i++) {
        double charge = price * (charged > 0 ? charges[i] / charged : 1.0 / MAX_SHARES);
        if (i > 0) cells->items[cells->count++] = (Site){points[i], total + extras[i] + charge / 2};
        total += extras[i] + charge;
    }
}
