// What keys and the mouse do to the view.
#pragma once

#include "viewer/view.h"

void controls_apply(View *view, const TermEvent *event);
