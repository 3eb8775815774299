/* The operations on vectors that the kernels are written in. kernels.c defines NAMED, TARGET,
 * LANE_BYTES and BYTES, and may name an instruction for what compilers do badly. */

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

HELPER Vec NAMED(all)(Lane lane) {
    return (Vec){EACH_LANE(THE_SAME, lane)};
}

HELPER Vec NAMED(choose)(Bits first, Vec a, Vec b) {
    return (Vec)((first & (Bits)a) | (~first & (Bits)b));
}

HELPER Vec NAMED(least)(Vec a, Vec b) {
#ifdef LEAST
    return (Vec)LEAST(a, b);
#else
    return NAMED(choose)((Bits)(a < b), a, b);
#endif
}

HELPER Vec NAMED(most)(Vec a, Vec b) {
#ifdef MOST
    return (Vec)MOST(a, b);
#else
    return NAMED(choose)((Bits)(a > b), a, b);
#endif
}

/* Neither may exceed LANE_INFINITY. The sum is at least that if either is, and never wraps. */
HELPER Vec NAMED(sum)(Vec a, Vec b) {
#ifdef SUM
    return (Vec)SUM(a, b);
#elif LANE_BYTES == 2
    return (a + b) | (Vec)(a + b < a);
#else
    return a + b;
#endif
}

/* a - b, or 0 if that is not above 0. */
HELPER Vec NAMED(excess)(Vec a, Vec b) {
#if LANE_BYTES == 8
    return (Vec)((Bits)(a > b) & (Bits)(a - b));
#else
    return a - NAMED(least)(a, b);
#endif
}

HELPER Lane NAMED(least_lane)(Vec v) {
#if WIDTH > 8
    v = NAMED(least)(v, SHUFFLE(v, v, ACROSS, 8));
#endif
#if WIDTH > 4
    v = NAMED(least)(v, SHUFFLE(v, v, ACROSS, 4));
#endif
#if WIDTH > 2
    v = NAMED(least)(v, SHUFFLE(v, v, ACROSS, 2));
#endif
    return NAMED(least)(v, SHUFFLE(v, v, ACROSS, 1))[0];
}

HELPER bool NAMED(any)(Bits bits) {
#ifdef ANY
    return ANY(bits);
#else
    uint64_t halves[2];
    memcpy(halves, &bits, sizeof halves);
    return (halves[0] | halves[1]) != 0;
#endif
}

/* Vector k of a row, each lane having the value from the lane before it, or after it. */
HELPER Vec NAMED(from_before)(const Vec row[ROW], int k, Lane outside) {
    return SHUFFLE(k > 0 ? row[k - 1] : NAMED(all)(outside), row[k], ONWARD, WIDTH - 1);
}

HELPER Vec NAMED(from_after)(const Vec row[ROW], int k, Lane outside) {
    return SHUFFLE(row[k], k + 1 < ROW ? row[k + 1] : NAMED(all)(outside), ONWARD, 1);
}

/* Infinity in the lanes of vector k whose bits in a row's mask are 0, and elsewhere `v`. */
HELPER Vec NAMED(masked)(Vec v, Word row, int k) {
    Bits open = (Bits){EACH_LANE(THE_SAME, row)} & (Bits){EACH_LANE(BIT, k * WIDTH)};
    return NAMED(choose)((Bits)(open == 0), NAMED(all)(LANE_INFINITY), v);
}

TARGET static void NAMED(transpose)(Vec *to, const Vec *from) {
    UNROLLED(4)
    for (size_t block = 0; block < (size_t)ROW * ROW; block++) {
        const Vec *source = from + block / ROW * TILE_SIDE + block % ROW;
        Vec *mirror = to + block % ROW * TILE_SIDE + block / ROW;
        Vec v[WIDTH];
        EACH (i, WIDTH)
            v[i] = source[(ptrdiff_t)i * ROW];
            /* First within each 128 bits, where shuffles are cheapest. */
#if LANE_BYTES == 2
        BUTTERFLY(4, ZIP_LOW, ZIP_HIGH, 8)
#endif
#if LANE_BYTES <= 4
        BUTTERFLY(2, ZIP_LOW, ZIP_HIGH, (16 / LANE_BYTES))
#endif
        BUTTERFLY(1, ZIP_LOW, ZIP_HIGH, (16 / LANE_BYTES))
#if BYTES > 16
        BUTTERFLY(16 / LANE_BYTES, SWAP_LOW, SWAP_HIGH, (16 / LANE_BYTES))
#endif
#if BYTES > 32
        BUTTERFLY(32 / LANE_BYTES, SWAP_LOW, SWAP_HIGH, (32 / LANE_BYTES))
#endif
        EACH (i, WIDTH)
            mirror[(ptrdiff_t)i * ROW] = v[i];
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
#ifdef OF_BYTES
    Vec v = (Vec)OF_BYTES(bytes);
#else
    Vec v = {EACH_LANE(ITEM, bytes)};
#endif
    return NAMED(choose)((Bits)(v == BYTE_WALL), NAMED(all)(LANE_INFINITY), v);
}

HELPER Vec NAMED(of_reals)(const double *reals) {
    Vec v = {0};
    EACH (i, WIDTH)
        v[i] = NAMED(lane_of)(reals[i], LANE_INFINITY);
    return v;
}

HELPER Vec NAMED(of_floats)(const float *floats) {
    double reals[WIDTH];
    EACH (i, WIDTH)
        reals[i] = floats[i];
    return NAMED(of_reals)(reals);
}

HELPER Vec NAMED(load)(Plane plane, ptrdiff_t at) {
    return plane.reals    ? NAMED(of_reals)(plane.reals + at)
           : plane.floats ? NAMED(of_floats)(plane.floats + at)
                          : NAMED(of_bytes)(plane.bytes + at);
}

/* Copies a tile's worth of costs, whose rows are `stride` apart, into lanes. */
TARGET static void NAMED(widen)(Vec *to, Plane plane, ptrdiff_t at, ptrdiff_t stride) {
    if (plane_is_bytes(plane)) {
        UNROLLED(4)
        for (int y = 0; y < TILE_SIDE; y++, at += stride) {
            EACH (k, ROW)
                *to++ = NAMED(of_bytes)(plane.bytes + at + (ptrdiff_t)k * WIDTH);
        }
        return;
    }
    for (int y = 0; y < TILE_SIDE; y++, at += stride) {
        EACH (k, ROW)
            *to++ = NAMED(load)(plane, at + (ptrdiff_t)k * WIDTH);
    }
}
