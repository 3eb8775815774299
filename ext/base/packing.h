/* Numbers as bytes that mean the same on every machine: the least significant byte comes first.
 * Stored indexes are made of these, so no layout here may change. ext/store/stored/README.md has
 * them all. */
#ifndef BASE_PACKING_H
#define BASE_PACKING_H

#include "base/memory.h"

enum { CHECKSUM_SIZE = 8, MAX_PACKED_NUMBERS = 512 };

static inline void bytes_put(uint8_t *bytes, size_t size, uint64_t number) {
    for (size_t i = 0; i < size; i++)
        bytes[i] = (uint8_t)(number >> 8 * i);
}

static inline uint64_t bytes_get(const uint8_t *bytes, size_t size) {
    uint64_t number = 0;
#if __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
    memcpy(&number, bytes, size);
#else
    for (size_t i = 0; i < size; i++)
        number |= (uint64_t)bytes[i] << 8 * i;
#endif
    return number;
}

static inline uint64_t bits_of_real(double real) {
    uint64_t bits;
    memcpy(&bits, &real, sizeof bits);
    return bits;
}

static inline double real_of_bits(uint64_t bits) {
    double real;
    memcpy(&real, &bits, sizeof real);
    return real;
}

/* Against damage, and not against a forger. */
static inline uint64_t checksum(uint64_t seed, const uint8_t *bytes, size_t size) {
    uint64_t sum = seed + size;
    for (size_t at = 0; at <= size; at += 8) {
        sum ^= size - at >= 8 ? bytes_get(bytes + at, 8) : bytes_get(bytes + at, size - at);
        sum *= 0x9e3779b97f4a7c15U;
        sum ^= sum >> 32;
    }
    return sum;
}

/* Each of these appends, and does nothing if it finds no room, which fails the job. */
typedef VEC(uint8_t) Packer;

void pack_bytes(Job *job, Packer *out, const void *bytes, size_t size);
void pack_integer(Job *job, Packer *out, size_t size, uint64_t number);
void pack_real(Job *job, Packer *out, double real);
/* Exactly, in as few bytes as their range and their repeats allow. `count` is a multiple of 8. */
void pack_numbers(Job *job, Packer *out, const double *numbers, size_t count);
/* Ends the bytes with their checksum. */
void pack_seal(Job *job, Packer *out, uint64_t seed);

/* Reads any bytes safely. Once they prove `bad`, what it gives means nothing. */
typedef struct {
    const uint8_t *next;
    size_t left;
    bool bad;
} Unpacker;

/* The bytes before the checksum, which are bad if it is wrong. */
Unpacker unpack_sealed(const void *bytes, size_t size, uint64_t seed);

/* NULL if there are not so many. */
static inline const uint8_t *unpack_bytes(Unpacker *in, size_t size) {
    in->bad |= size > in->left;
    if (in->bad) return NULL;
    in->next += size;
    in->left -= size;
    return in->next - size;
}

static inline uint64_t unpack_integer(Unpacker *in, size_t size) {
    const uint8_t *bytes = unpack_bytes(in, size);
    return bytes ? bytes_get(bytes, size) : 0;
}

static inline double unpack_real(Unpacker *in) {
    return real_of_bits(unpack_integer(in, 8));
}

void unpack_numbers(Unpacker *in, double *numbers, size_t count);

/* Reads the list as bytes if it holds only integers under 254 and infinity, which becomes 255. If
 * not, it returns false and reads nothing. This is several times as quick as unpack_numbers. */
bool unpack_small_numbers(Unpacker *in, uint8_t *numbers, size_t count);

static inline bool unpacked_all(const Unpacker *in) {
    return !in->bad && in->left == 0;
}

/* Packs or unpacks, so that one function can describe a layout for both. Each of the calls below
 * appends its fields to `out`, or if that is NULL sets them from `in`. Checks of the fields may set
 * `in.bad` either way. */
typedef struct {
    Job *job;
    Packer *out;
    Unpacker in;
} Transfer;

/* Gives `number`, or what it has read in its place. TRANSFER assigns that, whatever its type. */
uint64_t transfer_integer(Transfer *transfer, size_t size, uint64_t number);
#define TRANSFER(transfer, size, field)                                                            \
    ((field) = (__typeof__(field))transfer_integer(transfer, size, (uint64_t)(field)))
void transfer_real(Transfer *transfer, double *real);
/* In one byte, from its lowest bit. The other bits must be 0. */
void transfer_flags(Transfer *transfer, bool *const flags[], unsigned count);
void transfer_shorts(Transfer *transfer, uint16_t *shorts, size_t count);

#endif
