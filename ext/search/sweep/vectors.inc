/* The operations on vectors that the kernels are written in. On x86 some name an instruction, for
 * what compilers do badly. */

#if LANE_BYTES == 8
#define Lane double
#define Word uint64_t
#define LANE_INFINITY ((double)INFINITY)
#elif LANE_BYTES == 4
#define Lane uint32_t
#define Word uint32_t
#define LANE_INFINITY INFINITY_32
#else
#define Lane uint16_t
#define Word uint16_t
#define LANE_INFINITY INFINITY_16
#endif

/* A vector is at most one row of a tile. X86 names an intrinsic of that size. */
#if SET_BYTES == 64 && LANE_BYTES > 2
#define BYTES 64
#define X86(name) _mm512_##name
#elif SET_BYTES > 16
#define BYTES 32
#define X86(name) _mm256_##name
#else
#define BYTES 16
#define X86(name) _mm_##name
#endif

#define WIDTH (BYTES / LANE_BYTES)
#define ROW (TILE_SIDE / WIDTH) /* vectors in a row */
#define PLANE (TILE_CELLS / WIDTH)

#if WIDTH == 2
#define EACH_LANE(f, n) f(0, n), f(1, n)
#elif WIDTH == 4
#define EACH_LANE(f, n) FOUR_LANES(f, n, 0)
#elif WIDTH == 8
#define EACH_LANE(f, n) FOUR_LANES(f, n, 0), FOUR_LANES(f, n, 4)
#else
#define EACH_LANE(f, n)                                                                            \
    FOUR_LANES(f, n, 0), FOUR_LANES(f, n, 4), FOUR_LANES(f, n, 8), FOUR_LANES(f, n, 12)
#endif

typedef Lane Vec __attribute__((vector_size(BYTES), aligned(sizeof(Lane)), may_alias));
typedef Word Bits __attribute__((vector_size(BYTES)));
typedef long long Native __attribute__((vector_size(BYTES))); /* as intrinsics take integers */

HELPER Vec NAMED(all)(Lane lane) {
    return (Vec){EACH_LANE(THE_SAME, lane)};
}

HELPER Vec NAMED(choose)(Bits first, Vec a, Vec b) {
    return (Vec)((first & (Bits)a) | (~first & (Bits)b));
}

HELPER Vec NAMED(least)(Vec a, Vec b) {
#if LANE_BYTES == 8 && defined(__x86_64__)
    return X86(min_pd)(a, b);
#elif LANE_BYTES == 4 && BYTES > 16
    return (Vec)X86(min_epu32)((Native)a, (Native)b);
#elif LANE_BYTES == 2 && BYTES > 16
    return (Vec)X86(min_epu16)((Native)a, (Native)b);
#elif LANE_BYTES == 2 && defined(__x86_64__)
    return a - (Vec)X86(subs_epu16)((Native)a, (Native)b);
#else
    return NAMED(choose)((Bits)(a < b), a, b);
#endif
}

HELPER Vec NAMED(most)(Vec a, Vec b) {
    return (Vec)((Bits)a ^ (Bits)b ^ (Bits)NAMED(least)(a, b));
}

/* Neither may exceed LANE_INFINITY. The sum is at least that if either is, and never wraps. */
HELPER Vec NAMED(sum)(Vec a, Vec b) {
#if LANE_BYTES == 2 && defined(__x86_64__)
    return (Vec)X86(adds_epu16)((Native)a, (Native)b);
#elif LANE_BYTES == 2
    return (a + b) | (Vec)(a + b < a);
#else
    return a + b;
#endif
}

/* a - b, or 0 if that is not above 0. */
HELPER Vec NAMED(excess)(Vec a, Vec b) {
    if (LANE_BYTES == 8) return (Vec)((Bits)(a > b) & (Bits)(a - b));
    return a - NAMED(least)(a, b);
}

HELPER Lane NAMED(least_lane)(Vec v) {
#if LANE_BYTES == 2 && BYTES > 16
    Native halves = (Native)NAMED(least)(v, SHUFFLE(v, v, ACROSS, 8));
    return (Lane)_mm_cvtsi128_si32(_mm_minpos_epu16(_mm256_castsi256_si128(halves)));
#else
    FOLD(v, NAMED(least))
    return v[0];
#endif
}

HELPER bool NAMED(any)(Bits bits) {
#if BYTES == 64
    return _mm512_test_epi32_mask((Native)bits, (Native)bits) != 0;
#elif BYTES == 32
    return !_mm256_testz_si256((Native)bits, (Native)bits);
#else
    uint64_t halves[2];
    memcpy(halves, &bits, sizeof halves);
    return (halves[0] | halves[1]) != 0;
#endif
}

/* The even lanes of one vector, and the odd lanes of another. */
HELPER Vec NAMED(alternate)(Vec even, Vec odd) {
    return SHUFFLE(even, odd, ALTERNATE, 0);
}

/* The lanes of `a` from the nth on, and then those of `b`. SSE2 can shift in only zeros. */
#if BYTES == 16 && LANE_BYTES < 8
#define JOIN(a, b, n) (SHUFFLE(a, (Vec){0}, ONWARD, n) | SHUFFLE((Vec){0}, b, ONWARD, n))
#else
#define JOIN(a, b, n) SHUFFLE(a, b, ONWARD, n)
#endif

/* Vector k of a row, each lane having the value from the lane before it, or after it. */
HELPER Vec NAMED(from_before)(const Vec row[ROW], int k, Lane outside) {
    return JOIN(k > 0 ? row[k - 1] : NAMED(all)(outside), row[k], WIDTH - 1);
}

HELPER Vec NAMED(from_after)(const Vec row[ROW], int k, Lane outside) {
    return JOIN(row[k], k + 1 < ROW ? row[k + 1] : NAMED(all)(outside), 1);
}
#undef JOIN

/* Infinity in the lanes of vector k whose bits in a row's mask are 0, and elsewhere `v`. */
HELPER Vec NAMED(masked)(Vec v, uint16_t row, int k) {
    typedef uint16_t Halves __attribute__((vector_size(BYTES))); /* which one load can fill */
    Bits open = (Bits)((Halves){0} + row) & (Bits){EACH_LANE(BIT, k * WIDTH)};
    return NAMED(choose)((Bits)(open == 0), NAMED(all)(LANE_INFINITY), v);
}

/* Transposes a plane, a square of vectors at a time. */
/* Transposes a square of vectors, which it spoils, into rows of a plane. */
HELPER void NAMED(put_transposed)(Vec *to, Vec v[WIDTH]) {
    /* The lanes of 128 bits, within which shuffles are cheapest. */
    enum { GROUP = 16 / LANE_BYTES };
    BUTTERFLY(GROUP > 4, 4, ZIP_LOW, ZIP_HIGH)
    BUTTERFLY(GROUP > 2, 2, ZIP_LOW, ZIP_HIGH)
    BUTTERFLY(true, 1, ZIP_LOW, ZIP_HIGH)
    BUTTERFLY(BYTES > 16, GROUP, UNZIP_LOW, UNZIP_HIGH)
    BUTTERFLY(BYTES > 32, 2 * GROUP, UNZIP_LOW, UNZIP_HIGH)
    EACH (i, WIDTH)
        to[(ptrdiff_t)i * ROW] = v[i];
}

TARGET static void NAMED(transpose)(Vec *to, const Vec *from) {
    UNROLLED(4)
    for (size_t block = 0; block < (size_t)ROW * ROW; block++) {
        Vec v[WIDTH];
        EACH (i, WIDTH)
            v[i] = from[block / ROW * TILE_SIDE + block % ROW + (size_t)i * ROW];
        NAMED(put_transposed)(to + block % ROW * TILE_SIDE + block / ROW, v);
    }
}

TARGET static void NAMED(clear)(void *lanes, size_t count) {
    UNROLLED(4)
    for (size_t i = 0; i < count / WIDTH; i++)
        ((Vec *)lanes)[i] = NAMED(all)(LANE_INFINITY);
}

TARGET static void NAMED(lower)(void *lanes, const void *others, size_t count) {
    for (size_t i = 0; i < count / WIDTH; i++)
        ((Vec *)lanes)[i] = NAMED(least)(((Vec *)lanes)[i], ((const Vec *)others)[i]);
}

/* Rounded down to a lane, and at most `most`. */
HELPER Lane NAMED(lane_of)(double value, double most) {
    return LANE_BYTES == 8 ? (Lane)value : (Lane)(int32_t)min_double(value, most);
}

HELPER Vec NAMED(of_bytes)(const uint8_t *bytes) {
#if BYTES == 16
    Vec v = {EACH_LANE(ITEM, bytes)};
#elif LANE_BYTES == 2
    Vec v = (Vec)X86(cvtepu8_epi16)(_mm_loadu_si128((const void *)bytes));
#elif LANE_BYTES == 4
    Vec v = (Vec)X86(cvtepu8_epi32)(BYTES == 32 ? _mm_loadu_si64(bytes)
                                                : _mm_loadu_si128((const void *)bytes));
#elif BYTES == 32
    Vec v = _mm256_cvtepi32_pd(_mm_cvtepu8_epi32(_mm_loadu_si32(bytes)));
#else
    Vec v = _mm512_cvtepi32_pd(_mm256_cvtepu8_epi32(_mm_loadu_si64(bytes)));
#endif
    return NAMED(choose)((Bits)(v == BYTE_WALL), NAMED(all)(LANE_INFINITY), v);
}

HELPER Vec NAMED(of_reals)(const double *reals) {
    Vec v = {0};
    EACH (i, WIDTH)
        v[i] = NAMED(lane_of)(reals[i], LANE_INFINITY);
    return v;
}

HELPER Vec NAMED(load)(Plane plane, ptrdiff_t at) {
    if (plane_is_bytes(plane)) return NAMED(of_bytes)(plane.bytes + at);
    if (plane.reals) return NAMED(of_reals)(plane.reals + at);
    double reals[WIDTH];
    EACH (i, WIDTH)
        reals[i] = plane.floats[at + i];
    return NAMED(of_reals)(reals);
}

/* Copies at least a vector's worth of costs into lanes. */
HELPER void NAMED(widen)(Lane *to, Plane plane, ptrdiff_t count) {
    ptrdiff_t last = count - WIDTH;
    if (plane_is_bytes(plane)) {
        UNROLLED(4)
        for (ptrdiff_t at = 0; at < last; at += WIDTH)
            *(Vec *)(to + at) = NAMED(of_bytes)(plane.bytes + at);
    } else {
        for (ptrdiff_t at = 0; at < last; at += WIDTH)
            *(Vec *)(to + at) = NAMED(load)(plane, at);
    }
    *(Vec *)(to + last) = NAMED(load)(plane, last);
}
