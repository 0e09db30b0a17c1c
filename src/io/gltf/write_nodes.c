// The nodes, the skin and the scene. Nodes come in this order:
//
//     the joints | one for each mesh that has no node among them | a helper for each bind that shares its joint with an
//     earlier one | a common root
//
// A glTF skin may list a node only once, hence the helpers. Its joints must share a root, hence the last node, which is
// left out if they already do.
#include "asset/mesh.h"
#include "core/geometry.h"
#include "io/gltf/writer.h"

#include <string.h>

static int32_t add_node(glb_writer *writer, json_t *node) {
    return snw_glb_append(writer, writer->root, "nodes", node);
}

static void add_child(glb_writer *writer, int32_t parent, int32_t child) {
    snw_glb_append(writer, snw_glb_node(writer, parent), "children", json_integer(child));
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

// Joints of one name, each leading to the next that comes before it.
typedef struct namesakes {
    snw_name_table last;
    int32_t *earlier;
} namesakes;

static namesakes link_namesakes(glb_writer *writer) {
    const snw_skeleton_desc *skeleton = writer->skeleton;
    namesakes links = {.earlier = SNW_NEW(&writer->arena, int32_t, skeleton->joint_count)};
    int32_t *first = SNW_NEW(&writer->arena, int32_t, skeleton->joint_count); // so far, by the last of the name
    for (int32_t i = skeleton->joint_count - 1; i >= 0 && !writer->arena.failed; i--) {
        if (!snw_name_table_add(&links.last, &writer->arena, skeleton->joints[i].name, i))
            break;
        int32_t last = snw_name_table_find(&links.last, skeleton->joints[i].name);
        links.earlier[i] = SNW_NONE;
        if (last != i)
            links.earlier[first[last]] = i;
        first[last] = i;
    }
    return links;
}

static bool is_free_for(const glb_writer *writer, int32_t joint, const snw_mesh_desc *mesh) {
    return strcmp(writer->skeleton->joints[joint].name, mesh->node) == 0 &&
           !json_object_get(snw_glb_node(writer, joint), "mesh");
}

// The joint that has its node's name. Of several, the one that it follows comes first, and then the last, as files list
// a mesh's node after the bone that it was named for. SNW_NONE if there is none.
static int32_t find_mesh_joint(const glb_writer *writer, const namesakes *links, const snw_mesh_desc *mesh) {
    int32_t followed = writer->skeleton->binds[mesh->binds[0]].joint;
    if (!*mesh->node)
        return SNW_NONE;
    if (is_free_for(writer, followed, mesh))
        return followed;
    int32_t joint = snw_name_table_find(&links->last, mesh->node);
    while (joint != SNW_NONE && !is_free_for(writer, joint, mesh))
        joint = links->earlier[joint];
    return joint;
}

static int32_t add_mesh_node(glb_writer *writer, const snw_mesh_desc *mesh, int32_t index, json_t *scene) {
    char fallback[32];
    snw_format(fallback, sizeof fallback, "mesh_%d", index);
    int32_t node =
        add_node(writer, json_pack("{s:o}", "name", snw_glb_name(writer, *mesh->node ? mesh->node : fallback)));
    snw_glb_append(writer, scene, "nodes", json_integer(node));
    return node;
}

static void set_visible(glb_writer *writer, int32_t node, bool is_visible) {
    json_t *extensions = snw_glb_member(writer, snw_glb_node(writer, node), "extensions");
    snw_glb_set(writer, extensions, "KHR_node_visibility", json_pack("{s:b}", "visible", is_visible));
    snw_glb_declare(writer, "extensionsUsed", "KHR_node_visibility");
}

// A channel that is named for a joint goes back to that joint, which is the mesh's node or is above it.
static void write_visibility(glb_writer *writer, const namesakes *links, const snw_mesh_desc *mesh, int32_t node) {
    if (mesh->is_hidden)
        set_visible(writer, node, false);
    if (mesh->is_hidden || mesh->visibility == 0)
        return;
    const int32_t channel = mesh->visibility - 1;
    const char *name = writer->skeleton->channels[channel].name;
    const char *ending = strrchr(name, '.');
    const char *owner = ending ? snw_arena_text(&writer->arena, name, (size_t)(ending - name)) : NULL;
    int32_t joint = owner ? snw_name_table_find(&links->last, owner) : SNW_NONE;
    if (joint != SNW_NONE && node < writer->skeleton->joint_count)
        node = joint;
    if (json_object_get(snw_glb_node(writer, node), "extensions")) // another mesh has brought it
        return;
    set_visible(writer, node, writer->skeleton->channels[channel].rest >= 0.5f);
    glb_floats *added = SNW_PUSH(&writer->arena, glb_floats, writer->floats, writer->float_count);
    if (added)
        *added = (glb_floats){.node = node,
                              .channels = SNW_COPY(&writer->arena, int32_t, &channel, 1),
                              .count = 1,
                              .is_visibility = true};
}

static bool are_one_mesh(const snw_mesh_desc *a, const snw_mesh_desc *b) {
    bool has_same_names = *a->node && strcmp(a->node, b->node) == 0 && strcmp(a->name, b->name) == 0;
    return has_same_names && a->is_hidden == b->is_hidden && a->visibility == b->visibility;
}

// Returns whether any needs the skin.
static bool write_meshes(glb_writer *writer, json_t *scene) {
    const snw_model_desc *model = writer->model;
    namesakes links = link_namesakes(writer);
    bool needs_skin = false;
    for (int32_t first = 0, count; first < model->mesh_count && !writer->arena.failed; first += count) {
        const snw_mesh_desc *mesh = &model->meshes[first]->data;
        count = 1;
        while (first + count < model->mesh_count && are_one_mesh(mesh, &model->meshes[first + count]->data))
            count++;
        int32_t node = find_mesh_joint(writer, &links, mesh);
        if (node == SNW_NONE)
            node = add_mesh_node(writer, mesh, first, scene);
        needs_skin |= snw_glb_write_mesh(writer, model->meshes + first, count, node);
        write_visibility(writer, &links, mesh, node);
    }
    return needs_skin;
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

// Marks each joint that is in the skin, or is above one that is. Returns how many roots it has marked.
static int32_t mark_skinned(const snw_skeleton_desc *skeleton, bool *is_marked) {
    for (int32_t i = 0; i < skeleton->bind_count; i++)
        is_marked[skeleton->binds[i].joint] = true;
    int32_t root_count = 0;
    for (int32_t i = skeleton->joint_count - 1; i >= 0; i--) {
        int32_t parent = skeleton->joints[i].parent;
        if (parent != SNW_NONE)
            is_marked[parent] |= is_marked[i];
        else
            root_count += is_marked[i];
    }
    return root_count;
}

static void list_roots(glb_writer *writer, json_t *scene, bool has_skin) {
    const snw_skeleton_desc *skeleton = writer->skeleton;
    bool *is_skinned = SNW_NEW(&writer->arena, bool, skeleton->joint_count);
    if (!is_skinned)
        return;
    int32_t common_root = SNW_NONE;
    if (has_skin && mark_skinned(skeleton, is_skinned) > 1) {
        common_root = add_node(writer, json_pack("{s:s}", "name", "scene_root"));
        snw_glb_append(writer, scene, "nodes", json_integer(common_root));
    }
    for (int32_t i = 0; i < skeleton->joint_count; i++) {
        if (skeleton->joints[i].parent != SNW_NONE)
            continue;
        if (common_root != SNW_NONE && is_skinned[i])
            add_child(writer, common_root, i);
        else
            snw_glb_append(writer, scene, "nodes", json_integer(i));
    }
}

void snw_glb_write_model(glb_writer *writer) {
    const snw_skeleton_desc *skeleton = writer->skeleton;
    snw_glb_write_images(writer);
    writer->mirrors = SNW_NEW(&writer->arena, bool, skeleton->joint_count);
    if (writer->arena.failed)
        return;
    for (int32_t i = 0; i < skeleton->joint_count; i++) {
        const snw_joint *joint = &skeleton->joints[i];
        write_joint(writer, joint);
        writer->node_of_joint[i] = i;
        bool is_under_mirror = joint->parent != SNW_NONE && writer->mirrors[joint->parent];
        writer->mirrors[i] = is_under_mirror != snw_scale_mirrors(joint->rest.scale);
    }
    json_t *scene = json_pack("{s:s}", "name", "Scene");
    bool has_skin = write_meshes(writer, scene);
    // A rig without meshes keeps its bind pose. Default binds cover cameras too, and as a skin they would count toward
    // the size of the rig that is read back.
    has_skin |= writer->model->mesh_count == 0 && skeleton->bind_count != skeleton->joint_count;
    if (has_skin)
        write_skin(writer);
    list_roots(writer, scene, has_skin);
    int32_t index = snw_glb_append(writer, writer->root, "scenes", scene);
    snw_glb_set(writer, writer->root, "scene", json_integer(index));
}
