#include "simd/isa.h"

Names isa_names(void) {
    static const char *const names[ISA_COUNT] = {"sse2", "avx2", "avx512", "neon"};
    return NAMES(names);
}

bool isa_is_usable(Isa isa) {
#if defined(__aarch64__)
    return isa == ISA_NEON;
#else
    // These mirror the Makefile's FLAGS_avx2 and FLAGS_avx512.
    const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                      __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
    const bool avx512 = avx2 && __builtin_cpu_supports("avx512f") &&
                        __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw") &&
                        __builtin_cpu_supports("avx512vl");
    return isa == ISA_SSE2 || (isa == ISA_AVX2 && avx2) || (isa == ISA_AVX512 && avx512);
#endif
}

Isa isa_best(void) {
    int isa = ISA_COUNT - 1;
    while (!isa_is_usable((Isa)isa)) isa--;
    return (Isa)isa;
}
