// The nodes, the skin and the scene. Nodes come in this order:
//
//     the joints | one for each mesh | a helper for each bind that shares its joint with an earlier one | a common root
//
// A glTF skin may list a node only once, hence the helpers. Its joints must share a root, hence the last node, which is
// left out if the skeleton has only one root.
#include "io/gltf/writer.h"

static int32_t add_node(glb_writer *writer, json_t *node) {
    return snw_glb_append(writer, writer->root, "nodes", node);
}

static void add_child(glb_writer *writer, int32_t parent, int32_t child) {
    json_t *node = json_array_get(json_object_get(writer->root, "nodes"), (size_t)parent);
    snw_glb_append(writer, node, "children", json_integer(child));
}

static void write_joint(glb_writer *writer, const snw_joint *joint) {
    json_t *node = json_object();
    snw_glb_set(writer, node, "name", snw_glb_name(writer, joint->name));
    snw_glb_set(writer, node, "translation", snw_glb_floats(&joint->rest.translation, 3));
    snw_glb_set(writer, node, "rotation", snw_glb_floats(&joint->rest.rotation, 4));
    snw_glb_set(writer, node, "scale", snw_glb_floats(&joint->rest.scale, 3));
    int32_t index = add_node(writer, node);
    if (joint->parent != SNW_NONE)
        add_child(writer, joint->parent, index);
}

static int32_t add_mesh_node(glb_writer *writer, int32_t mesh) {
    char name[32];
    snw_format(name, sizeof name, "mesh_%d", mesh);
    int32_t node = add_node(writer, json_pack("{s:s, s:i, s:i}", "name", name, "mesh", mesh, "skin", 0));
    SNW_ASSERT(writer->arena.failed || node == snw_glb_mesh_node(writer, mesh));
    return node;
}

static int32_t add_helper(glb_writer *writer, int32_t joint, int32_t number) {
    char name[32];
    snw_format(name, sizeof name, "bind_%d", number);
    int32_t node = add_node(writer, json_pack("{s:s}", "name", name));
    add_child(writer, joint, node);
    return node;
}

static void matrix_to_columns(const snw_matrix *matrix, float columns[16]) {
    for (int32_t column = 0; column < 4; column++) {
        for (int32_t row = 0; row < 3; row++)
            columns[4 * column + row] = matrix->m[row][column];
        columns[4 * column + 3] = column == 3 ? 1 : 0;
    }
}

static void write_skin(glb_writer *writer) {
    const snw_skeleton_desc *skeleton = writer->skeleton;
    bool *is_listed = SNW_NEW(&writer->arena, bool, skeleton->joint_count);
    float *columns = snw_arena_allocate(&writer->arena, (size_t)skeleton->bind_count, 16 * sizeof(float));
    if (!is_listed || !columns)
        return;
    json_t *skin = json_object();
    int32_t helper_count = 0;
    for (int32_t i = 0; i < skeleton->bind_count; i++) {
        const snw_bind *bind = &skeleton->binds[i];
        int32_t node = bind->joint;
        if (is_listed[bind->joint])
            node = add_helper(writer, bind->joint, helper_count++);
        is_listed[bind->joint] = true;
        snw_glb_append(writer, skin, "joints", json_integer(node));
        matrix_to_columns(&bind->inverse_bind, &columns[16 * i]);
    }
    glb_elements matrices = {.items = columns, .count = skeleton->bind_count, .width = 16, .component = GLTF_FLOAT};
    snw_glb_set(writer, skin, "inverseBindMatrices", json_integer(snw_glb_add_accessor(writer, matrices)));
    snw_glb_append(writer, writer->root, "skins", skin);
}

// Returns the one node that every joint is under.
static int32_t add_common_root(glb_writer *writer) {
    const snw_skeleton_desc *skeleton = writer->skeleton;
    int32_t root_count = 0;
    for (int32_t i = 0; i < skeleton->joint_count; i++)
        root_count += skeleton->joints[i].parent == SNW_NONE;
    if (root_count == 1)
        return 0; // parents come before their children
    int32_t root = add_node(writer, json_pack("{s:s}", "name", "scene_root"));
    for (int32_t i = 0; i < skeleton->joint_count; i++)
        if (skeleton->joints[i].parent == SNW_NONE)
            add_child(writer, root, i);
    return root;
}

void snw_glb_write_nodes(glb_writer *writer) {
    const snw_skeleton_desc *skeleton = writer->skeleton;
    json_t *scene = json_pack("{s:s}", "name", "Scene");
    for (int32_t i = 0; i < skeleton->joint_count; i++)
        write_joint(writer, &skeleton->joints[i]);
    for (int32_t i = 0; i < writer->model->mesh_count; i++)
        snw_glb_append(writer, scene, "nodes", json_integer(add_mesh_node(writer, i)));
    // Default binds cover cameras too, and as a skin they would count toward the size of the rig that is read back.
    if (writer->model->mesh_count > 0 || skeleton->bind_count != skeleton->joint_count)
        write_skin(writer);
    snw_glb_append(writer, scene, "nodes", json_integer(add_common_root(writer)));
    int32_t index = snw_glb_append(writer, writer->root, "scenes", scene);
    snw_glb_set(writer, writer->root, "scene", json_integer(index));
}
