// Which way a model faces, and turning a scene to the front.
#ifndef SNW_IO_SCENE_FACING_H
#define SNW_IO_SCENE_FACING_H

#include "io/scene/scene.h"
#include "retarget/stance.h"

typedef struct snw_facing {
    snw_vec3 up, front; // in the model's space
    bool is_front;      // they are those of its axes, or the model does not show them
} snw_facing;

// These fail as an import does.

bool snw_find_model_facing(snw_import *import, const snw_model *model, snw_facing *out);

// Hangs a valid, converted scene from a new node that turns it, unless it faces the front already.
bool snw_scene_face_front(snw_import *import, snw_scene *scene);

// A pack cannot be turned, and so must face the front.
bool snw_check_pack_facing(snw_import *import, const snw_model *model);

#endif
