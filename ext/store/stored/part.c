#include "store/stored/part.h"

#include "host/sql.h"
#include "store/stored/schema.h"

#define PARTS "\"%w\".\"" PARTS_PREFIX "%w\""
#define TILES "\"%w\".\"" TILES_PREFIX "%w\""
#define SELECT_TILES                                                                               \
    "SELECT rowid, bytes, :kept FROM " TILES " WHERE rowid >= :first ORDER BY rowid"

enum { MAX_PARTS = INT32_MAX, MAX_TILES = MAX_PLACES / TILE_CELLS };

static int64_t part_tile_id(const StoredPart *part, uint32_t number) {
    return part->id << 32 | number;
}

static uint64_t part_tile_seed(const StoredPart *part, uint32_t number) {
    return part->salt ^ (uint64_t)number << 32;
}

static Unpacker column_unpack(Job *job, sqlite3_stmt *query, int column, uint64_t seed) {
    if (sqlite3_column_type(query, column) != SQLITE_BLOB) return (Unpacker){.bad = true};
    const void *bytes = sqlite3_column_blob(query, column);
    size_t size = (size_t)sqlite3_column_bytes(query, column);
    if (!bytes && size > 0) job_out_of_memory(job);
    return unpack_sealed(bytes, size, seed);
}

Unpacker part_unpack(Job *job, StoredPart *part, sqlite3_stmt *query, int id, int head,
                     uint64_t seed) {
    Unpacker in = column_unpack(job, query, head, seed);
    *part = (StoredPart){.id = sqlite3_column_int64(query, id)};
    part->salt = unpack_integer(&in, 8);
    part->position.seq = (int64_t)unpack_integer(&in, 8);
    part->position.token = (int64_t)unpack_integer(&in, 8);
    part->tile_count = (uint32_t)unpack_integer(&in, 4);
    in.bad |= part->id < 1 || part->id > MAX_PARTS || part->position.seq < 1 ||
              part->tile_count > MAX_TILES;
    return in;
}

void part_pack(Job *job, Packer *head, const StoredPart *part) {
    pack_integer(job, head, 8, part->salt);
    pack_integer(job, head, 8, (uint64_t)part->position.seq);
    pack_integer(job, head, 8, (uint64_t)part->position.token);
    pack_integer(job, head, 4, part->tile_count);
}

bool part_read(Job *job, StoredTables *tables, const StoredPart *part, uint32_t first,
               uint32_t count, TileReader *read, void *context) {
    const char *schema = tables->source->database->name;
    const char *table = tables->source->name;
    sqlite3_stmt *query = kept_statement(job, &tables->tiles_query, SELECT_TILES, schema, table);
    /* This call may come from a progress handler, in the middle of another's step. */
    bool nested = sqlite3_stmt_busy(query);
    if (nested) query = sql_prepare(job, SELECT_TILES, schema, table);
    if (!query) return false;
    sqlite3_bind_int64(query, sqlite3_bind_parameter_index(query, ":first"),
                       part_tile_id(part, first));
    uint32_t number = first;
    for (; number - first < count && sql_row(job, query); number++) {
        Unpacker in = column_unpack(job, query, 1, part_tile_seed(part, number));
        if (in.bad || sqlite3_column_int64(query, 0) != part_tile_id(part, number) ||
            (read && !read(job, context, number, &in)))
            break;
    }
    if (nested)
        sqlite3_finalize(query);
    else
        sqlite3_reset(query);
    return number - first == count && job_ok(job);
}

StoredPart part_create(Job *job, const Source *source, int64_t map, const char *key, int64_t guard,
                       const char *definitions) {
    parts_delete(job, source, "rowid NOT BETWEEN 1 AND %d", MAX_PARTS / 2);
    sqlite3_stmt *insert =
        sql_prepare(job,
                    "INSERT INTO " PARTS "(format, map, key, guard, definitions, mark) "
                    "VALUES (%d, nullif(%lld, 0), %Q, nullif(%lld, 0), %Q, char(0))",
                    source->database->name, source->name, STORED_FORMAT, (long long)map, key,
                    (long long)guard, definitions);
    StoredPart part = {.id = sql_run(job, insert) ? sqlite3_last_insert_rowid(job->host->db) : 0};
    sqlite3_randomness(sizeof part.salt, &part.salt);
    return part;
}

void parts_delete(Job *job, const Source *source, const char *format, ...) {
    const char *schema = source->database->name;
    const char *table = source->name;
    va_list arguments;
    va_start(arguments, format);
    char *test = sqlite3_vmprintf(format, arguments);
    va_end(arguments);
    if (!test) job_out_of_memory(job);
    sqlite3_stmt *list = sql_prepare(job,
                                     "SELECT rowid FROM " PARTS
                                     " WHERE %s OR map IN (SELECT rowid FROM " PARTS " WHERE %s)",
                                     schema, table, test, schema, table, test);
    sqlite3_free(test);
    VEC(int64_t) ids = {0};
    while (sql_row(job, list) && VEC_PUSH(job, &ids, sqlite3_column_int64(list, 0))) {
    }
    sqlite3_finalize(list);
    for (size_t i = 0; i < ids.count; i++) {
        long long id = ids.items[i];
        sql_run(job,
                sql_prepare(job, "DELETE FROM " PARTS " WHERE rowid = %lld", schema, table, id));
        if (id < 1 || id > MAX_PARTS) continue;
        sql_run(job, sql_prepare(job, "DELETE FROM " TILES " WHERE rowid BETWEEN %lld AND %lld",
                                 schema, table, id << 32, id << 32 | UINT32_MAX));
    }
    mem_free(ids.items);
}

/* Runs the writer's statement, with the sealed bytes as ?2. */
static void part_write(PartWriter *writer, int64_t id, uint64_t seed) {
    Job *job = writer->job;
    Packer *bytes = &writer->bytes;
    pack_seal(job, bytes, seed);
    if (!job_ok(job)) return;
    sqlite3_bind_int64(writer->statement, 1, id);
    sql_check(job,
              sqlite3_bind_blob64(writer->statement, 2, bytes->items, bytes->count, SQLITE_STATIC));
    sql_row(job, writer->statement);
    sqlite3_reset(writer->statement);
    bytes->count = 0;
}

void part_write_tile(PartWriter *writer, uint32_t number) {
    if (!writer->statement) {
        writer->statement =
            sql_prepare(writer->job, "REPLACE INTO " TILES "(rowid, bytes) VALUES (?1, ?2)",
                        writer->source->database->name, writer->source->name);
    }
    part_write(writer, part_tile_id(writer->part, number), part_tile_seed(writer->part, number));
}

void part_write_head(PartWriter *writer, int64_t map, uint64_t seed) {
    sqlite3_finalize(writer->statement);
    writer->statement =
        sql_prepare(writer->job,
                    "UPDATE " PARTS " SET stamp = random(), "
                    "head = iif(rowid = ?1, ?2, head) WHERE rowid IN (?1, %lld)",
                    writer->source->database->name, writer->source->name, (long long)map);
    part_write(writer, writer->part->id, seed);
    sqlite3_finalize(writer->statement);
    mem_free(writer->bytes.items);
}
