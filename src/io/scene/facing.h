// Which way a model faces, and turning a scene to the front.
#ifndef SNW_IO_SCENE_FACING_H
#define SNW_IO_SCENE_FACING_H

#include "core/axes.h"
#include "io/scene/scene.h"
#include "sinew/retarget.h"

// These fail as an import does.

bool snw_find_model_facing(snw_import *import, const snw_model *model, snw_facing *out);

// Hangs a valid, converted scene from a new node that turns it, unless it faces the front already.
bool snw_scene_face_front(snw_import *import, snw_scene *scene);

// A pack cannot be turned, and so must face the front.
bool snw_check_pack_facing(snw_import *import, const snw_model *model);

#endif
