/* The virtual table's columns are the arguments, one more to catch a surplus argument, and then the
 * function's own. A plan's number has a bit for each value that xFilter gets, in that order. */
#include "host/table.h"

enum { PLAN_SURPLUS = MAX_ARGUMENTS, PLAN_KEYS, PLAN_SLOTS = PLAN_KEYS + MAX_KEYS };
enum { PLAN_COSTLY = PLAN_SLOTS /* a bit with no value: see costly_columns */ };

typedef struct Cursor Cursor;

typedef struct {
    sqlite3_vtab base;
    Host *host;
    const TableFunction *function;
    int first_column; /* of the function's own */
    size_t cursors;
    Cursor *successor;         /* the cursor opened last, until it is used; see table_close */
    uint64_t successor_opened; /* table_activity() when it was opened */
} Table;

/* One place in a statement. */
struct Cursor {
    sqlite3_vtab_cursor base;
    size_t row, end;
    int first_column; /* this and `column` are copied from the Table, to save loads in each row */
    void (*column)(void *state, size_t row, int column, sqlite3_context *result);

    /* The rest is of the latest call. */
    void *state;
    int plan;                       /* -1 if the call failed */
    Value arguments[MAX_ARGUMENTS]; /* their bytes are owned */
    bool borrowed;  /* the first was too large to copy, so only a sample is kept, for rowids */
    uint64_t hash;  /* of the arguments, which may be long; 0 until a rowid is wanted */
    size_t run_end; /* `end` as `run` left it */
    Writes writes;  /* its rows serve the same call again while this stands */
};

static int table_connect(sqlite3 *db, void *registration, int argc, const char *const *argv,
                         sqlite3_vtab **out, char **error) {
    (void)argc, (void)argv, (void)error;
    const Registration *called = registration;
    const TableFunction *function = called->function;
    int first_column = function->required + function->optional + 1;
    /* In a subquery, an argument named "source" would capture the outer query's "source". */
    sqlite3_str *builder = sqlite3_str_new(NULL);
    sqlite3_str_appendall(builder, "CREATE TABLE result(");
    for (int i = 1; i <= first_column; i++)
        sqlite3_str_appendf(builder, "\"(argument %d)\" HIDDEN, ", i);
    sqlite3_str_appendf(builder, "%s)", function->columns);
    char *schema = sqlite3_str_finish(builder);
    int code = schema ? sqlite3_declare_vtab(db, schema) : SQLITE_NOMEM;
    sqlite3_free(schema);
    if (code != SQLITE_OK) return code;
    if (function->safety) sqlite3_vtab_config(db, function->safety);

    Table *table = sqlite3_malloc(sizeof *table);
    if (!table) return SQLITE_NOMEM;
    *table = (Table){.host = called->host, .function = function, .first_column = first_column};
    *out = &table->base;
    return SQLITE_OK;
}

static int table_disconnect(sqlite3_vtab *table) {
    sqlite3_free(table);
    return SQLITE_OK;
}

/* The plan slot that a constraint on `column` would fill, or -1. */
static int table_slot(const Table *table, int column) {
    int own = column - table->first_column;
    if (own < -1) return column;
    if (own == -1) return PLAN_SURPLUS;
    for (int key = 0; key < MAX_KEYS; key++) {
        if (table->function->key_columns[key] >> own & 1) return PLAN_KEYS + key;
    }
    return -1;
}

static int table_plan(sqlite3_vtab *base, sqlite3_index_info *plan) {
    const Table *table = (Table *)base;
    int constraint_of[PLAN_SLOTS] = {0};
    int keys = 0, usable = 0, unusable = 0; /* sets of slots */
    for (int key = 0; key < MAX_KEYS && table->function->key_columns[key]; key++)
        keys |= 1 << (PLAN_KEYS + key);
    for (int i = 0; i < plan->nConstraint; i++) {
        if (plan->aConstraint[i].op != SQLITE_INDEX_CONSTRAINT_EQ) continue;
        int slot = table_slot(table, plan->aConstraint[i].iColumn);
        /* A look-up finds text only as it is spelled. */
        if (slot < 0 || (slot >= PLAN_KEYS && table->function->text_keys &&
                         sqlite3_stricmp(sqlite3_vtab_collation(plan, i), "BINARY") != 0))
            continue;
        bool is_usable = plan->aConstraint[i].usable;
        usable |= is_usable << slot;
        unusable |= !is_usable << slot;
        if (is_usable) constraint_of[slot] = i;
    }
    int seen = usable | unusable;
    if (seen & ~usable & ~keys) return SQLITE_CONSTRAINT;
    if ((usable & keys) != keys) usable &= ~keys;

    for (int slot = 0, position = 0; slot < PLAN_SLOTS; slot++) {
        if (!(usable >> slot & 1)) continue;
        plan->aConstraintUsage[constraint_of[slot]].argvIndex = ++position;
        plan->aConstraintUsage[constraint_of[slot]].omit = slot < PLAN_KEYS;
    }
    bool costly = plan->colUsed >> table->first_column & table->function->costly_columns;
    plan->idxNum = usable | costly << PLAN_COSTLY;
    /* For an OR, SQLite may run a plan for each branch and unite their rows. It then compares each
     * argument with itself, so a NULL loses them all. Hence no constraint ever makes a plan seem
     * cheaper. Look-ups are favoured by a penalty on the orders of a join that cannot use them. */
    double penalty = (seen & keys) == keys && unusable & keys ? 1e9 : 1;
    bool many_rows = table->function->many_rows || keys;
    plan->estimatedRows = (sqlite3_int64)(penalty * (many_rows ? 1e6 : 100));
    plan->estimatedCost = penalty * 1e6;
    /* The planner also tries each branch of an OR without the arguments. So their absence is an
     * error only if this plan, the last resort, is run. */
    int required = (1 << table->function->required) - 1;
    if ((usable & required) != required) {
        plan->estimatedRows = INT32_MAX;
        plan->estimatedCost = 1e50;
    }
    return SQLITE_OK;
}

/* A hash that changes whenever a statement starts, stops or returns a row. */
static uint64_t table_activity(sqlite3 *db) {
    uint64_t hash = 0;
    for (sqlite3_stmt *at = sqlite3_next_stmt(db, NULL); at; at = sqlite3_next_stmt(db, at)) {
        if (!sqlite3_stmt_busy(at)) continue;
        hash = hash_mix(hash, (uintptr_t)at + (uint64_t)sqlite3_data_count(at));
        hash = hash_mix(hash, (uint64_t)sqlite3_stmt_status(at, SQLITE_STMTSTATUS_VM_STEP, 0));
    }
    return hash;
}

static int table_open(sqlite3_vtab *base, sqlite3_vtab_cursor **out) {
    Table *table = (Table *)base;
    Cursor *cursor = sqlite3_malloc(sizeof *cursor);
    if (!cursor) return SQLITE_NOMEM;
    *cursor = (Cursor){.first_column = table->first_column, .column = table->function->column};
    table->successor = table->cursors++ ? cursor : NULL;
    if (table->successor) table->successor_opened = table_activity(table->host->db);
    *out = &cursor->base;
    return SQLITE_OK;
}

/* For each row of an outer query, older versions of SQLite open a subquery's cursor anew and then
 * close the old one. If nothing has happened in between, the new one inherits the call. */
static int table_close(sqlite3_vtab_cursor *base) {
    Cursor *cursor = (Cursor *)base;
    Table *table = (Table *)base->pVtab;
    Cursor *successor = table->successor;
    table->successor = NULL;
    table->cursors--;
    if (successor && successor != cursor &&
        table->successor_opened == table_activity(table->host->db)) {
        *successor = *cursor;
    } else {
        if (cursor->state && table->function->clear) table->function->clear(cursor->state);
        mem_free(cursor->state);
        for (int i = 0; i < cursor->first_column - 1; i++)
            mem_free((void *)cursor->arguments[i].bytes);
    }
    sqlite3_free(cursor);
    return SQLITE_OK;
}

static bool table_check_arguments(Job *job, const TableFunction *function, int plan) {
    if (plan >> PLAN_SURPLUS & 1)
        return job_fail(job, "too many arguments; call %s(%s)", function->name, function->usage);
    int missing = __builtin_ctz(~(unsigned)plan);
    if (missing >= function->required) return true;
    const char *remedy = "is a column named like one of the function's own, qualify it, as in t.x";
    if (plan % (1 << PLAN_SURPLUS) != 0) {
        return job_fail(job, "argument %d is missing; call %s(%s). If it %s", missing + 1,
                        function->name, function->usage, remedy);
    }
    /* SQLite 3.39 brought RIGHT JOIN, and at first passed no arguments through it. */
    return job_fail(job,
                    "no arguments arrived; call %s(%s). On the right of a RIGHT JOIN, where "
                    "older versions of SQLite lose them, write (SELECT * FROM %s(...)). If one %s",
                    function->name, function->usage, function->name, remedy);
}

/* Copies the arguments, since SQLite may read one back as a column, and they are part of the rowid.
 * Returns whether any differs from the last call's. */
static bool table_keep_arguments(Job *job, Cursor *cursor, const TableCall *call) {
    enum { LARGEST_COPY = 2 << 20, SAMPLE = 4096 };
    const TableFunction *function = call->function;
    char sample[SAMPLE];
    bool changed = cursor->borrowed;
    cursor->borrowed = false;
    for (int i = 0; i < function->required + function->optional && job_ok(job); i++) {
        Value value;
        value_peek(job, call->arguments[i], &value);
        if (value.size > LARGEST_COPY && i == 0 && function->borrows_first) {
            /* Not even its address would show that it is the same: SQLite reuses buffers. */
            changed = cursor->borrowed = true;
            for (size_t at = 0; at < SAMPLE; at++)
                sample[at] = value.bytes[at * (value.size / SAMPLE)];
            value = (Value){.type = SQLITE_BLOB, .bytes = sample, .size = SAMPLE};
        }
        if (value_identical(&value, &cursor->arguments[i])) continue;
        changed = true;
        if (value.bytes) value.bytes = mem_copy(job, value.bytes, value.size);
        if (!job_ok(job)) break;
        if (cursor->arguments[i].bytes) mem_free((void *)cursor->arguments[i].bytes);
        cursor->arguments[i] = value;
    }
    return changed;
}

static void table_call(Job *job, Cursor *cursor, int plan, TableCall *call) {
    const TableFunction *function = call->function;
    Host *host = job->host;
    bool changed = table_keep_arguments(job, cursor, call);
    if (changed) cursor->hash = 0;
    call->same_arguments = !changed && cursor->state && plan == cursor->plan;
    /* SQLite calls the inner side of a join for each outer row, even with constant arguments. */
    if (call->same_arguments && !call->keys[0] && !function->never_repeats) {
        if (cursor->writes.writing && host->review) host->review(job);
        if (job_ok(job) && writes_same(cursor->writes, host_writes(host))) {
            if (function->repeat) function->repeat(job, cursor->state);
            return;
        }
    }
    if (!job_ok(job)) return;
    if (!cursor->state) cursor->state = mem_zeroed(job, 1, function->state_size);
    if (!cursor->state) return;
    /* Taken first, since the call may run the user's functions, and those may write. */
    cursor->writes = host_writes(host);
    call->values = cursor->arguments;
    function->run(job, cursor->state, call);
    cursor->run_end = call->end;
}

static int table_end_job(Table *table, Job *job) {
    int code = host_end(job);
    if (job->message) {
        sqlite3_free(table->base.zErrMsg);
        table->base.zErrMsg = job->message;
    }
    return code;
}

static int table_refill(Cursor *cursor) {
    Table *table = (Table *)cursor->base.pVtab;
    if (!table->function->more) return SQLITE_OK;
    Job job;
    if (host_begin(table->host, &job))
        cursor->end += table->function->more(&job, cursor->state, cursor->end);
    return table_end_job(table, &job);
}

static int table_filter(sqlite3_vtab_cursor *base, int plan, const char *unused, int count,
                        sqlite3_value **values) {
    (void)unused, (void)count;
    Cursor *cursor = (Cursor *)base;
    Table *table = (Table *)base->pVtab;
    const TableFunction *function = table->function;
    table->successor = NULL;

    TableCall call;
    call.function = function;
    call.end = 0;
    call.wants_costly = plan >> PLAN_COSTLY & 1;
    for (int slot = 0; slot < function->required + function->optional; slot++)
        call.arguments[slot] = plan >> slot & 1 ? *values++ : NULL;
    for (int key = 0; key < MAX_KEYS; key++)
        call.keys[key] = plan >> (PLAN_KEYS + key) & 1 ? *values++ : NULL;
    Job job;
    if (host_begin(table->host, &job) && table_check_arguments(&job, function, plan))
        table_call(&job, cursor, plan, &call);
    int code = table_end_job(table, &job);
    cursor->plan = code == SQLITE_OK ? plan : -1;
    cursor->row = 0;
    cursor->end = code == SQLITE_OK ? cursor->run_end : 0;
    return code == SQLITE_OK && cursor->end == 0 ? table_refill(cursor) : code;
}

static int table_next(sqlite3_vtab_cursor *base) {
    Cursor *cursor = (Cursor *)base;
    return ++cursor->row < cursor->end ? SQLITE_OK : table_refill(cursor);
}

static int table_at_end(sqlite3_vtab_cursor *base) {
    const Cursor *cursor = (Cursor *)base;
    return cursor->row >= cursor->end;
}

static int table_column(sqlite3_vtab_cursor *base, sqlite3_context *result, int column) {
    const Cursor *cursor = (Cursor *)base;
    if (column >= cursor->first_column)
        cursor->column(cursor->state, cursor->row, column - cursor->first_column, result);
    else if (column == 0 && cursor->borrowed)
        sqlite3_result_error(result,
                             "this join reads back an argument that is too large to keep; put the "
                             "call in a subquery, as in (SELECT * FROM f(...))",
                             -1);
    else if (column < cursor->first_column - 1)
        value_result(result, &cursor->arguments[column]);
    return SQLITE_OK;
}

/* OR and RIGHT JOIN tell rows apart by rowid, across calls: it must be the same for the same row
 * of the same call, and differ otherwise. */
static int table_rowid(sqlite3_vtab_cursor *base, sqlite3_int64 *rowid) {
    Cursor *cursor = (Cursor *)base;
    int unhashed = cursor->hash ? 0 : cursor->first_column - 1;
    for (int i = 0; i < unhashed; i++) {
        Key key = value_key(&cursor->arguments[i]);
        cursor->hash = hash_bytes(cursor->hash + key.tag, key.bytes, key.size);
    }
    const TableFunction *function = ((Table *)base->pVtab)->function;
    uint64_t row =
        function->identity ? function->identity(cursor->state, cursor->row) : cursor->row;
    row += cursor->hash >> 2;
    *rowid = (sqlite3_int64)row;
    return SQLITE_OK;
}

void table_register(Host *host, const TableFunction *function) {
    static const sqlite3_module module = {
        .xConnect = table_connect,
        .xBestIndex = table_plan,
        .xDisconnect = table_disconnect,
        .xOpen = table_open,
        .xClose = table_close,
        .xFilter = table_filter,
        .xNext = table_next,
        .xEof = table_at_end,
        .xColumn = table_column,
        .xRowid = table_rowid,
    };
    if (host->load_code != SQLITE_OK) return;
    Registration *registration = host_register(host, function->name, function);
    host->holders++;
    host->load_code =
        sqlite3_create_module_v2(host->db, function->name, &module, registration, host_unregister);
}
