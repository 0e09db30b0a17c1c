#include "io/scene/facing.h"

#include "io/scene/avatar.h"

#define FACING_NODE "Facing"

bool snw_find_model_facing(snw_import *import, const snw_model *model, snw_facing *out) {
    return snw_find_facing(model, NULL, out, import->error) == SNW_OK || snw_import_blame(import, NULL, NULL);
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
    still.avatar = NULL;
    still.meshes = SNW_COPY(import->arena, snw_scene_mesh, scene->meshes, scene->mesh_count);
    if (!still.meshes)
        return snw_import_fail_memory(import);
    for (int32_t i = 0; i < still.mesh_count; i++)
        still.meshes[i].material = NULL;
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
    nodes[added] = (snw_scene_node){
        .name = FACING_NODE, .parent = SNW_NONE, .rest = {.rotation = facing.turn, .scale = {1, 1, 1}}};
    scene->nodes = nodes;
    scene->node_count++;
    if (scene->avatar)
        scene->avatar->turn = facing.turn;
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
