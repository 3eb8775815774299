/* The objects that astar_index adds to a database, and the tests of whether they can be trusted:
 * the signs that a write has passed the log by. */
#include "store/stored/map.h"

/* The session extension ignores a row whose primary key is NULL, as `local` always is. So no
 * changeset brings one copy's index to another. Its SQL index makes VACUUM keep the rowids. */
static Script stored_tables_script(Job *job, const Source *source, int format) {
    const char *id = format == 1 ? "id INTEGER" : "local";
    Script script = {0};
    script_add(job, &script, source,
               "CREATE TABLE {parts}(%s PRIMARY KEY, format, map, key, guard, stamp, head%s)", id,
               format == 1 ? "" : ", definitions, checked, sample, mark");
    script_add(job, &script, source, "CREATE TABLE {tiles}(%s PRIMARY KEY, bytes)", id);
    if (format > 1) script_add(job, &script, source, "CREATE VIEW {seal}" SEAL_BODY);
    return script;
}

/* Whether the order of sqlite_schema shows that the table or its tracking was made again after the
 * index, as in a bulk load or a migration. Nothing was logged meanwhile.
 *
 * What is made again goes to the end of the schema. VACUUM puts the tables first, but keeps their
 * order, and that of triggers and views: so the seal, a view, follows the triggers. If a tool has
 * made the views again too, the triggers have left a gap before the index's tables. */
static bool schema_was_remade(Job *job, const Source *source, int format) {
    enum { WRITE_TRIGGERS = 6 };
    return table_ask(
        job, source,
        "WITH s(at, name, tbl_name) AS (SELECT rowid, name, tbl_name FROM {db}.sqlite_schema), "
        "places(own, log, parts, seal, tracking) AS (SELECT max(at * (name = {name})), "
        "  max(at * (name = '" LOG_PREFIX "' || {name})), "
        "  max(at * (name = '" PARTS_PREFIX "' || {name})), "
        "  max(at * (name = '" SEAL_PREFIX "' || {name})), max(at * (name GLOB '" LOG_PREFIX "*' "
        "    AND tbl_name IN ({name}, '" LOG_PREFIX "' || {name}))) FROM s) "
        "SELECT own > parts OR %d AND (tracking > seal OR tracking > parts AND parts - log - "
        "  (SELECT count(*) FROM s WHERE at > log AND at <= parts) >= %d) FROM places",
        format > 1, WRITE_TRIGGERS);
}

int stored_tables_format(Job *job, const Source *source) {
    /* Each load of a tracked table comes here, and most have no index. */
    if (!table_ask(job, source, "PRAGMA {db}.table_info({parts})")) return 0;
    /* A dump's text may have been edited. No dump carries the mark, a NUL character. */
    const char *was_dumped = "SELECT 1 FROM {db}.{parts} WHERE mark IS NOT char(0)";
    for (int format = STORED_FORMAT; format > 0; format--) {
        AUTO_SCRIPT Script script = stored_tables_script(job, source, format);
        if (!script_exists(job, &script, source)) continue;
        bool doubtful = schema_was_remade(job, source, format) ||
                        (format > 1 && table_ask(job, source, was_dumped));
        return job_ok(job) && !doubtful ? format : 0;
    }
    return 0;
}

void stored_tables_provide(Upkeep *upkeep, const Source *source) {
    Job *job = upkeep->job;
    if (stored_tables_format(job, source) != STORED_FORMAT) {
        upkeep_uninstall_from(upkeep, source, UNINSTALL_INDEX);
        AUTO_SCRIPT Script script = stored_tables_script(job, source, STORED_FORMAT);
        script_create(job, &script, source);
    }
    int64_t format = table_ask(
        job, source, "SELECT max(format) FROM {db}.{parts} WHERE typeof(format) = 'integer'");
    if (format <= STORED_FORMAT) return;
    job_fail(job,
             "%s has an index in format %lld, and this version knows none above %d; upgrade, or "
             "call astar_unindex first",
             source->name, (long long)format, STORED_FORMAT);
}

/* In format 1 the guard is a trigger, which SQLite overlooks under PRAGMA legacy_alter_table. */
static Script guard_script(Job *job, const StoredMap *stored, int format) {
    sqlite3_str *list = sqlite3_str_new(NULL);
    VEC_EACH (column, &stored->columns)
        sql_append_item(list, ", ", "%s\"%w\"", format == 1 ? "old." : "", (*column)->name);
    AUTO_FREE char *columns = sql_finish(job, list);
    Script script = {0};
    script_add(job, &script, stored->source,
               format == 1 ? "CREATE TRIGGER \"" GUARD_PREFIX "%lld_%w\" AFTER DELETE ON {table} "
                             "WHEN 0 BEGIN SELECT %s; END"
                           : "CREATE INDEX \"" GUARD_PREFIX "%lld_%w\" ON {table}(%s) WHERE 0",
               (long long)stored->guard, stored->source->name, columns);
    return script;
}

bool stored_guard_exists(Job *job, const StoredMap *stored, int format) {
    AUTO_SCRIPT Script script = guard_script(job, stored, format);
    return script_exists(job, &script, stored->source);
}

/* A number is never used twice, since the guard that had it may have been dropped for a time. */
void stored_guard_provide(Job *job, StoredMap *stored) {
    const Source *source = stored->source;
    AUTO_FINALIZE sqlite3_stmt *list = table_prepare(
        job, source,
        "SELECT DISTINCT guard FROM {db}.{parts} WHERE guard BETWEEN 1 AND 1e9 ORDER BY 1");
    for (stored->guard = 0; sql_row(job, list);) {
        stored->guard = sqlite3_column_int64(list, 0);
        if (stored_guard_exists(job, stored, STORED_FORMAT)) return;
    }
    do {
        stored->guard++;
    } while (table_ask(job, source,
                       "SELECT 1 FROM {db}.sqlite_schema "
                       "WHERE name = '" GUARD_PREFIX "%lld_' || {name} COLLATE NOCASE",
                       (long long)stored->guard));
    AUTO_SCRIPT Script script = guard_script(job, stored, STORED_FORMAT);
    script_create(job, &script, source);
}

/* A sample is a spot check of a table against its stored map. A few ways past the triggers change
 * only the schema's cookie. Those are bulk loads and replaced columns, which change many rows. */
enum { SAMPLE_ROWS = 16, STEP_SIZE = 8, ROW_DIGEST_SIZE = 4, MAX_SAMPLE_BYTES = 1 << 18 };

/* `step`, and the digests of rows whose rowids are that far apart, or of the first rows of a table
 * that has no rowid. Rows of large blocks end it early. */
static Packer sample_read(Job *job, const StoredMap *stored, uint64_t step) {
    const Column *rowid = source_rowid(stored->source);
    sqlite3_str *list = sqlite3_str_new(NULL);
    VEC_EACH (column, &stored->columns)
        sqlite3_str_appendf(list, ", t.\"%w\"", (*column)->name);
    AUTO_FREE char *columns = sql_finish(job, list);
    AUTO_FINALIZE sqlite3_stmt *query = table_prepare(
        job, stored->source, "SELECT 0%s FROM {db}.{table} AS t NOT INDEXED WHERE %s >= ?1",
        columns, rowid ? rowid->name : "0");
    Packer sample = {0};
    pack_integer(job, &sample, STEP_SIZE, step);
    size_t bytes = 0;
    for (uint64_t row = 0; query && row < SAMPLE_ROWS && bytes < MAX_SAMPLE_BYTES; row++) {
        if (rowid || row == 0) {
            sqlite3_reset(query);
            sqlite3_bind_int64(query, 1, (int64_t)(row * step));
        }
        if (!sql_row(job, query)) break;
        uint64_t digest = 0;
        for (int i = 1; i < sqlite3_column_count(query); i++) {
            int type = sqlite3_column_type(query, i);
            /* The text of a real differs between versions of SQLite. */
            uint64_t bits = bits_of_real(sqlite3_column_double(query, i));
            const uint8_t *data =
                type == SQLITE_TEXT || type == SQLITE_BLOB ? sqlite3_column_blob(query, i) : NULL;
            size_t size = data ? (size_t)sqlite3_column_bytes(query, i) : 0;
            digest = checksum(digest * 5 + (uint64_t)type + (data ? 0 : bits),
                              data ? data : (const uint8_t *)"", size);
            bytes += size;
        }
        pack_integer(job, &sample, ROW_DIGEST_SIZE, digest);
    }
    return sample;
}

void stored_map_mark_checked(Job *job, const StoredMap *stored) {
    const Source *source = stored->source;
    const Column *rowid = source_rowid(source);
    int64_t last =
        rowid ? table_ask(job, source, "SELECT max(%s) FROM {db}.{table}", rowid->name) : 0;
    /* An odd step does not keep to one column of a map whose width is a power of two. */
    AUTO_FREE Packer sample =
        sample_read(job, stored, last > 0 ? (uint64_t)last / SAMPLE_ROWS | 1 : 1);
    sqlite3_stmt *update = table_prepare(
        job, source, "UPDATE {db}.{parts} SET checked = %lld, sample = ?1 WHERE rowid = %lld",
        (long long)schema_cookie(job, source), (long long)stored->part.id);
    if (update)
        sql_check(job, sqlite3_bind_blob64(update, 1, sample.items, sample.count, SQLITE_STATIC));
    sql_run(job, update);
}

bool sample_is_outdated(Job *job, const StoredMap *stored, Unpacker sample) {
    uint64_t step = unpack_integer(&sample, STEP_SIZE);
    AUTO_FREE Packer now = sample_read(job, stored, step);
    int64_t rows = (int64_t)sample.left / ROW_DIGEST_SIZE;
    int64_t changed = 0;
    for (int64_t row = 0; row < rows; row++) {
        const uint8_t *old = unpack_bytes(&sample, ROW_DIGEST_SIZE);
        size_t at = STEP_SIZE;
        while (old && at < now.count && memcmp(now.items + at, old, ROW_DIGEST_SIZE) != 0)
            at += ROW_DIGEST_SIZE;
        changed += at >= now.count;
    }
    /* So that later edits cannot hide a bulk load, they may explain only half of the sample. */
    return changed > 0 &&
           (changed > rows / 2 ||
            changed > table_ask(job, stored->source, "SELECT max(rowid) - %lld FROM {db}.{log}",
                                (long long)stored->part.position.seq));
}
