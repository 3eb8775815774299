/* What we ask of GCC and Clang beyond C11, besides their __builtin functions. */
#ifndef BASE_COMPILER_H
#define BASE_COMPILER_H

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

/* For a function whose callers pass constants, each to get a version with no test of them. */
#define SPECIALISED static inline __attribute__((always_inline))

/* A WIDE_VECTORS function may run only where has_wide_vectors(). */
#if defined(__x86_64__) && defined(__linux__)
#define WIDE_VECTORS __attribute__((target("avx2,bmi,bmi2")))
#define has_wide_vectors() (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2"))
#else
#define WIDE_VECTORS
#define has_wide_vectors() false
#endif

#endif
