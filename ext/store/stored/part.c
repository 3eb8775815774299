/* The rows in which a part is stored: reading its tiles, and writing them and its head. */
#include "store/stored/map.h"

static int64_t part_tile_id(const StoredPart *part, uint32_t number) {
    return part->id << 32 | number;
}

static uint64_t part_tile_seed(const StoredPart *part, uint32_t number) {
    return part->salt ^ (uint64_t)number << 32;
}

Unpacker column_unpack(Job *job, sqlite3_stmt *query, int column, uint64_t seed) {
    if (sqlite3_column_type(query, column) != SQLITE_BLOB) return (Unpacker){.bad = true};
    const void *bytes = sqlite3_column_blob(query, column);
    size_t size = (size_t)sqlite3_column_bytes(query, column);
    if (!bytes && size > 0) job_out_of_memory(job);
    return unpack_sealed(bytes, size, seed);
}

TileReader tile_reader_at(Job *job, const StoredPart *part, uint32_t first) {
    StoredMap *map = part->map;
    sqlite3_stmt *query = table_keep(
        job, &map->tiles_query, map->source,
        "SELECT rowid, bytes, :kept FROM {db}.{tiles} WHERE rowid >= :first ORDER BY rowid");
    if (query) {
        sqlite3_bind_int64(query, sqlite3_bind_parameter_index(query, ":first"),
                           part_tile_id(part, first));
    }
    return (TileReader){job, part, first, .query = query};
}

bool tile_reader_next(TileReader *tiles) {
    uint32_t number = tiles->next++;
    if (!sql_row(tiles->job, tiles->query)) return false;
    tiles->in = column_unpack(tiles->job, tiles->query, 1, part_tile_seed(tiles->part, number));
    return !tiles->in.bad &&
           sqlite3_column_int64(tiles->query, 0) == part_tile_id(tiles->part, number);
}

void tile_reader_end(const TileReader *tiles) {
    sqlite3_reset(tiles->query);
}

void parts_delete(Job *job, const Source *source, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *test = sqlite3_vmprintf(format, arguments);
    va_end(arguments);
    if (!test) job_out_of_memory(job);
    AUTO_FINALIZE sqlite3_stmt *list =
        table_prepare(job, source,
                      "SELECT rowid FROM {db}.{parts} WHERE %s OR map IN "
                      "(SELECT rowid FROM {db}.{parts} WHERE %s) ORDER BY map DESC",
                      test, test);
    sqlite3_free(test);
    while (sql_row(job, list)) {
        long long id = sqlite3_column_int64(list, 0);
        table_exec(job, source, "DELETE FROM {db}.{parts} WHERE rowid = %lld", id);
        if (id < 1 || id > MAX_PART_ID) continue;
        table_exec(job, source, "DELETE FROM {db}.{tiles} WHERE rowid BETWEEN %lld AND %lld",
                   id << 32, id << 32 | UINT32_MAX);
    }
}

void part_create(Job *job, StoredPart *part, const char *key) {
    const StoredMap *map = part->map;
    bool is_map = part == &map->part;
    long long owner = is_map ? 0 : map->part.id;
    /* Rows with high numbers go too, or the next rowid might pass MAX_PART_ID. */
    parts_delete(job, map->source, "key = %Q AND %lld IN (0, map) OR rowid NOT BETWEEN 1 AND %d",
                 key, owner, MAX_PART_ID / 2);
    table_exec(job, map->source,
               "INSERT INTO {db}.{parts}(format, map, key, guard, definitions, mark) "
               "VALUES (%d, nullif(%lld, 0), %Q, nullif(%lld, 0), %Q, char(0))",
               STORED_FORMAT, owner, key, is_map ? (long long)map->guard : 0,
               is_map ? map->definitions : NULL);
    part->id = job_ok(job) ? sqlite3_last_insert_rowid(job->host->db) : 0;
    part->tile_count = 0;
    sqlite3_randomness(sizeof part->salt, &part->salt);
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
            table_prepare(writer->job, writer->part->map->source,
                          "REPLACE INTO {db}.{tiles}(rowid, bytes) VALUES (?1, ?2)");
    }
    part_write(writer, part_tile_id(writer->part, number), part_tile_seed(writer->part, number));
}

void part_write_head(PartWriter *writer) {
    const StoredPart *part = writer->part;
    sqlite3_finalize(writer->statement);
    writer->statement = table_prepare(writer->job, part->map->source,
                                      "UPDATE {db}.{parts} SET stamp = random(), "
                                      "head = iif(rowid = ?1, ?2, head) WHERE rowid IN (?1, %lld)",
                                      (long long)part->map->part.id);
    part_write(writer, part->id, part->seed);
    sqlite3_finalize(writer->statement);
    mem_free(writer->bytes.items);
}
