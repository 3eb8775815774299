#include "base/packing.h"

#include "base/keys.h"

#include <float.h>

enum { LARGEST_PALETTE = UINT8_MAX, PALETTE_SLOTS = 512 };

void pack_bytes(Job *job, Packer *out, const void *bytes, size_t size) {
    vec_append(job, out, bytes, size, 1);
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

typedef union {
    float real;
    uint32_t bits;
} FloatBits;

static uint64_t number_code(double number, size_t width) {
    if (width == 8) return bits_of_real(number);
    if (width == 4) return (FloatBits){.real = (float)number}.bits;
    return isfinite(number) ? (uint64_t)number : infinite_code(width) - (isnan(number) != 0);
}

ALWAYS_INLINE double number_of_code(uint64_t code, size_t width) {
    if (width == 8) return real_of_bits(code);
    if (width == 4) return (FloatBits){.bits = (uint32_t)code}.real;
    if (code < infinite_code(width) - 1) return (int)code;
    return code == infinite_code(width) ? INFINITY : NAN;
}

void pack_real(Job *job, Packer *out, double real) {
    pack_integer(job, out, 8, bits_of_real(real));
}

/* Lists the distinct numbers in order of arrival, and each number's place among them: its pick.
 * Gives how many there are, or 0 if they are too many. */
static size_t palette_gather(double palette[LARGEST_PALETTE], uint8_t *picks, const double *numbers,
                             size_t count) {
    uint8_t slots[PALETTE_SLOTS] = {0}; /* a hash table of picks plus 1 */
    size_t choices = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t bits = bits_of_real(numbers[i]);
        size_t at = (size_t)(hash_mix(0, bits) % PALETTE_SLOTS);
        while (slots[at] && bits_of_real(palette[slots[at] - 1]) != bits)
            at = (at + 1) % PALETTE_SLOTS;
        if (!slots[at]) {
            if (choices == LARGEST_PALETTE) return 0;
            palette[choices++] = numbers[i];
            slots[at] = (uint8_t)choices;
        }
        picks[i] = (uint8_t)(slots[at] - 1);
    }
    return choices;
}

static size_t pick_bits(size_t choices) {
    return choices > 16 ? 8 : choices > 4 ? 4 : choices > 2 ? 2 : choices > 1;
}

void pack_numbers(Job *job, Packer *out, const double *numbers, size_t count) {
    assert(count % 8 == 0 && count <= MAX_PACKED_NUMBERS);
    double palette[LARGEST_PALETTE];
    uint8_t picks[MAX_PACKED_NUMBERS];
    size_t choices = palette_gather(palette, picks, numbers, count);
    size_t bits = pick_bits(choices);
    size_t width = 1;
    for (size_t i = 0; i < (choices ? choices : count); i++)
        width = max_size(width, number_width(choices ? palette[i] : numbers[i]));
    if (choices * width + count * bits / 8 >= count * width) choices = 0;
    pack_integer(job, out, 1, width);
    pack_integer(job, out, 1, choices);
    for (size_t i = 0; i < (choices ? choices : count); i++)
        pack_integer(job, out, width, number_code(choices ? palette[i] : numbers[i], width));
    if (choices == 0) return;
    uint8_t bytes[MAX_PACKED_NUMBERS] = {0};
    for (size_t i = 0; i < count; i++)
        bytes[i * bits / 8] |= (uint8_t)(picks[i] << i * bits % 8);
    pack_bytes(job, out, bytes, count * bits / 8);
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

ALWAYS_INLINE void unpack_codes(Unpacker *in, double *numbers, size_t count, size_t width) {
    const uint8_t *bytes = unpack_bytes(in, count * width);
    for (size_t i = 0; bytes && i < count; i++)
        numbers[i] = number_of_code(bytes_get(bytes + i * width, width), width);
}

/* With a constant for the width, each loop is several times as quick. */
static void unpack_list(Unpacker *in, double *numbers, size_t count, size_t width) {
    in->bad |= width != 1 && width != 2 && width != 4 && width != 8;
    if (width == 1) unpack_codes(in, numbers, count, 1);
    if (width == 2) unpack_codes(in, numbers, count, 2);
    if (width == 4) unpack_codes(in, numbers, count, 4);
    if (width == 8) unpack_codes(in, numbers, count, 8);
}

void unpack_numbers(Unpacker *in, double *numbers, size_t count) {
    size_t width = (size_t)unpack_integer(in, 1);
    size_t choices = (size_t)unpack_integer(in, 1);
    double palette[LARGEST_PALETTE];
    unpack_list(in, choices ? palette : numbers, choices ? choices : count, width);
    size_t bits = pick_bits(choices);
    const uint8_t *picks = choices ? unpack_bytes(in, count * bits / 8) : NULL;
    for (size_t i = 0; picks && i < count; i++) {
        size_t pick = bits ? (size_t)picks[i * bits / 8] >> i * bits % 8 & ((1U << bits) - 1) : 0;
        if (pick >= choices) {
            in->bad = true;
            return;
        }
        numbers[i] = palette[pick];
    }
}

bool unpack_small_numbers(Unpacker *in, uint8_t *restrict numbers, size_t count) {
    enum { NAN_CODE = UINT8_MAX - 1 };
    Unpacker rest = *in;
    if (unpack_integer(&rest, 1) != 1) return false;
    size_t choices = (size_t)unpack_integer(&rest, 1);
    size_t bits = choices ? pick_bits(choices) : 8;
    size_t size = count * bits / 8;
    const uint8_t *listed = unpack_bytes(&rest, choices);
    const uint8_t *picks = unpack_bytes(&rest, size);
    if (rest.bad) return false;
    /* A pick that is out of range reads as NaN, and so is left for unpack_numbers to refuse. */
    uint8_t palette[LARGEST_PALETTE + 1];
    memset(palette, NAN_CODE, sizeof palette);
    memcpy(palette, listed, choices);
    if (choices == 0) memcpy(numbers, picks, count);
    if (choices == 1) memset(numbers, palette[0], count);
    /* Each pass takes the pick that is at one place in every byte. */
    for (size_t at = 0; choices > 1 && at < 8 / bits; at++) {
        UNROLLED(8)
        for (size_t i = 0; i < size; i++)
            numbers[i * (8 / bits) + at] = palette[picks[i] >> at * bits & ((1U << bits) - 1)];
    }
    if (memchr(numbers, NAN_CODE, count)) return false;
    *in = rest;
    return true;
}

uint64_t transfer_integer(Transfer *transfer, size_t size, uint64_t number) {
    if (!transfer->out) return unpack_integer(&transfer->in, size);
    pack_integer(transfer->job, transfer->out, size, number);
    return number;
}

void transfer_real(Transfer *transfer, double *real) {
    *real = real_of_bits(transfer_integer(transfer, 8, bits_of_real(*real)));
}

void transfer_flags(Transfer *transfer, bool *const flags[], unsigned count) {
    unsigned byte = 0;
    for (unsigned i = 0; i < count; i++)
        byte |= (unsigned)*flags[i] << i;
    TRANSFER(transfer, 1, byte);
    for (unsigned i = 0; i < count; i++)
        *flags[i] = byte >> i & 1;
    transfer->in.bad |= byte >> count != 0;
}

void transfer_shorts(Transfer *transfer, uint16_t *restrict shorts, size_t count) {
    Packer *out = transfer->out;
    if (!out) {
        const uint8_t *bytes = unpack_bytes(&transfer->in, 2 * count);
        for (size_t i = 0; bytes && i < count; i++)
            shorts[i] = (uint16_t)bytes_get(bytes + 2 * i, 2);
    } else if (VEC_RESERVE(transfer->job, out, 2 * count)) {
        uint8_t *bytes = out->items + out->count;
        for (size_t i = 0; i < count; i++)
            bytes_put(bytes + 2 * i, 2, shorts[i]);
        out->count += 2 * count;
    }
}
