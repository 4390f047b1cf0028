// Random numbers without state: each is a hash of its address, so threads never change a picture.
#pragma once

#include "simd/lanes.h"

// Chris Wellons' lowbias32 permutation of 32-bit numbers.
INLINE Uints random_mix(Uints bits) {
    bits = (bits ^ bits >> 16) * 0x7feb352dU;
    bits = (bits ^ bits >> 15) * 0x846ca68bU;
    return bits ^ bits >> 16;
}

// A new key for each `index` under `key`. Chain it: seed, then position, then dimension.
INLINE Uints random_key(Uints key, Uints index) {
    return random_mix(key + (index + 1) * 0x9e3779b9U);
}

// In [0, 1), from the top 24 bits.
INLINE Floats random_unit(Uints bits) {
    return to_floats((Ints)(bits >> 8)) * 0x1p-24F;
}

// random_key for one number.
INLINE uint32_t random_key_one(uint32_t key, uint32_t index) {
    return random_key(key + (Uints){0}, index + (Uints){0})[0];
}
