/* The kernels, built for each instruction set, and the choice among them. All give the same totals,
 * so no row depends on that choice. */
#include "search/sweep/kernels.h"

#include <assert.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#ifdef __x86_64__
#include <immintrin.h>
#endif

/* The moves that cross a side: from the same lane, the one before, and the one after. */
static const int side_moves[SIDES][MAX_CROSSINGS] = {{NORTH, NORTH_WEST, NORTH_EAST},
                                                     {SOUTH, SOUTH_WEST, SOUTH_EAST},
                                                     {WEST, NORTH_WEST, SOUTH_WEST},
                                                     {EAST, NORTH_EAST, SOUTH_EAST}};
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

#define Vec NAMED(Vec)
#define Bits NAMED(Bits)
#define Views NAMED(Views)
#define Leaps NAMED(Leaps)
#define HELPER TARGET ALWAYS_INLINE

/* Makes the compiler load values again. It would otherwise keep them, and run out of registers. */
#define FORGET_LOADS() __asm__ volatile("" ::: "memory")

/* A loop that is unrolled, so that its vectors stay in registers. */
/* NOLINTBEGIN(bugprone-macro-parentheses): `i` is a name being declared. */
#define EACH(i, count)                                                                             \
    UNROLLED(16)                                                                                   \
    for (int i = 0; (i) < (count); (i)++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* What lane i of a vector holds. In a shuffle, the second vector's lanes count on from the first's.
 */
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

/* One stage of a transposition of the vectors v: it shuffles those that lie `apart`. */
#define BUTTERFLY(apart, low, high, n)                                                             \
    EACH (i, WIDTH) {                                                                              \
        if (i & (apart)) continue;                                                                 \
        Vec first = v[i];                                                                          \
        v[i] = SHUFFLE(first, v[i | (apart)], low, n);                                             \
        v[i | (apart)] = SHUFFLE(first, v[i | (apart)], high, n);                                  \
    }

/* The baseline: SSE2, NEON, WebAssembly, or whatever the compiler makes of 128 bits. */
#define TARGET
#define BYTES 16
#define NAMED(name) u16x8_##name
#define LANE_BYTES 2
#ifdef __x86_64__
#define SUM(a, b) _mm_adds_epu16((__m128i)(a), (__m128i)(b))
#define LEAST(a, b) ((a) - (Vec)_mm_subs_epu16((__m128i)(a), (__m128i)(b)))
#define MOST(a, b) ((b) + (Vec)_mm_subs_epu16((__m128i)(a), (__m128i)(b)))
#endif
#include "search/sweep/kernel.inc"
#define NAMED(name) u32x4_##name
#define LANE_BYTES 4
#include "search/sweep/kernel.inc"
#define NAMED(name) f64x2_##name
#define LANE_BYTES 8
#ifdef __x86_64__
#define LEAST(a, b) _mm_min_pd(a, b)
#define MOST(a, b) _mm_max_pd(a, b)
#endif
#include "search/sweep/kernel.inc"
#undef TARGET
#undef BYTES

/* GCC for Windows does not align the stack for wider vectors. */
#if defined(__x86_64__) && !defined(_WIN32)
#define HAS_WIDER_KERNELS

#define TARGET WIDE_VECTORS
#define BYTES 32
#define ANY(bits) !_mm256_testz_si256((__m256i)(bits), (__m256i)(bits))
#define NAMED(name) u16x16_##name
#define LEAST_LANE(v) _mm_cvtsi128_si32(_mm_minpos_epu16(_mm256_castsi256_si128((__m256i)(v))))
#define LANE_BYTES 2
#define SUM(a, b) _mm256_adds_epu16((__m256i)(a), (__m256i)(b))
#define LEAST(a, b) _mm256_min_epu16((__m256i)(a), (__m256i)(b))
#define MOST(a, b) _mm256_max_epu16((__m256i)(a), (__m256i)(b))
#define OF_BYTES(bytes) _mm256_cvtepu8_epi16(_mm_loadu_si128((const void *)(bytes)))
#include "search/sweep/kernel.inc"
#define NAMED(name) u32x8_##name
#define LANE_BYTES 4
#define LEAST(a, b) _mm256_min_epu32((__m256i)(a), (__m256i)(b))
#define MOST(a, b) _mm256_max_epu32((__m256i)(a), (__m256i)(b))
#define OF_BYTES(bytes) _mm256_cvtepu8_epi32(_mm_loadu_si64(bytes))
#include "search/sweep/kernel.inc"
#define NAMED(name) f64x4_##name
#define LANE_BYTES 8
#define LEAST(a, b) _mm256_min_pd(a, b)
#define MOST(a, b) _mm256_max_pd(a, b)
#define OF_BYTES(bytes) _mm256_cvtepi32_pd(_mm_cvtepu8_epi32(_mm_loadu_si32(bytes)))
#include "search/sweep/kernel.inc"
#undef TARGET
#undef BYTES
#undef ANY

#define TARGET __attribute__((target("avx512f,avx512dq,avx512vl,avx512bw,bmi,bmi2")))
#define BYTES 32
#define ANY(bits) !_mm256_testz_si256((__m256i)(bits), (__m256i)(bits))
#define NAMED(name) u16x16vl_##name
#define LEAST_LANE(v) _mm_cvtsi128_si32(_mm_minpos_epu16(_mm256_castsi256_si128((__m256i)(v))))
#define LANE_BYTES 2
#define SUM(a, b) _mm256_adds_epu16((__m256i)(a), (__m256i)(b))
#define LEAST(a, b) _mm256_min_epu16((__m256i)(a), (__m256i)(b))
#define MOST(a, b) _mm256_max_epu16((__m256i)(a), (__m256i)(b))
#define OF_BYTES(bytes) _mm256_cvtepu8_epi16(_mm_loadu_si128((const void *)(bytes)))
#include "search/sweep/kernel.inc"
#undef BYTES
#undef ANY
#define BYTES 64
#define ANY(bits) (_mm512_test_epi32_mask((__m512i)(bits), (__m512i)(bits)) != 0)
#define NAMED(name) u32x16_##name
#define LANE_BYTES 4
#define LEAST(a, b) _mm512_min_epu32((__m512i)(a), (__m512i)(b))
#define MOST(a, b) _mm512_max_epu32((__m512i)(a), (__m512i)(b))
#define OF_BYTES(bytes) _mm512_cvtepu8_epi32(_mm_loadu_si128((const void *)(bytes)))
#include "search/sweep/kernel.inc"
#define NAMED(name) f64x8_##name
#define LANE_BYTES 8
#define LEAST(a, b) _mm512_min_pd(a, b)
#define MOST(a, b) _mm512_max_pd(a, b)
#define OF_BYTES(bytes) _mm512_cvtepi32_pd(_mm256_cvtepu8_epi32(_mm_loadu_si64(bytes)))
#include "search/sweep/kernel.inc"
#undef TARGET
#undef BYTES
#undef ANY
#endif

/* The amalgamation has other uses for these words. */
#undef Vec
#undef Bits
#undef Views
#undef Leaps

/* By instruction set, and then by the size of a lane. A row of 16 bits is only 256 wide. */
static const SweepKernel *const sweep_kernels[][4] = {
    {&u16x8_kernel, &u32x4_kernel, &f64x2_kernel, &f64x2_knights},
#ifdef HAS_WIDER_KERNELS
    {&u16x16_kernel, &u32x8_kernel, &f64x4_kernel, &f64x4_knights},
    {&u16x16vl_kernel, &u32x16_kernel, &f64x8_kernel, &f64x8_knights},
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
    return sweep_kernels[atomic_load(&chosen_vectors)]
                        [layout->lanes.size / 4 + (layout->moves->reach > 1)];
}
