// What surfaces and the background look like.
#pragma once

#include "base/color.h"

#include <stdbool.h>

typedef enum { TEXTURE_SOLID, TEXTURE_CHECKER, TEXTURE_GRADIENT, TEXTURE_PICTURE } TextureKind;

// A colour for each (u, v), where u runs to the right and v upward. Both are first multiplied by
// `scale`.
//   solid     colors[0]
//   checker   colors[(floor(u) + floor(v)) mod 2]
//   gradient  blends the corners (0,0), (1,0), (0,1), (1,1), in that order; clamped outside
//   picture   fills the unit square and repeats, times colors[0]
typedef struct {
    TextureKind kind;
    Rgb colors[4];
    float scale[2];
    uint32_t picture; // in Scene.pictures
} Texture;

// Under `lit`, with C the texture's colour and H the half vector, a hit shows
//   C * max or sum(ambient, diffuse * sum of light * (L.N)^exponent)
//   + specular * sum of light * (H.N)^shine + glow
//   + reflect * the mirrored ray + transmit * the refracted ray.
// The ambient term is scaled by 1 - transmit, so that clear glass is not milky.
// Under `path`, `transmit` is the share that is glass, `metal` or `reflect` the share that is
// metal, and `specular` above 0 gives the diffuse rest a plastic coat.
typedef struct {
    Texture texture;
    float diffuse, exponent;
    float specular, shine;
    float reflect, transmit, ior;
    float metal;     // under `lit`, how far C tints highlights, reflections and refractions
    float roughness; // for `path`: GGX alpha is its square
    Rgb glow;
    bool unlit; // shows C, whatever the light
} Material;

#define MATERIAL_DEFAULT                                             \
    ((Material){.texture = {.colors = {{1, 1, 1}}, .scale = {1, 1}}, \
                .diffuse = 1,                                        \
                .exponent = 1,                                       \
                .shine = 40,                                         \
                .ior = 1.5F,                                         \
                .roughness = 0.3F})

// What a ray that hits nothing shows.
typedef struct {
    Texture texture;
    // False: (u, v) are the direction's longitude and latitude, as on a sphere seen from inside,
    // with the middle of the texture toward -Z. True: eye rays take their place in the picture
    // instead, from (0, 0) at the bottom left to (1, 1); a checker's squares are kept square.
    bool is_flat;
} Background;
