/* The cells of a Tiled layer: unsigned 32-bit ids, as a list or in base64. The latter holds four
 * bytes an id, the lowest first, and may be compressed. */
#include "tilemap/formats/tiled/tiled.h"

#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

enum { ID_SIZE = 4, INFLATE_STEP = 1 << 18, ZLIB_WANTS_GZIP = 16 };

/* Without an encoding, ids are <tile> elements in XML and an array in JSON. */
typedef struct {
    enum { ENCODING_NONE, ENCODING_CSV, ENCODING_BASE64 } encoding;
    enum { COMPRESSION_NONE, COMPRESSION_ZLIB, COMPRESSION_GZIP, COMPRESSION_ZSTD } compression;
} Storage;

static int base64_digit(char c) {
    if (c >= 'A' && c <= 'Z') return c - 'A';
    if (c >= 'a' && c <= 'z') return c - 'a' + 26;
    if (c >= '0' && c <= '9') return c - '0' + 52;
    return c == '+' ? 62 : c == '/' ? 63 : -1;
}

/* `out` has room for three bytes in four. Gives how many it got. */
static size_t base64_decode(Job *job, Lexer *lexer, uint8_t *out) {
    size_t size = 0;
    uint32_t bits = 0;
    int bit_count = 0;
    for (lexer_skip_space(lexer); !lexer_done(lexer); lexer_skip_space(lexer)) {
        int digit = base64_digit(*lexer->at);
        if (digit < 0) break;
        lexer->at++;
        bits = bits << 6 | (uint32_t)digit;
        bit_count += 6;
        if (bit_count < 8) continue;
        bit_count -= 8;
        out[size++] = (uint8_t)(bits >> bit_count);
        if (size % 16 == 0 && !job_work(job, 1)) return 0;
    }
    while (lexer_take(lexer, '='))
        lexer_skip_space(lexer);
    Value rest = lexer_word(lexer);
    if (rest.size > 0)
        job_fail(job, "%s is not base64; check the layer's encoding, or export the map again",
                 value_shown(&rest).text);
    return size;
}

static bool ids_damaged(Job *job, const char *reason) {
    return job_fail(job,
                    "the cells cannot be decompressed (%s); check the layer's compression, or "
                    "export the map again",
                    reason);
}

/* As ids_unzstd does, gives how many bytes `in` expands to, or SIZE_MAX if they do not fit. */
static size_t ids_inflate(Job *job, const uint8_t *in, size_t size, void *out, size_t room,
                          bool gzip) {
    z_stream stream = {.next_in = in, .avail_in = (uInt)size, .next_out = out};
    int code = inflateInit2(&stream, MAX_WBITS + (gzip ? ZLIB_WANTS_GZIP : 0));
    while (code == Z_OK) {
        stream.avail_out = (uInt)min_size(room - stream.total_out, INFLATE_STEP);
        if (!job_work(job, stream.avail_out / 16)) break;
        code = inflate(&stream, Z_NO_FLUSH);
    }
    bool overflows = code == Z_BUF_ERROR && stream.avail_in > 0;
    if (code == Z_MEM_ERROR)
        job_out_of_memory(job);
    else if (code != Z_STREAM_END && !overflows)
        ids_damaged(job, stream.msg ? stream.msg : "they are cut off");
    else if (code == Z_STREAM_END && stream.avail_in > 0)
        ids_damaged(job, "other bytes follow them");
    inflateEnd(&stream);
    return overflows ? SIZE_MAX : stream.total_out;
}

/* In one call, which needs no window besides the output. */
static size_t ids_unzstd(Job *job, const uint8_t *in, size_t size, void *out, size_t room) {
    size = ZSTD_decompress(out, room, in, size);
    ZSTD_ErrorCode error = ZSTD_getErrorCode(size);
    if (error == ZSTD_error_memory_allocation)
        job_out_of_memory(job);
    else if (error && error != ZSTD_error_dstSize_tooSmall)
        ids_damaged(job, ZSTD_getErrorString(error));
    return !error && job_work(job, size / 16) ? size : SIZE_MAX;
}

/* Bytes go straight into the block, so no input can expand past the block's stated size. */
static void ids_read_base64(Job *job, Scene *scene, Area area, Lexer *text, Storage storage) {
    uint32_t *cells = scene_new_block(job, scene, area);
    AUTO_FREE uint8_t *decoded = mem_alloc(job, lexer_left(text) / 4 + 1, 3);
    if (!cells || !decoded) return;
    size_t size = base64_decode(job, text, decoded), room = area_cells(area) * ID_SIZE;
    if (!job_ok(job)) return;
    if (storage.compression == COMPRESSION_NONE)
        memcpy(cells, decoded, min_size(size, room));
    else if (storage.compression == COMPRESSION_ZSTD)
        size = ids_unzstd(job, decoded, size, cells, room);
    else
        size =
            ids_inflate(job, decoded, size, cells, room, storage.compression == COMPRESSION_GZIP);
    if (!area_check_filled(job, area, size > room ? SIZE_MAX : size / ID_SIZE)) return;
    for (const uint8_t *at = (const uint8_t *)cells, *end = at + size; at < end; at += ID_SIZE)
        *cells++ = at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24;
}

/* The text within a <data> or a <chunk>, which must be none or one run of the type `expected`. */
static Lexer tmx_cell_text(Tiled *tiled, const Node *holder, JsonType expected) {
    Value found = text_of_string("");
    EACH (run, tiled->job, node_find(holder, "")) {
        if (tiled_at(tiled, run)->type != expected || found.size > 0)
            job_fail(tiled->job,
                     "it has cells outside a chunk, or not in its encoding; export the map again");
        found = node_body(run);
    }
    return lexer_of(found);
}

/* `holder` is a chunk, or all of a finite layer. */
static void tiled_read_block(Tiled *tiled, const Node *holder, Area area, Storage storage) {
    Job *job = tiled->job;
    bool base64 = storage.encoding == ENCODING_BASE64;
    Lexer text;
    if (holder->xml)
        text = tmx_cell_text(tiled, holder,
                             storage.encoding == ENCODING_NONE ? JSON_ARRAY : JSON_TEXT);
    else if (base64 && node_require(job, holder, "data", JSON_TEXT))
        text = lexer_of(node_body(node_find(holder, "data")));
    else
        text = node_numbers(job, holder, "data");
    if (!job_ok(job)) return;
    if (base64)
        ids_read_base64(job, tiled->scene, area, &text, storage);
    else
        format_read_ids(job, tiled->scene, area, &text);
    if (!job_ok(job)) tiled->line += lexer_line(&text) - 1;
}

static void tiled_read_chunk(Tiled *tiled, const Node *chunk, Area area, Storage storage) {
    Job *job = tiled->job;
    if (!tiled->scene->infinite)
        job_fail(job, "it has chunks, but the map is not infinite; export the map again");
    area.x += node_integer(job, chunk, "x", INT32_MIN, NODE_REQUIRED);
    area.y += node_integer(job, chunk, "y", INT32_MIN, NODE_REQUIRED);
    area.width = node_integer(job, chunk, "width", 1, NODE_REQUIRED);
    area.height = node_integer(job, chunk, "height", 1, NODE_REQUIRED);
    int64_t place[] = {(int64_t)tiled->scene->layers.count, area.x, area.y};
    size_t known = tiled->chunks.records.count;
    if (keys_add(job, &tiled->chunks, (Key){place, sizeof place, 0}) < known) {
        job_fail(job, "two chunks lie at (x=%lld, y=%lld); export the map again", (long long)area.x,
                 (long long)area.y);
    }
    tiled_read_block(tiled, chunk, area, storage);
}

void tiled_read_cells(Tiled *tiled, const Node *layer) {
    static const char *const encodings[] = {"", "csv", "base64", NULL};
    static const char *const compressions[] = {"", "zlib", "gzip", "zstd", NULL};
    Job *job = tiled->job;
    bool xml = layer->xml, infinite = tiled->scene->infinite;
    Area area = {.x = node_integer(job, layer, "x", INT32_MIN, 0)};
    area.y = node_integer(job, layer, "y", INT32_MIN, 0);
    area.width = node_integer(job, layer, "width", 0, tiled->size.x);
    area.height = node_integer(job, layer, "height", 0, tiled->size.y);
    if (!infinite && (area.width != tiled->size.x || area.height != tiled->size.y)) {
        job_fail(job, "it is %lld by %lld, but the map is %lld by %lld; resize it",
                 (long long)area.width, (long long)area.height, (long long)tiled->size.x,
                 (long long)tiled->size.y);
    }
    /* What JSON has in the layer itself, XML has in its <data>. */
    const Node *data = xml ? tiled_part(tiled, layer, "data") : layer;
    if (!data && !infinite) job_fail(job, "it has no <data>; export the map again");
    if (!data) return;
    Storage storage = {.encoding = (unsigned)node_choice(job, data, "encoding", encodings)};
    storage.compression = (unsigned)node_choice(job, data, "compression", compressions);
    if (storage.compression != COMPRESSION_NONE && storage.encoding != ENCODING_BASE64)
        job_fail(job, "only base64 can be compressed; correct the layer's encoding");
    if (infinite && xml) tmx_cell_text(tiled, data, JSON_NULL);
    if (infinite && !xml) node_require(job, data, "chunks", JSON_ARRAY);
    EACH (chunk, job, tiled_list(job, data, "chunks", "chunk"))
        tiled_read_chunk(tiled, tiled_at(tiled, chunk), area, storage);
    if (!infinite) tiled_read_block(tiled, data, area, storage);
}
