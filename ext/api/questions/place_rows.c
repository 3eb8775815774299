#include "api/questions/place_rows.h"

void place_rows_clear(void *state) {
    PlaceRows *rows = state;
    shared_drop(rows->answer);
    shared_drop(rows->indexed);
    rows->answer = NULL;
    rows->indexed = NULL;
    rows->answered_in = 0;
}

Answer *place_rows_answer(Call *call, void *state) {
    PlaceRows *rows = state;
    Answer *fresh = answer_new(call, &rows->rows.fetched);
    if (!fresh) return NULL;
    rows->host = call->job->host;
    rows->step_from = rows->goal_from = NO_PLACE;
    rows->indexed = shared_hold(call->map.indexed);
    rows->answer = answers_find(rows->indexed, fresh, call->scope->id);
    if (rows->answer) {
        rows->looks_up = false; /* it is kept already */
        shared_drop(fresh);
        return NULL;
    }
    if (rows->looks_up) answers_trim(call->job, rows->indexed, call->scope->id);
    return rows->answer = fresh;
}

static size_t place_rows_look_up(Job *job, PlaceRows *rows, sqlite3_value **keys) {
    const Answer *answer = rows->answer;
    const PointCodec *codec = rows->rows.codec;
    Value values[MAX_AXES] = {0};
    for (int axis = 0; axis < (int)codec->kind; axis++) {
        if (!codec_read(job, codec->kind, keys[axis], &values[axis])) return 0;
    }
    Point point;
    if (!codec_point(codec, values, &point)) return 0;
    Place place = rows->found = world_find(&rows->indexed->world, point);
    rows->places = &rows->found;
    rows->place_count = 1;
    return answer->flood ? flood_total(answer->flood, place) < INFINITY
                         : answer->regions->labels[place] != 0;
}

static bool place_rows_has_any(const PlaceRows *rows) {
    return rows->answer && (rows->answer->flood || rows->answer->regions);
}

/* Sets rows->places, and gives how many rows there are. */
static size_t place_rows_list(Job *job, PlaceRows *rows) {
    const Answer *answer = rows->answer;
    size_t count = 0;
    rows->places = answer->flood
                       ? flood_places(job, answer->flood, &count)
                       : regions_places(job, answer->regions, &rows->indexed->world, &count);
    rows->place_count = count;
    if (answer->flood) flood_parts(answer->flood, &count);
    return rows->place_count + (answer->flood ? count : 0);
}

void place_rows_run(Job *job, PlaceRows *rows, TableCall *table) {
    Scope *scope = &rows->rows.scope;
    if (!scope_enter(job, &connection_of(job)->store, scope)) return;
    if (!table->same_arguments || rows->answered_in != scope->id) {
        /* A world that is still held would have to be copied to be edited. */
        place_rows_clear(rows);
        rows->looks_up = table->keys[0] != NULL;
        rows_list(job, &rows->rows, table->arguments);
        if (job_ok(job) && rows->answer && rows->looks_up)
            answers_keep(job, rows->indexed, rows->answer, scope->id);
        if (!job_ok(job)) return;
        rows->answered_in = scope->id;
    }
    if (place_rows_has_any(rows))
        table->end = table->keys[0] ? place_rows_look_up(job, rows, table->keys)
                                    : place_rows_list(job, rows);
}

/* By the point, since a place's number depends on the order in which a map was read. */
uint64_t place_rows_identity(void *state, size_t row) {
    const PlaceRows *rows = state;
    if (row >= rows->place_count) return row;
    Point point = world_point(&rows->indexed->world, rows->places[row]);
    return hash_bytes(0, &point, sizeof point) >> 2;
}

/* Any column but PLACE_NUMBER. A text value borrows from `digits` or from the rows. */
static Value place_rows_value(Job *job, PlaceRows *rows, Place place, Part part, Digits *digits) {
    const Value null = {.type = SQLITE_NULL};
    const Answer *answer = rows->answer;
    const PointCodec *codec = rows->rows.codec;
    if (part.output == PLACE_FRACTION) return null;
    if (part.output == PLACE_GOAL || part.output == PLACE_GOAL_ID) {
        if (rows->goal_from != place) rows->goal = flood_goal(job, answer->flood, place);
        rows->goal_from = job_ok(job) ? place : NO_PLACE;
        return !job_ok(job)                ? null
               : part.output == PLACE_GOAL ? points_value(answer->goals, rows->goal, part.axis)
                                           : points_id(answer->goals, rows->goal);
    }
    if (part.output != PLACE_ITSELF) {
        if (rows->step_from != place) rows->step = flood_step(job, answer->flood, place);
        rows->step_from = job_ok(job) ? place : NO_PLACE;
        place = rows->step.to;
        if (job_ok(job) && part.output == PLACE_EDGE)
            return values_get(&codec->edges, rows->step.via);
        if (!job_ok(job) || place == NO_PLACE) return null;
    }
    Point point = world_point(&rows->indexed->world, place);
    return codec->plain ? value_of_integer(point_along(&point, part.axis))
                        : codec_value(codec, point, part.axis, digits);
}

static void place_rows_give_part(const PlaceRows *rows, size_t index, int output,
                                 sqlite3_context *result) {
    size_t count;
    const PartEdge *part = flood_parts(rows->answer->flood, &count) + index;
    if (output == PLACE_NUMBER)
        sqlite3_result_double(result, flood_budget(rows->answer->flood));
    else if (output == PLACE_NEIGHBOUR && part->neighbour != NO_PLACE)
        codec_give(rows->rows.codec, &(Point){part->neighbour, 0, 0}, 0, result);
    else if (output == PLACE_EDGE)
        codec_give_edge(rows->rows.codec, part->via, result);
    else if (output == PLACE_FRACTION)
        sqlite3_result_double(result, part->fraction);
}

void place_rows_column(void *state, size_t row, int column, sqlite3_context *result) {
    PlaceRows *rows = state;
    const Answer *answer = rows->answer;
    Part part = rows_part(state, column);
    if (row >= rows->place_count) {
        place_rows_give_part(rows, row - rows->place_count, part.output, result);
        return;
    }
    Place place = rows->places[row];
    if (part.output == PLACE_ITSELF) {
        Point point = world_point(&rows->indexed->world, place);
        codec_give(rows->rows.codec, &point, part.axis, result);
    } else if (part.output == PLACE_NUMBER && answer->flood) {
        sqlite3_result_double(result, flood_total(answer->flood, place));
    } else if (part.output == PLACE_NUMBER) {
        sqlite3_result_int64(result, answer->regions->labels[place]);
    } else {
        /* Steps and goals are worked out only when they are asked for, which can fail. */
        Job job;
        Digits digits;
        if (host_begin(rows->host, &job)) {
            Value value = place_rows_value(&job, rows, place, part, &digits);
            value_result(result, &value);
        }
        scalar_end(&job, result);
    }
}

static void place_rows_write_numbers(Array *array, const Answer *answer, const Grid *grid) {
    size_t count = answer->flood ? flood_page_count(answer->flood) : grid->tiles.count;
    for (size_t page = 0; page < count && job_ok(array->job) && job_work(array->job, TILE_SIDE);
         page++) {
        if (answer->regions) {
            if (page > 0)
                array_put_labels(array, grid->tiles.items[page]->corner,
                                 answer->regions->labels + page * TILE_CELLS);
            continue;
        }
        double totals[TILE_CELLS];
        uint32_t tile = flood_page_totals(answer->flood, page, totals);
        if (tile != NO_TREE_TILE && tile > 0)
            array_put_tile(array, grid->tiles.items[tile]->corner, totals);
    }
}

void place_rows_write(Array *array, void *state, size_t unused) {
    (void)unused;
    PlaceRows *rows = state;
    Job *job = array->job;
    if (!place_rows_has_any(rows)) return;
    const World *world = &rows->indexed->world;
    if (array->part.output == PLACE_NUMBER) {
        place_rows_write_numbers(array, rows->answer, &world->grid);
        return;
    }
    size_t count = place_rows_list(job, rows);
    for (size_t row = 0; row < count && job_ok(job) && job_work(job, 1); row++) {
        Digits digits;
        Value value = place_rows_value(job, rows, rows->places[row], array->part, &digits);
        array_put(array, world_point(world, rows->places[row]), &value);
    }
}
