#include "tilemap/formats/ids.h"

#include <string.h>
#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

enum { ID_SIZE = 4, INFLATE_STEP = 1 << 18, ZLIB_WANTS_GZIP = 16 };

typedef struct {
    uint8_t *bytes;
    size_t size, capacity;
} IdBytes;

bool ids_put(Job *job, Scene *scene, Value text) {
    uint64_t id = 0;
    size_t digits = 0;
    while (digits < text.size && id <= UINT32_MAX && (uint8_t)(text.bytes[digits] - '0') < 10)
        id = id * 10 + (uint64_t)(text.bytes[digits++] - '0');
    if (digits > 0 && digits == text.size && id <= UINT32_MAX)
        return scene_put(job, scene, (uint32_t)id);
    return job_fail(job,
                    "found %s where a cell should be; cells are whole numbers from 0 to %u, with "
                    "commas between them",
                    value_shown(&text).text, UINT32_MAX);
}

bool ids_read_list(Job *job, Scene *scene, Lexer *lexer) {
    for (lexer_skip_space(lexer); !lexer_done(lexer); lexer_skip_space(lexer)) {
        const char *start = lexer->at;
        while (!lexer_done(lexer) && *lexer->at != ',' && !lexer_at_space(lexer))
            lexer->at++;
        if (!ids_put(job, scene, text_of(start, (size_t)(lexer->at - start)))) return false;
        lexer_skip_space(lexer);
        if (!lexer_done(lexer) && !lexer_take(lexer, ','))
            return job_fail(job, "a comma is missing before this cell; add it");
    }
    return scene_close_block(job, scene);
}

bool ids_read_array(Job *job, Scene *scene, const Value *array) {
    Lexer inside = lexer_of(array->bytes + 1, array->size - 2);
    return ids_read_list(job, scene, &inside);
}

static int base64_digit(char c) {
    if (c >= 'A' && c <= 'Z') return c - 'A';
    if (c >= 'a' && c <= 'z') return c - 'a' + 26;
    if (c >= '0' && c <= '9') return c - '0' + 52;
    return c == '+' ? 62 : c == '/' ? 63 : -1;
}

/* `out` has room for three bytes in four. */
static bool base64_decode(Job *job, Lexer *lexer, IdBytes *out) {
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
        out->bytes[out->size++] = (uint8_t)(bits >> bit_count);
        if (out->size % 16 == 0 && !job_work(job, 1)) return false;
    }
    while (lexer_take(lexer, '='))
        lexer_skip_space(lexer);
    if (lexer_done(lexer)) return true;
    Value rest = lexer_word(lexer);
    return job_fail(job, "%s is not base64; check the layer's encoding, or export the map again",
                    value_shown(&rest).text);
}

static bool ids_damaged(Job *job, const char *reason) {
    return job_fail(job,
                    "the cells cannot be decompressed (%s); check the layer's compression, or "
                    "export the map again",
                    reason);
}

static void *ids_zlib_allocate(void *job, unsigned count, unsigned size) {
    return mem_alloc(job, count, size);
}

static void ids_zlib_release(void *job, void *block) {
    (void)job;
    mem_free(block);
}

/* As in the two below, out->size passes out->capacity if the bytes do not fit. */
static bool ids_copy(const IdBytes *in, IdBytes *out) {
    out->size = in->size;
    if (out->size <= out->capacity) memcpy(out->bytes, in->bytes, in->size);
    return true;
}

static bool ids_inflate(Job *job, const IdBytes *in, IdBytes *out, bool gzip) {
    z_stream stream = {.next_in = in->bytes,
                       .avail_in = (uInt)in->size,
                       .next_out = out->bytes,
                       .zalloc = ids_zlib_allocate,
                       .zfree = ids_zlib_release,
                       .opaque = job};
    int code = inflateInit2(&stream, MAX_WBITS + (gzip ? ZLIB_WANTS_GZIP : 0));
    while (code == Z_OK) {
        size_t room = out->capacity - stream.total_out;
        stream.avail_out = room < INFLATE_STEP ? (uInt)room : INFLATE_STEP;
        if (!job_work(job, stream.avail_out / 16)) break;
        code = inflate(&stream, Z_NO_FLUSH);
    }
    out->size = stream.total_out;
    if (code == Z_BUF_ERROR && stream.avail_in > 0)
        out->size = out->capacity + 1;
    else if (code != Z_STREAM_END)
        ids_damaged(job, stream.msg ? stream.msg : "they are cut off");
    else if (stream.avail_in > 0)
        ids_damaged(job, "other bytes follow them");
    inflateEnd(&stream);
    return job_ok(job);
}

/* In one call, which needs no window besides the output. The stable interface of libzstd takes no
 * allocator, so its small context comes from malloc. */
static bool ids_unzstd(Job *job, const IdBytes *in, IdBytes *out) {
    out->size = ZSTD_decompress(out->bytes, out->capacity, in->bytes, in->size);
    if (!ZSTD_isError(out->size)) return job_work(job, out->size / 16);
    ZSTD_ErrorCode error = ZSTD_getErrorCode(out->size);
    if (error == ZSTD_error_memory_allocation) return job_out_of_memory(job);
    out->size = out->capacity + 1;
    return error == ZSTD_error_dstSize_tooSmall || ids_damaged(job, ZSTD_getErrorString(error));
}

static bool ids_expand(Job *job, const IdBytes *in, IdBytes *out, Compression compression) {
    if (compression == COMPRESSION_NONE) return ids_copy(in, out);
    if (compression == COMPRESSION_ZSTD) return ids_unzstd(job, in, out);
    return ids_inflate(job, in, out, compression == COMPRESSION_GZIP);
}

bool ids_read_base64(Job *job, Scene *scene, Lexer *lexer, Compression compression) {
    /* Bytes go straight into the block, so no input can expand past the block's stated size. */
    IdBytes ids = {.bytes = (uint8_t *)(scene->cells.items + scene->cells.count),
                   .capacity = (scene->block_end - scene->cells.count) * ID_SIZE};
    IdBytes packed = {.bytes = mem_alloc(job, (size_t)(lexer->end - lexer->at) / 4 + 1, 3)};
    bool expanded = packed.bytes && base64_decode(job, lexer, &packed) &&
                    ids_expand(job, &packed, &ids, compression);
    mem_free(packed.bytes);
    if (!expanded) return false;
    if (ids.size > ids.capacity) return scene_block_overflows(job, scene);

    for (const uint8_t *at = ids.bytes; ids.size >= ID_SIZE; at += ID_SIZE, ids.size -= ID_SIZE) {
        scene->cells.items[scene->cells.count++] =
            at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24;
    }
    return scene_close_block(job, scene);
}
