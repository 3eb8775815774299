/* The questions that give a row for each place: ranges, fields and regions. A join may look places
 * up among those rows. The answer is then kept on its world, which drops it when it is edited or
 * memory runs short. */
#include "api/questions/array.h"
#include "index/regions.h"
#include "plan/flood.h"
#include "plan/graph/routing.h"

/* Each question has these outputs in this order, as far as it has them. */
enum {
    PLACE_ITSELF,
    PLACE_NUMBER,
    PLACE_NEIGHBOUR,
    PLACE_GOAL,
    PLACE_EDGE,
    PLACE_GOAL_ID,
    PLACE_FRACTION
};

/* The result of one search. Whoever uses it must hold its world. */
typedef struct {
    Shared shared;
    Flood *flood; /* each is held. With neither, there are no rows */
    Regions *regions;
    uint64_t scope; /* the id of the last that used it */
    size_t size;    /* in bytes, once it is kept */
} Answer;

typedef VEC(char) AnswerKey;

typedef struct {
    Rows rows;
    Host *host;
    IndexedWorld *indexed; /* held for as long as `answer` is */
    Answer *answer;        /* held; NULL if there are no rows */
    uint64_t answered_in;  /* the id of the scope in which it was up to date */
    bool looks_up;         /* so the answer is worth keeping */
    const Place *places;   /* of the rows */
    size_t place_count;    /* any rows after those are the flood's parts of edges */
    Place found;           /* by a look-up */

    /* The last step and goal that were asked for, since several columns show each. */
    Place step_from, goal_from;
    Step step;
    size_t goal;
} PlaceRows;

static void answer_clear(void *object) {
    Answer *answer = object;
    shared_drop(answer->flood);
    shared_drop(answer->regions);
}

static void answer_key_add(Job *job, AnswerKey *key, Key part) {
    uint64_t header = (uint64_t)part.size << 8 | part.tag;
    VEC_APPEND(job, key, (char *)&header, sizeof header);
    VEC_APPEND(job, key, part.bytes, part.size);
}

/* The question, its arguments, and the tables read beside the map. A table that is read again and
 * has not changed keeps its serial. */
static MemoKey answer_key(const Call *call, AnswerKey *key) {
    Job *job = call->job;
    const Twin *twin = call->twin;
    (void)VEC_RESERVE(job, key, 256); /* enough for most */
    answer_key_add(job, key, (Key){&twin->question, sizeof(void *), 0});
    answer_key_add(job, key, (Key){call->ends, (size_t)twin->end_count * sizeof(Point), 0});
    answer_key_add(job, key, (Key){&call->scope->fetched, sizeof call->scope->fetched, 0});
    for (int i = 0; i < twin->required - twin->end_count * (int)twin->kind; i++) {
        Value value = value_stored(job, call->arguments[i]);
        answer_key_add(job, key, value_key(&value));
    }
    return (MemoKey){hash_bytes(0, key->items, key->count), key->items, key->count};
}

/* Drops old answers until there is room for another, whose search can then reuse their memory. A
 * join may go round many, so those of the running scope are limited mostly by a share of
 * max_memory. Of earlier scopes' only a few stay, as goals that move leave many. */
static void answers_trim(const Job *job, Memos *answers, uint64_t scope) {
    enum { MEMORY_SHARE = 8, MAX_ANSWERS = 1024, MAX_OLD_ANSWERS = 8 };
    uint64_t size = 0;
    size_t old = 0, kept = 0;
    for (; kept < answers->list.count; kept++) {
        const Answer *answer = answers->list.items[answers->list.count - 1 - kept].object;
        size += answer->size;
        old += answer->scope != scope;
        if (size > job->memory->limit / MEMORY_SHARE || old >= MAX_OLD_ANSWERS ||
            kept + 1 >= MAX_ANSWERS)
            break;
    }
    while (answers->list.count > kept)
        memos_drop_oldest(answers);
}

static void answer_search(Call *call, Answer *answer) {
    Status status = STATUS_FOUND;
    Point blocked = {0};
    if (call->twin->question == &regions_question) {
        answer->regions = regions_label(call->job, call->planner.metric, true);
    } else if (call->twin->question == &field_question) {
        const Sites *goals = &call->lists[0]->sites;
        answer->flood =
            planner_field(&call->planner, goals->list.items, goals->list.count, &status, &blocked);
    } else {
        call->query.method.max_cost = min_double(call->query.method.max_cost, call_limit(call, 0));
        blocked = call->ends[0];
        if (job_ok(call->job)) answer->flood = planner_range(&call->planner, blocked, &status);
    }
    call_judge(call, status, blocked);
}

/* The questions' `list`. It sets rows->answer, to one that was kept if it can, and leaves the rows
 * for places_run to count. */
static size_t places_answer(Call *call, void *state) {
    PlaceRows *rows = state;
    Job *job = call->job;
    if (call->twin->question == &field_question && !call_points(call, 0, 0)) return 0;
    IndexedWorld *indexed = call->map.indexed;
    rows->indexed = shared_hold(indexed);
    rows->host = job->host;
    rows->step_from = rows->goal_from = NO_PLACE;
    AUTO_FREE AnswerKey bytes = {0};
    MemoKey key = answer_key(call, &bytes);
    AUTO_DROP Answer *answer = job_ok(job) ? memos_find(indexed->answers, key) : NULL;
    if (!answer && job_ok(job)) {
        if (rows->looks_up && indexed->answers)
            answers_trim(job, indexed->answers, call->scope->id);
        answer = shared_new(job, sizeof *answer, answer_clear);
        if (!answer) return 0;
        answer_search(call, answer);
        answer->size = key.size + (answer->flood ? flood_size(answer->flood) : 0) +
                       (answer->regions ? regions_size(answer->regions) : 0);
        if (rows->looks_up) memos_add(job, &indexed->answers, key, answer);
    }
    if (!job_ok(job)) return 0;
    answer->scope = call->scope->id;
    if (answer->flood || answer->regions) rows->answer = shared_hold(answer);
    return 0;
}

static void places_clear(void *state) {
    PlaceRows *rows = state;
    shared_drop(rows->answer);
    shared_drop(rows->indexed);
    *rows = (PlaceRows){.rows = rows->rows};
}

static size_t places_look_up(Job *job, PlaceRows *rows, sqlite3_value **keys) {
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

/* Sets rows->places, and gives how many rows there are. */
static size_t places_list(Job *job, PlaceRows *rows) {
    const Answer *answer = rows->answer;
    size_t *count = &rows->place_count;
    *count = 0;
    rows->places = answer->flood
                       ? flood_places(job, answer->flood, count)
                       : regions_places(job, answer->regions, &rows->indexed->world, count);
    return *count + (answer->flood ? answer->flood->parts.count : 0);
}

static void places_run(Job *job, void *state, TableCall *table) {
    PlaceRows *rows = state;
    Scope *scope = &rows->rows.scope;
    if (!scope_enter(job, scope)) return;
    if (!table->same_arguments || rows->answered_in != scope->id) {
        /* A world that is still held would have to be copied to be edited. */
        places_clear(rows);
        rows->looks_up = table->keys[0] != NULL;
        rows_run(job, rows, table);
        if (!job_ok(job)) return;
        rows->answered_in = scope->id;
    }
    if (rows->answer)
        table->end =
            table->keys[0] ? places_look_up(job, rows, table->keys) : places_list(job, rows);
}

/* By the point, since a place's number depends on the order in which a map was read. */
static uint64_t places_identity(void *state, size_t row) {
    const PlaceRows *rows = state;
    if (row >= rows->place_count) return row;
    Point point = world_point(&rows->indexed->world, rows->places[row]);
    return hash_bytes(0, &point, sizeof point) >> 2;
}

/* Any column but PLACE_NUMBER. A text value borrows from `digits` or from the rows. */
static Value places_value(Job *job, PlaceRows *rows, Place place, Part part, Digits *digits) {
    const Value null = {.type = SQLITE_NULL};
    const PointCodec *codec = rows->rows.codec;
    if (part.output == PLACE_FRACTION) return null;
    if (part.output == PLACE_GOAL || part.output == PLACE_GOAL_ID) {
        if (rows->goal_from != place) rows->goal = flood_goal(job, rows->answer->flood, place);
        if (!job_ok(job)) return null;
        rows->goal_from = place;
        const Points *goals = rows->rows.lists[0];
        return part.output == PLACE_GOAL ? points_value(goals, rows->goal, part.axis)
                                         : points_id(goals, rows->goal);
    }
    if (part.output != PLACE_ITSELF) {
        if (rows->step_from != place) rows->step = flood_step(job, rows->answer->flood, place);
        if (!job_ok(job)) return null;
        rows->step_from = place;
        if (part.output == PLACE_EDGE) return values_get(&codec->edges, rows->step.via);
        place = rows->step.to;
        if (place == NO_PLACE) return null;
    }
    Point point = world_point(&rows->indexed->world, place);
    return codec->plain ? value_of_integer(point_along(&point, part.axis))
                        : codec_value(codec, point, part.axis, digits);
}

/* A column of a row for an edge on which a range's budget runs out. */
static void places_give_part_edge(const PlaceRows *rows, size_t index, int output,
                                  sqlite3_context *result) {
    const PartEdge *part = &rows->answer->flood->parts.items[index];
    if (output == PLACE_NUMBER)
        sqlite3_result_double(result, rows->answer->flood->tree.method.max_cost);
    else if (output == PLACE_NEIGHBOUR && part->neighbour != NO_PLACE)
        codec_give(rows->rows.codec, &(Point){part->neighbour, 0, 0}, 0, result);
    else if (output == PLACE_EDGE)
        codec_give_edge(rows->rows.codec, part->via, result);
    else if (output == PLACE_FRACTION)
        sqlite3_result_double(result, part->fraction);
}

static void places_column(void *state, size_t row, int column, sqlite3_context *result) {
    PlaceRows *rows = state;
    const Answer *answer = rows->answer;
    Part part = rows_part(state, column);
    if (row >= rows->place_count) {
        places_give_part_edge(rows, row - rows->place_count, part.output, result);
    } else if (part.output == PLACE_ITSELF) {
        Point point = world_point(&rows->indexed->world, rows->places[row]);
        codec_give(rows->rows.codec, &point, part.axis, result);
    } else if (part.output == PLACE_NUMBER && answer->flood) {
        sqlite3_result_double(result, flood_total(answer->flood, rows->places[row]));
    } else if (part.output == PLACE_NUMBER) {
        sqlite3_result_int64(result, answer->regions->labels[rows->places[row]]);
    } else {
        /* Steps and goals are worked out only when they are asked for, which can fail. */
        Job job;
        Digits digits;
        if (host_begin(rows->host, &job) && scope_check_level(&job, &rows->rows.scope)) {
            Value value = places_value(&job, rows, rows->places[row], part, &digits);
            value_result(result, &value);
        }
        scalar_end(&job, result);
    }
}

/* Totals and labels go a tile at a time. Tile 0 stands for cells that do not exist. */
static void places_write_numbers(Array *array, const Answer *answer, const Grid *grid) {
    size_t count = answer->flood ? tree_page_count(&answer->flood->tree) : grid->tiles.count;
    for (size_t page = 0; page < count && job_ok(array->job) && job_work(array->job, TILE_SIDE);
         page++) {
        double totals[TILE_CELLS];
        size_t tile = answer->flood ? flood_page_totals(answer->flood, page, totals) : page;
        if (tile == 0) continue;
        Point corner = grid->tiles.items[tile]->corner;
        if (answer->flood)
            array_put_tile(array, corner, totals);
        else
            array_put_labels(array, corner, answer->regions->labels + tile * TILE_CELLS);
    }
}

static void places_write(Array *array, void *state, size_t count) {
    PlaceRows *rows = state;
    Job *job = array->job;
    if (!rows->answer) return;
    const World *world = &rows->indexed->world;
    if (array->part.output == PLACE_NUMBER) {
        places_write_numbers(array, rows->answer, &world->grid);
        return;
    }
    count = places_list(job, rows);
    for (size_t row = 0; row < count && job_ok(job) && job_work(job, 1); row++) {
        Digits digits;
        Value value = places_value(job, rows, rows->places[row], array->part, &digits);
        array_put(array, world_point(world, rows->places[row]), &value);
    }
}

#define PLACE_ROWS                                                                                 \
    .rows_size = sizeof(PlaceRows), .list = places_answer, .column = places_column,                \
    .clear = places_clear, .run = places_run, .identity = places_identity

/* Every place within a budget, cheapest first. */

static const Output range_outputs[] = {
    [PLACE_ITSELF] = {"", NULL, 0},
    [PLACE_NUMBER] = {"total_cost", "REAL", 0},
    [PLACE_NEIGHBOUR] = {"prev_", NULL, 0},
    [PLACE_EDGE] = {"via_edge", "", OUTPUT_ON_GRAPHS},
    [PLACE_FRACTION] = {"via_fraction", "REAL", OUTPUT_ON_GRAPHS | OUTPUT_HIDDEN}};

const Question range_question = {
    .name = "_range",
    .parameters = {"start", "budget"},
    .use = USE_RANGE,
    OUTPUTS(range_outputs),
    PLACE_ROWS,
    .array = &(const ArrayForm){"total_cost", {'f', 8, false}, INFINITY, .write = places_write},
};

/* From every place, the cost to its cheapest goal and the next step. */

static const Output field_outputs[] = {[PLACE_ITSELF] = {"", NULL, OUTPUT_KEY},
                                       [PLACE_NUMBER] = {"total_cost", "REAL", 0},
                                       [PLACE_NEIGHBOUR] = {"next_", NULL, 0},
                                       [PLACE_GOAL] = {"goal_", NULL, 0},
                                       [PLACE_EDGE] = {"via_edge", "", OUTPUT_ON_GRAPHS},
                                       [PLACE_GOAL_ID] = {"goal_point_id", "", OUTPUT_HIDDEN}};

const Question field_question = {
    .name = "_field",
    .parameters = {"goals"},
    .use = USE_FIELD,
    OUTPUTS(field_outputs),
    PLACE_ROWS,
    .array =
        &(const ArrayForm){
            "total_cost", {'f', 8, false}, INFINITY, .list_count = 1, .write = places_write},
};

/* A number for each set of places that can reach each other. */

static const Output regions_outputs[] = {
    [PLACE_ITSELF] = {"", NULL, OUTPUT_KEY}, [PLACE_NUMBER] = {"region", "INTEGER", 0}};

const Question regions_question = {
    .name = "_regions",
    .use = USE_REGIONS,
    .reads_all = true,
    OUTPUTS(regions_outputs),
    PLACE_ROWS,
    .array = &(const ArrayForm){"region", {'i', 4, false}, 0, .write = places_write},
};
