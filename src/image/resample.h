// Pictures to films.
#pragma once

#include "base/pool.h"
#include "image/film.h"
#include "image/picture.h"
#include "simd/isa.h"

// Stretches the picture over the film, which has its size already, in linear light.
bool resample_picture(const Picture *picture, Film *film, Isa isa, Pool *pool, Error *error);
