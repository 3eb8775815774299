#include "api/questions/place_rows.h"

#include <string.h>

/* The share of max_memory that old answers may take up. */
enum { ANSWERS_SHARE = 8 };

static void place_rows_forget(PlaceRows *rows) {
    while (rows->answers.count > 0) {
        Answer *answer = &rows->answers.items[--rows->answers.count];
        shared_drop(answer->flood);
        shared_drop(answer->regions);
        shared_drop(answer->goals);
        shared_drop(answer->codec);
        shared_drop(answer->indexed);
    }
    keys_free(&rows->arguments);
    rows->size = 0;
}

void place_rows_clear(void *state) {
    PlaceRows *rows = state;
    place_rows_forget(rows);
    mem_free(rows->answers.items);
    mem_free(rows->key.items);
}

/* Writes each argument's type, size and bytes to rows->key. */
static bool place_rows_make_key(Job *job, PlaceRows *rows, const TableCall *table) {
    rows->key.count = 0;
    for (int i = 0; i <= table->function->required; i++) {
        Value value;
        if (!value_peek(job, table->arguments[i], &value)) return false;
        Key key = value_key(&value);
        uint64_t header = (uint64_t)key.size << 8 | key.tag;
        if (!VEC_RESERVE(job, &rows->key, sizeof header + key.size)) return false;
        char *end = rows->key.items + rows->key.count;
        memcpy(end, &header, sizeof header);
        if (key.size) memcpy(end + sizeof header, key.bytes, key.size);
        rows->key.count += sizeof header + key.size;
    }
    return true;
}

Answer *place_rows_answer(const Call *call, void *rows) {
    Answer *answer = ((PlaceRows *)rows)->answer;
    answer->indexed = shared_hold(call->map.indexed);
    answer->codec = shared_hold(call->map.codec);
    return answer;
}

static Answer *place_rows_compute(Job *job, PlaceRows *rows, TableCall *table) {
    if (!table->keys[0] || rows->size > job->memory->limit / ANSWERS_SHARE) place_rows_forget(rows);
    if (!VEC_PUSH(job, &rows->answers, (Answer){0})) return NULL;
    Answer *answer = rows->answer = &rows->answers.items[rows->answers.count - 1];
    rows_list(job, &rows->rows, table->arguments);
    rows->size += sizeof *answer + rows->key.count;
    if (answer->flood) rows->size += flood_size(answer->flood);
    if (answer->regions) rows->size += regions_size(answer->regions);
    if (job_ok(job)) keys_add(job, &rows->arguments, (Key){rows->key.items, rows->key.count, 0});
    if (job_ok(job)) return answer;
    place_rows_forget(rows);
    return NULL;
}

static size_t place_rows_look_up(Job *job, PlaceRows *rows, sqlite3_value **keys) {
    const Answer *answer = rows->answer;
    Kind kind = answer->codec->kind;
    Value values[MAX_AXES] = {0};
    for (int axis = 0; axis < (int)kind; axis++) {
        if (!codec_read(job, kind, keys[axis], &values[axis])) return 0;
    }
    Point point;
    if (!codec_point(answer->codec, values, &point)) return 0;
    Place place = rows->found = world_find(&answer->indexed->world, point);
    rows->places = &rows->found;
    return answer->flood ? flood_total(answer->flood, place) < INFINITY
                         : answer->regions->labels[place] != 0;
}

void place_rows_run(Job *job, PlaceRows *rows, TableCall *table) {
    Scope *scope = &rows->rows.scope;
    if (!scope_enter(job, &connection_of(job)->store, scope) ||
        !place_rows_make_key(job, rows, table))
        return;
    if (rows->answered_in != scope->id) place_rows_forget(rows);
    rows->answered_in = scope->id;
    rows->host = job->host;
    rows->stepped = rows->led = NO_PLACE;
    uint32_t known = keys_find(&rows->arguments, (Key){rows->key.items, rows->key.count, 0});
    Answer *answer = rows->answer =
        known == KEY_NONE ? place_rows_compute(job, rows, table) : &rows->answers.items[known];
    if (!answer || (!answer->flood && !answer->regions)) return;
    if (table->keys[0]) {
        table->end = place_rows_look_up(job, rows, table->keys);
    } else if (answer->flood) {
        rows->places = flood_places(job, answer->flood, &table->end);
    } else {
        rows->places = answer->regions->places.items;
        table->end = answer->regions->places.count;
    }
}

/* By the point, since a place's number depends on the order in which a map was read. */
uint64_t place_rows_identity(void *state, size_t row) {
    const PlaceRows *rows = state;
    Point point = world_point(&rows->answer->indexed->world, rows->places[row]);
    return hash_bytes(0, &point, sizeof point) >> 2;
}

/* Ends a job that a column needed. */
static bool place_rows_end_job(Job *job, sqlite3_context *result) {
    bool done = job_ok(job);
    scalar_end(job, result);
    return done;
}

/* False where there is no step. */
static bool place_rows_find_step(PlaceRows *rows, Place place, sqlite3_context *result) {
    if (rows->stepped != place) {
        Job job;
        if (host_begin(rows->host, &job)) rows->step = flood_step(&job, rows->answer->flood, place);
        if (!place_rows_end_job(&job, result)) return false;
        rows->stepped = place;
    }
    return rows->step.to != NO_PLACE;
}

void place_rows_give_neighbour(PlaceRows *rows, Place place, int axis, sqlite3_context *result) {
    if (place_rows_find_step(rows, place, result))
        place_rows_give(rows, rows->step.to, axis, result);
}

void place_rows_give_edge(PlaceRows *rows, Place place, sqlite3_context *result) {
    if (place_rows_find_step(rows, place, result))
        codec_give_edge(rows->answer->codec, rows->step.via, result);
}

bool place_rows_find_goal(PlaceRows *rows, Place place, sqlite3_context *result) {
    if (rows->led == place) return true;
    Job job;
    if (host_begin(rows->host, &job)) rows->goal = flood_goal(&job, rows->answer->flood, place);
    if (!place_rows_end_job(&job, result)) return false;
    rows->led = place;
    return true;
}
