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

/* Combines the lanes of a vector into its first. */
#define FOLD_BY(v, f, n) v = WIDTH > (n) ? f(v, SHUFFLE(v, v, ACROSS, (n) % WIDTH)) : (v);
#define FOLD(v, f) FOLD_BY(v, f, 8) FOLD_BY(v, f, 4) FOLD_BY(v, f, 2) FOLD_BY(v, f, 1)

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
#ifdef LEAST_LANE
    return (Lane)LEAST_LANE(NAMED(least)(v, SHUFFLE(v, v, ACROSS, 8)));
#else
    FOLD(v, NAMED(least))
    return v[0];
#endif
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

/* Transposes a square of vectors, which it spoils, into rows of a plane. */
HELPER void NAMED(put_transposed)(Vec *to, Vec v[WIDTH]) {
    /* First within each 128 bits, where shuffles are cheapest. */
#if LANE_BYTES == 2
    BUTTERFLY(4, ZIP_LOW, ZIP_HIGH, 8)
#endif
#if LANE_BYTES <= 4
    BUTTERFLY(2, ZIP_LOW, ZIP_HIGH, (16 / LANE_BYTES))
#endif
    BUTTERFLY(1, ZIP_LOW, ZIP_HIGH, (16 / LANE_BYTES))
#if BYTES > 16
    BUTTERFLY(16 / LANE_BYTES, UNZIP_LOW, UNZIP_HIGH, (16 / LANE_BYTES))
#endif
#if BYTES > 32
    BUTTERFLY(32 / LANE_BYTES, UNZIP_LOW, UNZIP_HIGH, (16 / LANE_BYTES))
#endif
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
