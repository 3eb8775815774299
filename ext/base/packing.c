#include "base/packing.h"

#include "base/compiler.h"
#include "base/keys.h"

#include <assert.h>
#include <float.h>
#include <math.h>

enum { LARGEST_PALETTE = UINT8_MAX, PALETTE_SLOTS = 512 };

void pack_bytes(Job *job, Packer *out, const void *bytes, size_t size) {
    if (size == 0 || !VEC_RESERVE(job, out, size)) return;
    memcpy(out->items + out->count, bytes, size);
    out->count += size;
}

void pack_integer(Job *job, Packer *out, size_t size, uint64_t number) {
    if (!VEC_RESERVE(job, out, size)) return;
    bytes_put(out->items + out->count, size, number);
    out->count += size;
}

/* In 1 byte or 2, the highest code is infinity, and the next NaN. */
static uint64_t infinite_code(size_t width) {
    return width == 1 ? UINT8_MAX : UINT16_MAX;
}

static size_t number_width(double number) {
    if (isnan(number) || number == INFINITY) return 1;
    if (number >= 0 && number < UINT16_MAX - 1 && number == (int)number)
        return number < UINT8_MAX - 1 ? 1 : 2;
    return fabs(number) <= FLT_MAX && number == (float)number ? 4 : 8;
}

static uint64_t number_code(double number, size_t width) {
    if (width == 8) {
        uint64_t code;
        memcpy(&code, &number, sizeof code);
        return code;
    }
    if (width == 4) {
        uint32_t code;
        memcpy(&code, &(float){(float)number}, sizeof code);
        return code;
    }
    return isfinite(number) ? (uint64_t)number : infinite_code(width) - (isnan(number) != 0);
}

ALWAYS_INLINE double number_of_code(uint64_t code, size_t width) {
    if (width == 8) {
        double number;
        memcpy(&number, &code, sizeof number);
        return number;
    }
    if (width == 4) {
        float number;
        memcpy(&number, &(uint32_t){(uint32_t)code}, sizeof number);
        return number;
    }
    if (code < infinite_code(width) - 1) return (int)code;
    return code == infinite_code(width) ? INFINITY : NAN;
}

void pack_real(Job *job, Packer *out, double real) {
    pack_integer(job, out, 8, number_code(real, 8));
}

typedef struct {
    double numbers[LARGEST_PALETTE];
    size_t count;                      /* 0 if there are too many */
    uint8_t picks[MAX_PACKED_NUMBERS]; /* for each number, its place among those */
} Palette;

static void palette_gather(Palette *palette, const double *numbers, size_t count) {
    uint8_t slots[PALETTE_SLOTS] = {0}; /* a place plus 1 */
    palette->count = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t code = number_code(numbers[i], 8);
        size_t at = (size_t)(hash_mix(0, code) % PALETTE_SLOTS);
        while (slots[at] && number_code(palette->numbers[slots[at] - 1], 8) != code)
            at = (at + 1) % PALETTE_SLOTS;
        if (!slots[at] && palette->count == LARGEST_PALETTE) {
            palette->count = 0;
            return;
        }
        if (!slots[at]) {
            palette->numbers[palette->count++] = numbers[i];
            slots[at] = (uint8_t)palette->count;
        }
        palette->picks[i] = (uint8_t)(slots[at] - 1);
    }
}

static size_t pick_bits(size_t choices) {
    return choices > 16 ? 8 : choices > 4 ? 4 : choices > 2 ? 2 : choices > 1;
}

static void pack_picks(Job *job, Packer *out, const Palette *palette, size_t count) {
    uint8_t bytes[MAX_PACKED_NUMBERS] = {0};
    size_t bits = pick_bits(palette->count);
    for (size_t i = 0; i < count; i++)
        bytes[i * bits / 8] |= (uint8_t)(palette->picks[i] << i * bits % 8);
    pack_bytes(job, out, bytes, count * bits / 8);
}

void pack_numbers(Job *job, Packer *out, const double *numbers, size_t count) {
    assert(count % 8 == 0 && count <= MAX_PACKED_NUMBERS);
    Palette palette;
    palette_gather(&palette, numbers, count);
    size_t width = 1;
    for (size_t i = 0; i < (palette.count ? palette.count : count); i++) {
        size_t own = number_width(palette.count ? palette.numbers[i] : numbers[i]);
        if (own > width) width = own;
    }
    if (palette.count * width + count * pick_bits(palette.count) / 8 >= count * width)
        palette.count = 0;
    pack_integer(job, out, 1, width);
    pack_integer(job, out, 1, palette.count);
    for (size_t i = 0; i < (palette.count ? palette.count : count); i++)
        pack_integer(job, out, width,
                     number_code(palette.count ? palette.numbers[i] : numbers[i], width));
    if (palette.count) pack_picks(job, out, &palette, count);
}

void pack_seal(Job *job, Packer *out, uint64_t seed) {
    if (VEC_RESERVE(job, out, CHECKSUM_SIZE))
        pack_integer(job, out, CHECKSUM_SIZE, checksum(seed, out->items, out->count));
}

Unpacker unpack_sealed(const void *bytes, size_t size, uint64_t seed) {
    if (!bytes || size < CHECKSUM_SIZE) return (Unpacker){.bad = true};
    Unpacker in = {bytes, size - CHECKSUM_SIZE, false};
    in.bad = bytes_get(in.next + in.left, CHECKSUM_SIZE) != checksum(seed, in.next, in.left);
    return in;
}

const uint8_t *unpack_bytes(Unpacker *in, size_t size) {
    in->bad |= size > in->left;
    if (in->bad) return NULL;
    in->next += size;
    in->left -= size;
    return in->next - size;
}

uint64_t unpack_integer(Unpacker *in, size_t size) {
    const uint8_t *bytes = unpack_bytes(in, size);
    return bytes ? bytes_get(bytes, size) : 0;
}

double unpack_real(Unpacker *in) {
    return number_of_code(unpack_integer(in, 8), 8);
}

ALWAYS_INLINE void unpack_codes(Unpacker *in, double *numbers, size_t count, size_t width) {
    const uint8_t *bytes = unpack_bytes(in, count * width);
    for (size_t i = 0; bytes && i < count; i++)
        numbers[i] = number_of_code(bytes_get(bytes + i * width, width), width);
}

static void unpack_list(Unpacker *in, double *numbers, size_t count, size_t width) {
    switch (width) {
    case 1:
        unpack_codes(in, numbers, count, 1);
        break;
    case 2:
        unpack_codes(in, numbers, count, 2);
        break;
    case 4:
        unpack_codes(in, numbers, count, 4);
        break;
    default:
        in->bad |= width != 8;
        unpack_codes(in, numbers, count, 8);
    }
}

void unpack_numbers(Unpacker *in, double *numbers, size_t count) {
    size_t width = (size_t)unpack_integer(in, 1);
    size_t choices = (size_t)unpack_integer(in, 1);
    if (choices == 0) {
        unpack_list(in, numbers, count, width);
        return;
    }
    double palette[LARGEST_PALETTE + 1];
    unpack_list(in, palette, choices, width);
    size_t bits = pick_bits(choices);
    const uint8_t *picks = unpack_bytes(in, count * bits / 8);
    for (size_t i = 0; picks && i < count; i++) {
        size_t pick = bits ? (size_t)picks[i * bits / 8] >> i * bits % 8 & ((1U << bits) - 1) : 0;
        if (pick >= choices) {
            in->bad = true;
            return;
        }
        numbers[i] = palette[pick];
    }
}

/* With a constant for `bits`, the inner loop unrolls. */
ALWAYS_INLINE void picks_expand(uint8_t *restrict numbers, size_t count, const uint8_t *picks,
                                const uint8_t *palette, size_t bits) {
    for (size_t i = 0; i < count * bits / 8; i++) {
        UNROLLED(8)
        for (size_t at = 0; at < 8; at += bits)
            *numbers++ = palette[picks[i] >> at & ((1U << bits) - 1)];
    }
}

bool unpack_small_numbers(Unpacker *in, uint8_t *numbers, size_t count) {
    enum { NAN_CODE = UINT8_MAX - 1 };
    Unpacker rest = *in;
    if (unpack_integer(&rest, 1) != 1) return false;
    size_t choices = (size_t)unpack_integer(&rest, 1);
    size_t bits = choices ? pick_bits(choices) : 8;
    const uint8_t *listed = unpack_bytes(&rest, choices);
    const uint8_t *picks = unpack_bytes(&rest, count * bits / 8);
    if (rest.bad) return false;
    /* A pick that is out of range reads as NaN, and so is left for unpack_numbers to refuse. */
    uint8_t palette[LARGEST_PALETTE + 1];
    memset(palette, NAN_CODE, sizeof palette);
    memcpy(palette, listed, choices);
    if (choices == 0)
        memcpy(numbers, picks, count);
    else if (bits == 0)
        memset(numbers, palette[0], count);
    else if (bits == 1)
        picks_expand(numbers, count, picks, palette, 1);
    else if (bits == 2)
        picks_expand(numbers, count, picks, palette, 2);
    else if (bits == 4)
        picks_expand(numbers, count, picks, palette, 4);
    else
        picks_expand(numbers, count, picks, palette, 8);
    if (memchr(numbers, NAN_CODE, count)) return false;
    *in = rest;
    return true;
}
