// Cutting and replacing a clip's curves. The curves must be valid. Each call returns false only if the arena fails.
#ifndef SNW_COOK_CURVE_EDIT_H
#define SNW_COOK_CURVE_EDIT_H

#include "core/memory.h"
#include "sinew/clip.h"

// Gives a curve new keys, which show from 0 what it showed from `start` to `end`.
bool snw_trim_curve(snw_clip_curve *curve, float start, float end, snw_arena *arena);

// Each of `curves` takes the place of the clip's curve of its name, or goes after the clip's own.
bool snw_override_curves(snw_clip_info *info, const snw_clip_curve *curves, int32_t count, snw_arena *arena);

#endif
