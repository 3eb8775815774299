#include "store/table/side_tables.h"

#include "host/sql.h"
#include "store/table/where.h"

#include <string.h>

/* What a `load` really gets. */
typedef struct {
    Fetch fetch;
    bool own_where; /* fetch.reading->where is the table's, and not the map's */
} SideFetch;

static bool side_check_form(Job *job, const Json *form) {
    const Json *name = json_member(form, "table");
    const Json *where = json_member(form, "where");
    bool sound = name && name->type == JSON_TEXT && form->count == 1U + (where != NULL) &&
                 (!where || where->type == JSON_OBJECT);
    if (sound && where) {
        JSON_EACH (test, where)
            sound &= test->type != JSON_ARRAY && test->type != JSON_OBJECT;
    }
    return sound ||
           job_fail(job, "an object that stands for a table must be like "
                         "{\"table\":\"units\",\"where\":{\"side\":2}}, with no other keys "
                         "and a single value for each column");
}

static void *side_fetch_form(Job *job, Scope *scope, const Json *form, const Fetch *fetch) {
    if (!side_check_form(job, form)) return NULL;
    const Json *name = json_member(form, "table");
    ReadOptions reading = *fetch->reading;
    reading.where = json_member(form, "where");
    if (!reading.where)
        return store_fetch(job, scope, name->value.bytes, &(SideFetch){*fetch, false}.fetch);

    sqlite3_str *key = sqlite3_str_new(NULL);
    sqlite3_str_append(key, reading.key, (int)reading.key_size);
    json_write(key, reading.where);
    reading.key_size = (size_t)sqlite3_str_length(key);
    reading.key = sql_finish(job, key);
    if (!reading.key) return NULL;
    reading.key_hash = hash_bytes(0, reading.key, reading.key_size);
    SideFetch side = {*fetch, true};
    side.fetch.reading = &reading;
    void *data = store_fetch(job, scope, name->value.bytes, &side.fetch);
    mem_free(reading.key);
    return data;
}

static void *side_fetch_any(Job *job, Scope *scope, const Json *table, const Fetch *fetch) {
    if (table->type != JSON_TEXT) return side_fetch_form(job, scope, table, fetch);
    if (!json_text_begins(&table->value, '{'))
        return store_fetch(job, scope, table->value.bytes, &(SideFetch){*fetch, false}.fetch);
    Json *form = json_parse(job, &table->value, "the name of a table");
    void *data = form ? side_fetch_form(job, scope, form, fetch) : NULL;
    json_free(form);
    return data;
}

void *side_fetch(Job *job, Scope *scope, const Json *table, const Fetch *fetch) {
    void *data = side_fetch_any(job, scope, table, fetch);
    SideTables *fetched = scope->store->catalog.fetched;
    if (data && fetched && VEC_PUSH(job, fetched, data)) shared_hold(data);
    return shared_finish(job, data);
}

const Json *side_where(const Scan *scan, const Fetch *fetch, const Column *unread) {
    const Source *source = scan->source;
    const Json *where = fetch->reading->where;
    if (!where || ((const SideFetch *)fetch)->own_where) return where;
    JSON_EACH (test, where) {
        if (!source_column(source, test->key.bytes)) return NULL;
    }
    for (int i = 0; i <= scan->column_count; i++) {
        const Column *column = i < scan->column_count ? scan->columns[i] : unread;
        if (!where_fixes(source, where, column)) continue;
        job_record(scan->job, SQLITE_ERROR,
                   "the option \"where\" would also filter %s by its column %s, which has its own "
                   "meaning there; pass {\"table\":\"%s\",\"where\":{}} in place of its name, with "
                   "any filter that it needs",
                   source->name, column->name, source->name);
    }
    return where;
}

typedef struct {
    Scan scan;
    Costs *costs;
} CostsScan;

static bool costs_row(Scan *scan, sqlite3_value **values) {
    Value value;
    Value cost;
    if (!value_read(scan->job, values[0], &value) || !value_read(scan->job, values[1], &cost))
        return false;
    return value.type == SQLITE_NULL ||
           costs_add(scan->job, ((CostsScan *)scan)->costs, &value, &cost, scan->source->name);
}

static void *costs_load(Job *job, Store *store, const Source *source, const Fetch *fetch) {
    const Json *where = fetch->reading->where;
    if (!where_check(job, source, where)) return NULL;
    const Column *pair[2] = {NULL, NULL};
    int count = 0;
    VEC_EACH (column, &source->columns) {
        if (!where_fixes(source, where, column) && count++ < 2) pair[count - 1] = column;
    }
    if (count != 2) {
        job_record(job, SQLITE_ERROR,
                   "option \"costs\" needs a table of two columns, a value and its cost, and %s "
                   "has %d%s; choose two in a view, or fix the others as in "
                   "{\"table\":\"%s\",\"where\":{\"unit\":\"tank\"}}",
                   source->name, count, where ? " besides those of its \"where\"" : "",
                   source->name);
        return NULL;
    }
    bool cost_first = source_column(source, "cost") == pair[0];
    CostsScan side = {{.job = job, .store = store, .source = source, .row = costs_row},
                      costs_new(job)};
    scan_add(&side.scan, pair[cost_first]);
    scan_add(&side.scan, pair[!cost_first]);
    scan_all(&side.scan, where);
    return shared_finish(job, side.costs);
}

Costs *side_costs(Job *job, Scope *scope, const ReadOptions *reading) {
    if (!reading->costs || reading->cost_list) return shared_hold(reading->cost_list);
    /* One copy serves every way of reading the map, and the map's "where" does not apply. */
    ReadOptions plain = {
        .keeps_tables = reading->keeps_tables, .keeps_views = reading->keeps_views, .key = ""};
    /* It is not noted as fetched, since other costs make another map. */
    return side_fetch_any(job, scope, reading->costs,
                          &(Fetch){.holds = HOLDS_COSTS, .reading = &plain, .load = costs_load});
}
