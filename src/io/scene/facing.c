#include "io/scene/facing.h"

#define FACING_NODE "Facing"

// A rig that is some frame of a clip may be turned any way, and says nothing of how it was made.
static bool shows_facing(const snw_humanoid *body, const snw_model *model) {
    return body->is_level || snw_model_data(model)->mesh_count > 0;
}

static bool measure_facing(const snw_model *model, snw_arena *arena, snw_facing *out) {
    const snw_skeleton *skeleton = snw_model_data(model)->skeleton;
    const snw_vec3 usual_up = snw_up_vector(skeleton->data.axes);
    const snw_vec3 usual_front = snw_front_vector(skeleton->data.axes);
    const snw_witnesses witnesses = {.model = model, .may_be_turned = true};
    *out = (snw_facing){.up = usual_up, .front = usual_front};
    snw_humanoid body;
    if (!snw_find_roles(&body, skeleton, &witnesses, arena))
        return false;
    if (!snw_check_humanoid(&body, NULL)) { // any other creature goes by its sides and its feet
        if (snw_model_data(model)->mesh_count > 0)
            out->front = snw_nearest_axis(skeleton->body.front);
    } else if (!snw_measure_humanoid(&body, &witnesses, arena)) {
        return false;
    } else if (shows_facing(&body, model)) {
        out->up = snw_up_in_file(&body);
        out->front = snw_front_in_file(&body);
    }
    out->is_front = snw_vec3_dot(out->up, usual_up) > 0 && snw_vec3_dot(out->front, usual_front) > 0;
    return true;
}

bool snw_find_model_facing(snw_import *import, const snw_model *model, snw_facing *out) {
    snw_arena arena = snw_arena_make(import->desc->allocator);
    bool is_found = measure_facing(model, &arena, out);
    snw_arena_free(&arena);
    return is_found || snw_import_fail(import, SNW_ERROR_MEMORY, "out of memory");
}

// The rig is made once for the purpose, quietly and without its clips, as its meshes are among the witnesses.
static bool find_scene_facing(snw_import *import, const snw_scene *scene, snw_facing *out) {
    snw_load_desc quiet = *import->desc;
    quiet.report = NULL;
    snw_import trial = *import;
    trial.desc = &quiet;
    snw_scene still = *scene;
    still.clip_count = 0;
    still.image_count = 0;
    still.meshes = SNW_COPY(import->arena, snw_scene_mesh, scene->meshes, scene->mesh_count);
    if (!still.meshes)
        return snw_import_fail_memory(import);
    for (int32_t i = 0; i < still.mesh_count; i++)
        still.meshes[i].image = SNW_NONE;
    snw_model *model = snw_scene_make_rig(&trial, &still);
    bool is_found = model && snw_find_model_facing(import, model, out);
    snw_model_destroy(model);
    return is_found;
}

bool snw_scene_face_front(snw_import *import, snw_scene *scene) {
    snw_facing facing;
    if (!find_scene_facing(import, scene, &facing))
        return false;
    if (facing.is_front)
        return true;
    snw_scene_node *nodes = SNW_NEW(import->arena, snw_scene_node, scene->node_count + 1);
    if (!nodes)
        return snw_import_fail_memory(import);
    int32_t added = scene->node_count;
    for (int32_t i = 0; i < added; i++) {
        nodes[i] = scene->nodes[i];
        if (nodes[i].parent == SNW_NONE)
            nodes[i].parent = added;
    }
    snw_axes axes = import->desc->axes;
    snw_quat turn = snw_align(facing.up, facing.front, snw_up_vector(axes), snw_front_vector(axes));
    nodes[added] =
        (snw_scene_node){.name = FACING_NODE, .parent = SNW_NONE, .rest = {.rotation = turn, .scale = {1, 1, 1}}};
    scene->nodes = nodes;
    scene->node_count++;
    return true;
}

bool snw_check_pack_facing(snw_import *import, const snw_model *model) {
    snw_facing facing;
    if (!snw_find_model_facing(import, model, &facing))
        return false;
    if (facing.is_front)
        return true;
    return snw_import_fail(import, SNW_ERROR_UNSUPPORTED,
                           "it faces %s, and a pack keeps the facing that it was cooked with; cook its source again",
                           snw_axis_name(facing.front));
}
