// A vertex is first placed beside the new rig in its rest pose. Then that rig's skinning at rest is undone, so that
// skinning puts it back there. If the two rigs are the same, so is the vertex.
#include "cook/rebind.h"

#include "asset/skeleton.h"
#include "core/error.h"
#include "core/geometry.h"
#include "core/names.h"

#include <string.h>

typedef struct rebound_bind {
    uint16_t bind;
    snw_matrix placing;  // from the mesh's own space to the new rig's model space
    snw_matrix skinning; // of the new bind, at rest
} rebound_bind;

// The mean cosines between like-named bones: in their parents' spaces, and in the model's.
typedef struct bone_agreement {
    float in_axes, in_posture;
} bone_agreement;

static snw_vec3 rest_bone(const snw_skeleton *skeleton, int32_t joint) {
    return snw_direction(snw_rest_position(skeleton, skeleton->data.joints[joint].parent),
                         snw_rest_position(skeleton, joint));
}

// A name that tells a joint from its namesakes under other parents. NULL if the arena fails.
static const char *name_under(snw_arena *arena, int32_t parent, const char *name) {
    size_t size = strlen(name) + sizeof "-2147483648 ";
    char *text = SNW_NEW(arena, char, size);
    if (text)
        snw_format(text, size, "%d %s", parent, snw_without_namespace(name));
    return text;
}

// Of several joints of one name, such as the tips of fingers, the twin is the one under the parent's twin.
static void match_joints_by_name(snw_rebinder *r) {
    const snw_joint *joints = r->from->data.joints, *others = r->to->data.joints;
    snw_name_table by_parent = {0};
    for (int32_t j = 0; j < r->to->data.joint_count; j++) {
        const char *key = name_under(r->arena, others[j].parent, others[j].name);
        if (!key || !snw_name_table_add(&by_parent, r->arena, key, j))
            return;
    }
    for (int32_t j = 0; j < r->from->data.joint_count; j++) {
        int32_t parent = joints[j].parent == SNW_NONE ? SNW_NONE : r->twins[joints[j].parent];
        r->twins[j] = snw_skeleton_find_joint(r->to, joints[j].name);
        if (parent == SNW_NONE || r->twins[j] == SNW_NONE || others[r->twins[j]].parent == parent)
            continue;
        const char *key = name_under(r->arena, parent, joints[j].name);
        int32_t in_place = key ? snw_name_table_find(&by_parent, key) : SNW_NONE;
        if (in_place != SNW_NONE)
            r->twins[j] = in_place;
    }
}

static void find_mesh_namesakes(snw_rebinder *r) {
    for (int32_t j = 0; j < r->from->data.joint_count; j++) {
        int32_t named = snw_skeleton_find_joint(r->from, r->from->data.joints[j].name);
        if (named != j && named != SNW_NONE && !r->has_bind[j])
            r->has_mesh_namesake[named] = true;
    }
}

// Weighted by length, so that short bones, whose directions mean little, count for little.
static bone_agreement compare_bones(const snw_rebinder *r) {
    bone_agreement sum = {0};
    float total = 0;
    for (int32_t j = 0; j < r->from->data.joint_count; j++) {
        const snw_joint *joint = &r->from->data.joints[j];
        int32_t twin = r->twins[j];
        if (twin == SNW_NONE || joint->parent == SNW_NONE || !r->has_bind[j] || !r->has_bind[joint->parent])
            continue;
        const snw_joint *other = &r->to->data.joints[twin];
        if (other->parent == SNW_NONE || other->parent != r->twins[joint->parent])
            continue;
        float length = snw_rest_distance(r->from, j, joint->parent);
        sum.in_axes += length * snw_vec3_dot(snw_vec3_normalize(joint->rest.translation),
                                             snw_vec3_normalize(other->rest.translation));
        sum.in_posture += length * snw_vec3_dot(rest_bone(r->from, j), rest_bone(r->to, twin));
        total += length;
    }
    if (total == 0) // a hat may come with only a head
        return (bone_agreement){.in_axes = 0, .in_posture = 1};
    return (bone_agreement){.in_axes = sum.in_axes / total, .in_posture = sum.in_posture / total};
}

bool snw_rebinder_start(snw_rebinder *rebinder, const snw_skeleton *from, const snw_skeleton *to, snw_arena *arena,
                        snw_error *error) {
    const float all_but_equal = 0.9999f, close_enough = 0.97f;
    *rebinder = (snw_rebinder){.arena = arena, .from = from, .to = to, .error = error};
    rebinder->first_bind = SNW_NEW(arena, int32_t, to->data.joint_count);
    rebinder->has_bind = SNW_NEW(arena, bool, from->data.joint_count);
    rebinder->twins = SNW_NEW(arena, int32_t, from->data.joint_count);
    rebinder->has_mesh_namesake = SNW_NEW(arena, bool, from->data.joint_count);
    rebinder->map = SNW_NEW(arena, rebound_bind, from->data.bind_count);
    if (arena->failed)
        return snw_fail_memory(error);
    for (int32_t j = 0; j < to->data.joint_count; j++)
        rebinder->first_bind[j] = SNW_NONE;
    for (int32_t b = to->data.bind_count - 1; b >= 0; b--)
        rebinder->first_bind[to->data.binds[b].joint] = b;
    for (int32_t b = 0; b < from->data.bind_count; b++)
        rebinder->has_bind[from->data.binds[b].joint] = true;
    find_mesh_namesakes(rebinder);
    match_joints_by_name(rebinder);
    if (arena->failed)
        return snw_fail_memory(error);
    // Bones that agree in their axes may still differ in their roll, so the posture is believed first.
    bone_agreement agreement = compare_bones(rebinder);
    rebinder->goes_by_axes = agreement.in_posture < all_but_equal && agreement.in_axes > agreement.in_posture;
    if (SNW_MAX(agreement.in_axes, agreement.in_posture) >= close_enough)
        return true;
    return snw_fail(error, SNW_ERROR_DATA,
                    "its rig has both other joint axes and another rest pose; export the two in the same pose");
}

static int32_t find_bound_twin(const snw_rebinder *r, int32_t joint) {
    int32_t twin = r->twins[joint];
    return twin != SNW_NONE && r->first_bind[twin] != SNW_NONE ? twin : SNW_NONE;
}

static snw_matrix rest_skinning(const snw_skeleton *skeleton, int32_t bind) {
    const snw_bind *item = &skeleton->data.binds[bind];
    return snw_matrix_mul(&snw_skeleton_rest_matrices(skeleton)[item->joint], &item->inverse_bind);
}

// A skinned mesh's node is in no skin, and may be named for the one bone that the mesh follows.
static bool follows_own_node(const snw_rebinder *r, const snw_mesh *mesh, int32_t joint) {
    bool has_name_of_node = strcmp(r->from->data.joints[joint].name, mesh->data.node) == 0;
    return mesh->used_bind_count == 1 && has_name_of_node && !r->has_mesh_namesake[joint];
}

// Whether the rig has the same node under the same parent, and does not hide it at rest.
static bool has_twin_in_place(const snw_rebinder *r, int32_t joint) {
    int32_t twin = find_bound_twin(r, joint);
    int32_t parent = r->twins[r->from->data.joints[joint].parent];
    if (twin == SNW_NONE || parent == SNW_NONE || r->to->data.joints[twin].parent != parent)
        return false;
    snw_matrix skinning = rest_skinning(r->to, r->first_bind[twin]), inverse;
    return snw_matrix_invert(&skinning, &inverse);
}

// Two joints of `from`. A vertex follows the twin of the first, and keeps its place beside that of the second.
typedef struct part_anchor {
    int32_t followed, beside;
} part_anchor;

// A rigid mesh follows a node of its own. Another file has that node if it is a limb of a rigid figure. Otherwise the
// mesh hangs from the bone above, past any nodes that only group things.
static part_anchor find_anchor(const snw_rebinder *r, const snw_mesh *mesh, int32_t joint) {
    const snw_joint *joints = r->from->data.joints;
    int32_t above = joints[joint].parent;
    if (above == SNW_NONE || !follows_own_node(r, mesh, joint))
        return (part_anchor){.followed = joint, .beside = joint};
    if (has_twin_in_place(r, joint))
        return (part_anchor){.followed = joint, .beside = above};
    while (!r->has_bind[above] && find_bound_twin(r, above) == SNW_NONE && joints[above].parent != SNW_NONE)
        above = joints[above].parent;
    return (part_anchor){.followed = above, .beside = above};
}

// From the old rig's model space to the new one's, near a pair of joints.
static snw_matrix carry_across(const snw_rebinder *r, int32_t joint, int32_t twin) {
    snw_transform from = snw_matrix_to_transform(&snw_skeleton_rest_matrices(r->from)[joint]);
    snw_transform to = snw_matrix_to_transform(&snw_skeleton_rest_matrices(r->to)[twin]);
    // A file's units may be in its joints' scales, so those do not count.
    snw_quat turn = r->goes_by_axes ? snw_turn_between(from.rotation, to.rotation) : snw_quat_identity();
    snw_vec3 shift = snw_vec3_sub(to.translation, snw_quat_rotate(turn, from.translation));
    return snw_matrix_from_transform((snw_transform){.translation = shift, .rotation = turn, .scale = {1, 1, 1}});
}

static bool map_binds(snw_rebinder *r, const snw_mesh *mesh) {
    enum { MOST_NAMED = 8 };
    char missing[512] = "";
    int32_t missing_count = 0;
    for (int32_t i = 0; i < mesh->used_bind_count; i++) {
        int32_t bind = mesh->used_binds[i];
        part_anchor anchor = find_anchor(r, mesh, r->from->data.binds[bind].joint);
        int32_t twin = find_bound_twin(r, anchor.followed);
        if (twin == SNW_NONE) {
            const char *name = r->from->data.joints[anchor.followed].name;
            bool is_unbound = r->twins[anchor.followed] != SNW_NONE;
            size_t length = strlen(missing);
            if (missing_count++ < MOST_NAMED)
                snw_format(missing + length, sizeof missing - length, "%s\"%.40s\"%s", length ? ", " : "", name,
                           is_unbound ? " in its skin" : "");
            continue;
        }
        snw_matrix across = carry_across(r, anchor.beside, r->twins[anchor.beside]);
        snw_matrix own = rest_skinning(r->from, bind);
        r->map[bind] = (rebound_bind){.bind = (uint16_t)r->first_bind[twin],
                                      .placing = snw_matrix_mul(&across, &own),
                                      .skinning = rest_skinning(r->to, r->first_bind[twin])};
    }
    if (missing_count == 0)
        return true;
    return snw_fail(r->error, SNW_ERROR_DATA, "the rig has no joint %s%s", missing,
                    missing_count > MOST_NAMED ? " and more" : "");
}

static void add_weighted(snw_matrix *sum, const snw_matrix *matrix, float weight) {
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++)
            sum->m[row][column] += matrix->m[row][column] * weight;
}

// What takes a vertex from its own space to the new binds'. False if the rig's rest pose flattens it.
static bool find_vertex_change(const snw_rebinder *r, const snw_mesh_desc *mesh, size_t vertex, snw_matrix *out) {
    size_t width = (size_t)mesh->influence_count;
    snw_matrix placing = {0}, skinning = {0}, unskinning;
    for (size_t i = vertex * width; i < (vertex + 1) * width; i++) {
        add_weighted(&placing, &r->map[mesh->binds[i]].placing, mesh->weights[i]);
        add_weighted(&skinning, &r->map[mesh->binds[i]].skinning, mesh->weights[i]);
    }
    if (!snw_matrix_invert(&skinning, &unskinning))
        return false;
    *out = snw_matrix_mul(&unskinning, &placing);
    return true;
}

static bool change_mirrors(const snw_matrix *change) {
    snw_vec3 third = snw_vec3_cross(snw_matrix_column(change, 0), snw_matrix_column(change, 1));
    return snw_vec3_dot(third, snw_matrix_column(change, 2)) < 0;
}

// Square to the changed surface, and as long as it was.
static snw_vec3 change_normal(const snw_matrix *change, snw_vec3 normal) {
    snw_vec3 x = snw_matrix_column(change, 0), y = snw_matrix_column(change, 1), z = snw_matrix_column(change, 2);
    snw_vec3 turned = snw_vec3_scale(snw_vec3_cross(y, z), normal.x);
    turned = snw_add_scaled(turned, snw_vec3_cross(z, x), normal.y);
    turned = snw_add_scaled(turned, snw_vec3_cross(x, y), normal.z);
    return snw_vec3_scale(snw_vec3_normalize(turned),
                          change_mirrors(change) ? -snw_vec3_length(normal) : snw_vec3_length(normal));
}

static void change_tangent(const snw_matrix *change, float tangent[4]) {
    snw_vec3 direction =
        snw_vec3_normalize(snw_matrix_vector(change, snw_vec3_make(tangent[0], tangent[1], tangent[2])));
    memcpy(tangent, &direction, sizeof direction);
    if (change_mirrors(change))
        tangent[3] = -tangent[3];
}

static void change_morph(snw_arena *arena, const snw_matrix *changes, snw_morph *morph) {
    snw_vec3 *positions = SNW_NEW(arena, snw_vec3, morph->count);
    snw_vec3 *normals = morph->normals ? SNW_NEW(arena, snw_vec3, morph->count) : NULL;
    for (uint32_t i = 0; positions && i < (uint32_t)morph->count; i++) {
        const snw_matrix *change = &changes[snw_morph_vertex(morph, i)];
        positions[i] = snw_matrix_vector(change, morph->positions[i]);
        if (normals)
            normals[i] = change_normal(change, morph->normals[i]);
    }
    morph->positions = positions;
    morph->normals = normals;
}

bool snw_rebind_vertices(snw_rebinder *rebinder, const snw_mesh *mesh, snw_mesh_desc *out) {
    const snw_mesh_desc *data = &mesh->data;
    snw_arena *arena = rebinder->arena;
    size_t count = (size_t)data->vertex_count, width = (size_t)data->influence_count;
    snw_matrix *changes = SNW_NEW(arena, snw_matrix, count);
    snw_vec3 *positions = SNW_NEW(arena, snw_vec3, count);
    snw_vec3 *normals = SNW_NEW(arena, snw_vec3, count);
    float *tangents = data->tangents ? snw_arena_copy(arena, data->tangents, count, sizeof(float[4])) : NULL;
    uint16_t *binds = snw_arena_allocate(arena, count, width * sizeof *binds);
    snw_morph *morphs = SNW_COPY(arena, snw_morph, data->morphs, data->morph_count);
    if (!changes || !positions || !normals || !binds || !morphs || arena->failed)
        return snw_fail_memory(rebinder->error);
    if (!map_binds(rebinder, mesh))
        return false;
    for (size_t v = 0; v < count; v++) {
        if (!find_vertex_change(rebinder, data, v, &changes[v]))
            return snw_fail(rebinder->error, SNW_ERROR_DATA,
                            "vertex %d has no weight, or follows a joint that the rig's rest pose scales to 0", (int)v);
        positions[v] = snw_matrix_point(&changes[v], data->positions[v]);
        normals[v] = change_normal(&changes[v], data->normals[v]);
        if (tangents)
            change_tangent(&changes[v], tangents + 4 * v);
        for (size_t i = v * width; i < (v + 1) * width; i++)
            binds[i] = data->weights[i] != 0 ? rebinder->map[data->binds[i]].bind : 0;
    }
    for (int32_t m = 0; m < data->morph_count; m++)
        change_morph(arena, changes, &morphs[m]);
    out->positions = positions;
    out->normals = normals;
    out->tangents = tangents;
    out->binds = binds;
    out->morphs = morphs;
    return !arena->failed || snw_fail_memory(rebinder->error);
}
