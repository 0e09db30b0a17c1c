// The curves of a scene's clips. A file is usable without them, so one that is wrong is left out with a warning, and
// these calls return false only when they have failed for want of memory.
#ifndef SNW_IO_SCENE_CURVES_H
#define SNW_IO_SCENE_CURVES_H

#include "io/scene/scene.h"

// How far straight lines may stray from a curve whose values reach this size.
static inline float snw_curve_tolerance(float size) {
    return 4e-4f * SNW_MAX(size, 1);
}

// Call it after a failure in reading a curve. It turns the import's error into a warning, unless memory ran out.
bool snw_import_drop_curve(snw_import *import, const snw_scene_clip *clip, const char *name);

// The name and the keys must last as long as the scene.
bool snw_scene_add_curve(snw_import *import, snw_scene_clip *clip, snw_scene_curve curve);

// Gives a curve linear keys that follow a track of one number, whose keys need not be valid.
bool snw_curve_from_track(snw_import *import, const snw_track *track, snw_clip_curve *curve);

// Gives each clip its `curves`, under their final names. The scene's nodes must have theirs.
bool snw_scene_name_curves(snw_import *import, snw_scene *scene);

#endif
