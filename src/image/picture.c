#include "image/picture.h"

#include <stdlib.h>

void picture_free(Picture *picture) {
    free(picture->bytes);
    free(picture->light);
    *picture = (Picture){0};
}
