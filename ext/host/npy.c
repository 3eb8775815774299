#include "host/npy.h"

#include "host/lexer.h"
#include "host/sql.h"

#define NPY_MAGIC "\x93NUMPY"
enum { NPY_MAGIC_SIZE = 6, NPY_LENGTH_AT = 8 };

bool npy_type_named(const char *name, size_t size, NpyType *type) {
    bool has_order = size == 3 && name[0] && strchr("<>|=", name[0]);
    if (size != 2U + has_order) return false;
    char kind = name[has_order];
    char digit = name[has_order + 1];
    const char *digits = kind == 'b' ? "1" : kind == 'f' ? "48" : "1248";
    *type = (NpyType){kind, (uint8_t)(digit - '0'), name[0] == '>' && digit != '1'};
    return kind && strchr("biuf", kind) && digit && strchr(digits, digit);
}

bool npy_has_magic(const void *bytes, size_t size) {
    return size >= NPY_MAGIC_SIZE && memcmp(bytes, NPY_MAGIC, NPY_MAGIC_SIZE) == 0;
}

/* A string of Python's, which has no escapes in a header. */
static bool npy_take_string(Lexer *in, Lexer *string) {
    if (!lexer_take(in, '\'') && !lexer_take(in, '"')) return false;
    *string = (Lexer){in->at, in->at, .end = memchr(in->at, in->at[-1], lexer_left(in))};
    if (string->end) in->at = string->end + 1;
    return string->end != NULL;
}

/* Counts the axes past NPY_MAX_RANK, but keeps none of them. A huge length becomes UINT32_MAX. */
static bool npy_take_shape(Lexer *in, NpyArray *array) {
    if (!lexer_take_mark(in, '(')) return false;
    for (array->rank = 0; !lexer_take(in, ')'); array->rank++) {
        uint64_t length = 0;
        if (lexer_digits(in, &length) == 0) return false;
        if (array->rank < NPY_MAX_RANK)
            array->shape[array->rank] = length < UINT32_MAX ? (size_t)length : UINT32_MAX;
        lexer_take_mark(in, 'L'); /* from Python 2 */
        lexer_take_mark(in, ',');
    }
    return true;
}

static bool npy_take_type(Job *job, Lexer *in, const char *what, NpyType *type) {
    Lexer name;
    if (lexer_take(in, '[')) {
        return job_fail(job, "%s is an array of records; save one field of it, as array['cost']",
                        what);
    }
    if (!npy_take_string(in, &name)) return false;
    return npy_type_named(name.at, lexer_left(&name), type) ||
           job_fail(job,
                    "%s is an array of the type '%.*s', but only booleans, integers and floats of "
                    "4 or 8 bytes are read; convert it, as with array.astype('f8')",
                    what, (int)min_size(lexer_left(&name), 16), name.at);
}

/* The header is a Python dictionary. False if it is malformed, with no error unless its type is the
 * cause. */
static bool npy_take_header(Job *job, Lexer in, const char *what, NpyArray *array,
                            bool *fortran_order) {
    bool has_type = false, has_order = false, has_shape = false;
    if (!lexer_take_mark(&in, '{')) return false;
    while (!lexer_take(&in, '}')) {
        Lexer key;
        if (!npy_take_string(&in, &key) || !lexer_take_mark(&in, ':')) return false;
        bool taken = false;
        if (lexer_take_text(&key, "descr")) {
            taken = has_type = npy_take_type(job, &in, what, &array->type);
        } else if (lexer_take_text(&key, "shape")) {
            taken = has_shape = npy_take_shape(&in, array);
        } else if (lexer_take_text(&key, "fortran_order")) {
            *fortran_order = lexer_take_text(&in, "True");
            taken = has_order = *fortran_order || lexer_take_text(&in, "False");
        }
        if (!taken || !lexer_done(&key)) return false;
        lexer_take_mark(&in, ',');
    }
    return has_type && has_order && has_shape;
}

static bool npy_cut_off(Job *job, const char *what, size_t size, double needed) {
    return job_fail(job,
                    "%s is cut off: it has %llu bytes, but its .npy header needs %.0f; pass all "
                    "that numpy.save wrote, as a blob",
                    what, (unsigned long long)size, needed);
}

bool npy_parse(Job *job, const void *bytes, size_t size, const char *what, NpyArray *array) {
    const uint8_t *blob = bytes;
    *array = (NpyArray){.count = 1};
    assert(npy_has_magic(blob, size));
    int version = size > NPY_MAGIC_SIZE ? blob[NPY_MAGIC_SIZE] : 1;
    if (version < 1 || version > 3) {
        return job_fail(job, "%s has version %d of the .npy format; save it in version 1, 2 or 3",
                        what, version);
    }
    size_t text_at = NPY_LENGTH_AT + (version == 1 ? 2 : 4);
    uint64_t data_at = text_at;
    for (size_t i = NPY_LENGTH_AT; i < text_at && i < size; i++)
        data_at += (uint64_t)blob[i] << 8 * (i - NPY_LENGTH_AT);
    if (data_at > size) return npy_cut_off(job, what, size, (double)data_at);

    bool fortran_order = false;
    Lexer text = lexer_of(value_of_text((const char *)blob + text_at, (size_t)data_at - text_at));
    if (!npy_take_header(job, text, what, array, &fortran_order))
        return job_fail(job, "%s has a damaged .npy header; write it again with numpy.save", what);
    if (array->rank > NPY_MAX_RANK) {
        return job_fail(job, "%s has %d dimensions, but at most %d are read; take a slice of it",
                        what, array->rank, NPY_MAX_RANK);
    }

    double needed = array->type.size; /* a double cannot overflow, and is exact for any blob */
    for (int i = 0; i < array->rank; i++) {
        int axis = fortran_order ? i : array->rank - 1 - i;
        array->strides[axis] = array->count * array->type.size;
        array->count *= array->shape[axis];
        needed *= (double)array->shape[axis];
    }
    needed += (double)data_at;
    if (needed > (double)size) return npy_cut_off(job, what, size, needed);
    array->data = blob + data_at;
    return needed == (double)size ||
           job_fail(job, "%s has %.0f bytes after its array; pass one array alone", what,
                    (double)size - needed);
}

/* An element's bytes, in the processor's order. */
typedef union {
    uint8_t bytes[8], u1;
    uint16_t u2;
    uint32_t u4;
    uint64_t u8;
    int8_t i1;
    int16_t i2;
    int32_t i4;
    int64_t i8;
    float f4;
    double f8;
} NpyElement;

ALWAYS_INLINE void npy_copy(NpyType type, uint8_t *to, const uint8_t *from) {
    if (npy_is_native(type)) {
        memcpy(to, from, type.size);
        return;
    }
    for (int i = 0; i < type.size; i++)
        to[i] = from[type.size - 1 - i];
}

ALWAYS_INLINE size_t npy_load_as(NpyType type, const uint8_t *from, size_t stride, size_t count,
                                 double *to) {
    for (size_t i = 0; i < count; i++) {
        NpyElement e = {0};
        npy_copy(type, e.bytes, from + i * stride);
        int size = type.size;
        if (type.kind == 'f')
            to[i] = size == 4 ? e.f4 : e.f8;
        else if (type.kind == 'i')
            to[i] = (double)(size == 1 ? e.i1 : size == 2 ? e.i2 : size == 4 ? e.i4 : e.i8);
        else if (type.kind == 'u')
            to[i] = (double)(size == 1 ? e.u1 : size == 2 ? e.u2 : size == 4 ? e.u4 : e.u8);
        else
            to[i] = e.u1 != 0;
    }
    return count;
}

ALWAYS_INLINE size_t npy_store_as(NpyType type, const double *from, size_t count, uint8_t *to) {
    double half = (double)((uint64_t)1 << (8 * type.size - 1));
    double least = type.kind == 'i' ? -half : 0;
    double end = type.kind == 'b' ? 2 : least + 2 * half;
    for (size_t i = 0; i < count; i++) {
        double value = from[i];
        NpyElement e = {.f8 = value};
        if (type.kind != 'f') {
            if (!(value >= least && value < end)) return i;
            e.u8 = value >= 0x1p63 ? (uint64_t)value : (uint64_t)(int64_t)value;
            if (value < 0x1p63 && (double)e.i8 != value) return i;
            if (type.size == 1) e.u1 = (uint8_t)e.u8;
            if (type.size == 2) e.u2 = (uint16_t)e.u8;
            if (type.size == 4) e.u4 = (uint32_t)e.u8;
        } else if (type.size == 4) {
            e.f4 = (float)value;
            if (isinf(e.f4) && !isinf(value)) return i;
        }
        npy_copy(type, to + i * type.size, e.bytes);
    }
    return count;
}

/* Calls `function` with the type as a constant, so that each common type gets a loop of its own. */
#define NPY_AS(letter, bytes, function, ...)                                                       \
    type.kind == (letter) && type.size == (bytes) && !type.big_endian                              \
        ? function((NpyType){letter, bytes, false}, __VA_ARGS__)
#define NPY_SPECIALISE(function, ...)                                                              \
    (NPY_AS('f', 8, function, __VA_ARGS__)                                                         \
     : NPY_AS('f', 4, function, __VA_ARGS__)                                                       \
     : NPY_AS('u', 1, function, __VA_ARGS__)                                                       \
     : NPY_AS('b', 1, function, __VA_ARGS__)                                                       \
     : NPY_AS('u', 2, function, __VA_ARGS__)                                                       \
     : NPY_AS('i', 2, function, __VA_ARGS__)                                                       \
     : NPY_AS('i', 4, function, __VA_ARGS__)                                                       \
     : NPY_AS('i', 8, function, __VA_ARGS__)                                                       \
     : function(type, __VA_ARGS__))

void npy_load(NpyType type, const void *from, size_t stride, size_t count, double *to) {
    (void)NPY_SPECIALISE(npy_load_as, from, stride, count, to);
}

size_t npy_store(NpyType type, const double *from, size_t count, void *to) {
    return NPY_SPECIALISE(npy_store_as, from, count, to);
}

uint8_t *npy_new(Job *job, NpyType type, int rank, const size_t *shape, const char *remedy) {
    assert(rank >= 2 && rank <= NPY_MAX_RANK);
    double size = type.size;
    char lengths[72] = "";
    for (int axis = 0; axis < rank; axis++) {
        size *= (double)shape[axis];
        TEXT_APPEND(lengths, "%s%llu", axis ? ", " : "", (unsigned long long)shape[axis]);
    }
    size += NPY_HEADER_SIZE;
    int limit = sqlite3_limit(job->host->db, SQLITE_LIMIT_LENGTH, -1);
    if (size > limit) {
        job_record(job, SQLITE_TOOBIG,
                   "an array of the shape (%s) takes %.0f bytes, but SQLite's blobs hold at most "
                   "%d; %s",
                   lengths, size, limit, remedy);
    }
    uint8_t *blob = job_ok(job) ? mem_alloc(job, (size_t)size, 1) : NULL;
    if (!blob) return NULL;

    /* NumPy leaves room for the first axis to grow, and pads to a multiple of 64 bytes. For any
     * shape that fits in a blob, that comes to NPY_HEADER_SIZE. */
    enum { TEXT_AT = NPY_LENGTH_AT + 2, TEXT_SIZE = NPY_HEADER_SIZE - TEXT_AT };
    char text[TEXT_SIZE];
    const char *order = type.size == 1 ? "|" : type.big_endian ? ">" : "<";
    sqlite3_snprintf(TEXT_SIZE, text,
                     "{'descr': '%s%c%d', 'fortran_order': False, 'shape': (%s), }", order,
                     type.kind, type.size, lengths);
    memcpy(blob, NPY_MAGIC "\1\0\0\0", TEXT_AT);
    blob[NPY_LENGTH_AT] = TEXT_SIZE;
    sqlite3_snprintf(TEXT_SIZE, (char *)blob + TEXT_AT, "%-*s", TEXT_SIZE - 1, text);
    blob[NPY_HEADER_SIZE - 1] = '\n';
    return blob;
}

void npy_result(Job *job, sqlite3_context *result, uint8_t *blob) {
    if (job_ok(job) && blob)
        sqlite3_result_blob64(result, blob, mem_size(blob) - sizeof(BlockHeader), mem_free);
    else
        mem_free(blob);
}
