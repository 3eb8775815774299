#include "store/stored/sample.h"

#include "host/sql.h"
#include "store/tracking/schema.h"

enum { SAMPLE_ROWS = 16, ROW_DIGEST_SIZE = 4, MAX_SAMPLE_BYTES = 1 << 18 };

/* Appends the digests of rows whose rowids are `step` apart, or of the first rows of a table that
 * has no rowid. Rows of large blocks end it early. */
static void sample_read(Job *job, const MapKey *map_key, uint64_t step, Packer *digests) {
    const Source *source = map_key->source;
    const Column *rowid = rowid_column(job, source);
    sqlite3_str *list = sqlite3_str_new(NULL);
    VEC_EACH (column, &map_key->columns)
        sqlite3_str_appendf(list, ", t.\"%w\"", (*column)->name);
    char *columns = sql_finish(job, list);
    sqlite3_stmt *query =
        sql_prepare(job, "SELECT 0%s FROM \"%w\".\"%w\" AS t NOT INDEXED WHERE %s >= ?1", columns,
                    source->database->name, source->name, rowid ? rowid->name : "0");
    mem_free(columns);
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
            double number = sqlite3_column_double(query, i);
            uint64_t bits;
            memcpy(&bits, &number, sizeof bits);
            const uint8_t *data =
                type == SQLITE_TEXT || type == SQLITE_BLOB ? sqlite3_column_blob(query, i) : NULL;
            size_t size = data ? (size_t)sqlite3_column_bytes(query, i) : 0;
            digest = checksum(digest * 5 + (uint64_t)type + (data ? 0 : bits),
                              data ? data : (const uint8_t *)"", size);
            bytes += size;
        }
        pack_integer(job, digests, ROW_DIGEST_SIZE, digest);
    }
    sqlite3_finalize(query);
}

void sample_take(Job *job, const MapKey *map_key, Packer *sample) {
    const Source *source = map_key->source;
    const Column *rowid = rowid_column(job, source);
    int64_t last = sql_integer(job, sql_prepare(job, "SELECT max(%s) FROM \"%w\".\"%w\" WHERE %d",
                                                rowid ? rowid->name : "0", source->database->name,
                                                source->name, rowid != NULL));
    /* An odd step does not keep to one column of a map whose width is a power of two. */
    uint64_t step = last > 0 ? (uint64_t)last / SAMPLE_ROWS | 1 : 1;
    pack_integer(job, sample, 8, step);
    sample_read(job, map_key, step, sample);
}

bool sample_is_outdated(Job *job, const MapKey *map_key, Unpacker sample, int64_t seq) {
    Packer now = {0};
    sample_read(job, map_key, unpack_integer(&sample, 8), &now);
    int64_t rows = 0;
    int64_t changed = 0;
    for (const uint8_t *old; (old = unpack_bytes(&sample, ROW_DIGEST_SIZE)); rows++) {
        size_t at = 0;
        while (at < now.count && memcmp(now.items + at, old, ROW_DIGEST_SIZE) != 0)
            at += ROW_DIGEST_SIZE;
        changed += at >= now.count;
    }
    mem_free(now.items);
    if (changed == 0) return false;
    /* So that later edits cannot hide a bulk load, they may explain only half of the sample. */
    return changed > rows / 2 ||
           changed >
               sql_integer(job,
                           sql_prepare(job,
                                       "SELECT max(rowid) - %lld FROM \"%w\".\"" LOG_PREFIX "%w\"",
                                       (long long)seq, map_key->source->database->name,
                                       map_key->source->name));
}
