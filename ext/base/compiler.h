/* What we ask of GCC and Clang beyond C11, besides their __builtin functions. */
#ifndef BASE_COMPILER_H
#define BASE_COMPILER_H

#include <stddef.h>
#include <stdint.h>

/* Hosts load extensions into one namespace, so nothing but the entry point is exported. */
#ifdef _WIN32
#define ENTRY_POINT __declspec(dllexport)
#else
#define ENTRY_POINT __attribute__((visibility("default")))
#endif

/* Stands for SQLITE_EXTENSION_INIT2, which would write a global that other threads are reading. */
#ifdef SQLITE_CORE
#define ADOPT_API(api) (void)(api)
#else
#define ADOPT_API(api) (void)(sqlite3_api == (api) || (sqlite3_api = (api)))
#endif

/* ALWAYS_INLINE specialises a function for the constants that each caller passes. UNROLLED goes
 * before a loop. Both are off under the sanitizers, where they would take minutes to compile. */
#ifndef SANITIZED
#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define PRAGMA(words) _Pragma(#words)
#define UNROLLED(times) PRAGMA(GCC unroll times)
#else
#define ALWAYS_INLINE static inline
#define UNROLLED(times)
#endif

/* Goes before a local variable, which must have an initializer. When the variable's block is left,
 * by whatever way, `function` is called with its address. */
#define ON_EXIT(function) __attribute__((cleanup(function), unused))

/* Starts to bring some bytes into the processor's cache. The address need not be valid. */
ALWAYS_INLINE void prefetch(const void *bytes, size_t size) {
    UNROLLED(16)
    for (size_t at = 0; at < size; at += 64) {
        __builtin_prefetch((const void *)((uintptr_t)bytes + at), 0, 2); /* NOLINT(performance-*) */
    }
}

#endif
