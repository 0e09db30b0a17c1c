// What a mesh gets from the nodes above it: whether it is shown, its level of detail, and which way it winds.
#include "core/geometry.h"
#include "io/scene/basis.h"

typedef struct inherited {
    bool is_known;
    bool is_mirrored;
    bool is_hidden;
    int32_t detail;
    int32_t visibility;
} inherited;

static inherited inherit(snw_import *import, snw_scene *scene, const snw_scene_node *node, inherited from) {
    if (node->visibility && from.visibility)
        snw_scene_leave_out(import, scene, "keyed visibility above a node that keys its own", node->name);
    return (inherited){.is_known = true,
                       .is_mirrored = from.is_mirrored != snw_scale_mirrors(node->rest.scale),
                       .is_hidden = from.is_hidden || node->is_hidden,
                       .detail = SNW_MAX(from.detail, node->detail),
                       .visibility = node->visibility ? node->visibility : from.visibility};
}

// Works down from the nearest ancestor that is known. `chain` is scratch for every node.
static inherited find_inherited(snw_import *import, snw_scene *scene, int32_t node, inherited *known, int32_t *chain) {
    int32_t length = 0;
    for (; node != SNW_NONE && !known[node].is_known; node = scene->nodes[node].parent)
        chain[length++] = node;
    inherited state = node == SNW_NONE ? (inherited){0} : known[node];
    while (length--) {
        state = inherit(import, scene, &scene->nodes[chain[length]], state);
        known[chain[length]] = state;
    }
    return state;
}

bool snw_scene_place_meshes(snw_import *import, snw_scene *scene) {
    inherited *known = SNW_NEW(import->arena, inherited, scene->node_count);
    int32_t *chain = SNW_NEW(import->arena, int32_t, scene->node_count);
    if (!known || !chain)
        return snw_import_fail_memory(import);
    int32_t kept = 0;
    for (int32_t i = 0; i < scene->mesh_count; i++) {
        snw_scene_mesh mesh = scene->meshes[i];
        inherited state = find_inherited(import, scene, mesh.node, known, chain);
        mesh.is_hidden = state.is_hidden || state.detail > 0;
        mesh.detail = state.detail;
        mesh.visibility = state.visibility;
        if (state.is_mirrored != mesh.is_mirrored)
            snw_reverse_winding(&mesh);
        if (!mesh.is_hidden || import->desc->keep_hidden)
            scene->meshes[kept++] = mesh;
        else if (mesh.detail > 0)
            snw_scene_leave_out(import, scene, "lower levels of detail, which --keep-hidden keeps", mesh.name);
        else
            snw_scene_leave_out(import, scene, "hidden meshes, which --keep-hidden keeps", mesh.name);
    }
    scene->mesh_count = kept;
    return true;
}
