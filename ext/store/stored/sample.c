/* A spot check of a table against its stored map. A few ways past the triggers change only the
 * schema's cookie. They come with bulk loads and replaced columns, which change many rows. */
#include "store/stored/map.h"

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

Packer sample_take(Job *job, const StoredMap *stored) {
    const Column *rowid = source_rowid(stored->source);
    int64_t last =
        rowid ? table_ask(job, stored->source, "SELECT max(%s) FROM {db}.{table}", rowid->name) : 0;
    /* An odd step does not keep to one column of a map whose width is a power of two. */
    return sample_read(job, stored, last > 0 ? (uint64_t)last / SAMPLE_ROWS | 1 : 1);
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
