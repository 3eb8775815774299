/* The kernels, built for each instruction set, and the choice among them. All give the same totals,
 * so no row depends on that choice. */
#include "search/sweep/kernels.h"

#include <stdatomic.h>

#ifdef __x86_64__
#include <immintrin.h>
#endif

static const int side_corners[SIDES][2] = {{0, 1}, {2, 3}, {0, 2}, {1, 3}};

/* The move that crosses a view straight, from its first line or from its last. */
static inline int straight_move(int view, int end) {
    return side_moves[2 * view + end][0];
}

/* How many of Prices.cell_costs come before the tile's first cell. They are a square with the tile
 * in its middle. */
static inline ptrdiff_t prices_margin(const Prices *prices) {
    return (ptrdiff_t)(prices->stride - TILE_SIDE) / 2 * (prices->stride + 1);
}

/* Each inclusion of kernel.inc names its functions after SET and LANE_BYTES, as in avx2_4_visit. */
#define PASTED(set, bytes, name) set##_##bytes##_##name
#define NAMED_IN(set, bytes, name) PASTED(set, bytes, name)
#define NAMED(name) NAMED_IN(SET, LANE_BYTES, name)
#define Vec NAMED(Vec)
#define Bits NAMED(Bits)
#define Native NAMED(Native)
#define Views NAMED(Views)
#define Padded NAMED(Padded)
#define HELPER TARGET ALWAYS_INLINE

/* Makes the compiler load values again. It would otherwise keep them, and run out of registers. */
#define FORGET_LOADS() __asm__ volatile("" ::: "memory")

/* A loop that is unrolled, so that its vectors stay in registers. */
/* NOLINTBEGIN(bugprone-macro-parentheses): `i` is a name being declared. */
#define EACH(i, count)                                                                             \
    UNROLLED(16)                                                                                   \
    for (int i = 0; (i) < (count); (i)++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Patterns for EACH_LANE: what lane i holds. A shuffle numbers two vectors' lanes as one row. */
#define FOUR_LANES(f, n, i) f((i), n), f((i) + 1, n), f((i) + 2, n), f((i) + 3, n)
#define THE_SAME(i, value) (value)
#define ITEM(i, array) (array)[i]
#define PLUS(i, n) (Lane)((i) + (n))
#define BIT(i, n) (Word)(1U << ((i) + (n)))
#define ONWARD(i, n) ((i) + (n))
#define ALTERNATE(i, n) ((i) % 2 * WIDTH + (i))

#define ACROSS(i, n) ((i) ^ (n))
#define ZIP_LOW(i, n) ((i) % 2 * WIDTH + (i) - (i) % (n) + (i) % (n) / 2)
#define ZIP_HIGH(i, n) (ZIP_LOW(i, n) + (n) / 2)
#define UNZIP_LOW(i, n) (2 * (i) - (i) % (n))
#define UNZIP_HIGH(i, n) (UNZIP_LOW(i, n) + (n))

#ifdef __clang__
#define SHUFFLE(a, b, f, n) __builtin_shufflevector(a, b, EACH_LANE(f, n))
#else
#define SHUFFLE(a, b, f, n) __builtin_shuffle(a, b, (Bits){EACH_LANE(f, n)})
#endif

/* One stage of a transposition of the vectors v, if it is needed. It shuffles those `apart`. */
#define BUTTERFLY(needed, apart, low, high)                                                        \
    EACH (i, (needed)*WIDTH) {                                                                     \
        if (i & (apart)) continue;                                                                 \
        Vec first = v[i];                                                                          \
        v[i] = SHUFFLE(first, v[i | (apart)], low, GROUP);                                         \
        v[i | (apart)] = SHUFFLE(first, v[i | (apart)], high, GROUP);                              \
    }

/* Combines the lanes of a vector into its first. */
#define FOLD_BY(v, f, n) v = WIDTH > (n) ? f(v, SHUFFLE(v, v, ACROSS, (n) % WIDTH)) : (v);
#define FOLD(v, f) FOLD_BY(v, f, 8) FOLD_BY(v, f, 4) FOLD_BY(v, f, 2) FOLD_BY(v, f, 1)

/* The baseline: SSE2, NEON, WebAssembly, or whatever the compiler makes of 128 bits. */
#define SET baseline
#define TARGET
#define SET_BYTES 16
#include "search/sweep/set.inc"

/* GCC for Windows does not align the stack for wider vectors. */
#if defined(__x86_64__) && !defined(_WIN32)
#define HAS_WIDER_KERNELS
#define SET avx2
#define TARGET WIDE_VECTORS
#define SET_BYTES 32
#include "search/sweep/set.inc"
#define SET avx512
#define TARGET __attribute__((target("avx512f,avx512dq,avx512vl,avx512bw,bmi,bmi2")))
#define SET_BYTES 64
#include "search/sweep/set.inc"
#endif

/* The amalgamation has other uses for these words. */
#undef Vec
#undef Bits
#undef Native
#undef Views
#undef Padded

/* By instruction set, and then by the size of a lane. */
static const SweepKernel *const sweep_kernels[][4] = {
    {&baseline_2_kernel, &baseline_4_kernel, &baseline_8_kernel, &baseline_8_knights},
#ifdef HAS_WIDER_KERNELS
    {&avx2_2_kernel, &avx2_4_kernel, &avx2_8_kernel, &avx2_8_knights},
    {&avx512_2_kernel, &avx512_4_kernel, &avx512_8_kernel, &avx512_8_knights},
#endif
};

static const char *const vector_names[] = {"baseline", "avx2", "avx512"};
static atomic_int chosen_vectors;

const char *sweep_vectors(void) {
    return vector_names[atomic_load(&chosen_vectors)];
}

bool sweep_has_wide_vectors(void) {
    return atomic_load(&chosen_vectors) > 0;
}

void sweep_choose_vectors(void) {
#ifdef HAS_WIDER_KERNELS
    const char *most = getenv("ASTAR_VECTORS"); /* NOLINT(concurrency-mt-unsafe) */
    bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") &&
                !(most && strcmp(most, vector_names[0]) == 0);
    bool avx512 = avx2 && __builtin_cpu_supports("avx512bw") &&
                  __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl") &&
                  !(most && strcmp(most, vector_names[1]) == 0);
    atomic_store(&chosen_vectors, avx2 + avx512);
#endif
}

const SweepKernel *sweep_kernel(const Layout *layout) {
    return sweep_kernels[atomic_load(&chosen_vectors)][layout->lanes.size / 4 + layout->knights];
}
