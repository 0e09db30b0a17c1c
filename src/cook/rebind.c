// A vertex is first placed beside the new rig in its rest pose. Then that rig's skinning at rest is undone, so that
// skinning puts it back there. If the two rigs are the same, so is the vertex.
#include "cook/rebind.h"

#include "asset/skeleton.h"
#include "core/error.h"
#include "core/geometry.h"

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

// Weighted by length, so that short bones, whose directions mean little, count for little.
static bone_agreement compare_bones(const snw_rebinder *r) {
    bone_agreement sum = {0};
    float total = 0;
    for (int32_t j = 0; j < r->from->data.joint_count; j++) {
        const snw_joint *joint = &r->from->data.joints[j];
        int32_t twin = snw_skeleton_find_joint(r->to, joint->name);
        if (twin == SNW_NONE || joint->parent == SNW_NONE || !r->has_bind[j] || !r->has_bind[joint->parent])
            continue;
        const snw_joint *other = &r->to->data.joints[twin];
        if (other->parent == SNW_NONE ||
            other->parent != snw_skeleton_find_joint(r->to, r->from->data.joints[joint->parent].name))
            continue;
        float length = snw_vec3_distance(snw_rest_position(r->from, j), snw_rest_position(r->from, joint->parent));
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
    rebinder->map = SNW_NEW(arena, rebound_bind, from->data.bind_count);
    if (arena->failed)
        return snw_fail_memory(error);
    for (int32_t j = 0; j < to->data.joint_count; j++)
        rebinder->first_bind[j] = SNW_NONE;
    for (int32_t b = to->data.bind_count - 1; b >= 0; b--)
        rebinder->first_bind[to->data.binds[b].joint] = b;
    for (int32_t b = 0; b < from->data.bind_count; b++)
        rebinder->has_bind[from->data.binds[b].joint] = true;
    // Bones that agree in their axes may still differ in their roll, so the posture is believed first.
    bone_agreement agreement = compare_bones(rebinder);
    rebinder->goes_by_axes = agreement.in_posture < all_but_equal && agreement.in_axes > agreement.in_posture;
    if (SNW_MAX(agreement.in_axes, agreement.in_posture) >= close_enough)
        return true;
    return snw_fail(error, SNW_ERROR_DATA,
                    "its rig has both other joint axes and another rest pose; export the two in the same pose");
}

static int32_t find_bound_twin(const snw_rebinder *r, int32_t joint) {
    int32_t twin = snw_skeleton_find_joint(r->to, r->from->data.joints[joint].name);
    return twin != SNW_NONE && r->first_bind[twin] != SNW_NONE ? twin : SNW_NONE;
}

// The joint that the rig must have. A rigid mesh follows a node of its own, which another file has no reason to have.
// It hangs from the bone above, past any nodes that only group things.
static int32_t find_carrier(const snw_rebinder *r, const snw_mesh *mesh, int32_t joint) {
    const snw_joint *joints = r->from->data.joints;
    bool is_rigid = mesh->used_bind_count == 1 && strcmp(joints[joint].name, mesh->data.node) == 0;
    if (!is_rigid || joints[joint].parent == SNW_NONE)
        return joint;
    int32_t carrier = joints[joint].parent;
    while (!r->has_bind[carrier] && find_bound_twin(r, carrier) == SNW_NONE && joints[carrier].parent != SNW_NONE)
        carrier = joints[carrier].parent;
    return carrier;
}

// From the old rig's model space to the new one's, near a pair of joints.
static snw_matrix carry_across(const snw_rebinder *r, int32_t joint, int32_t twin) {
    snw_transform from = snw_matrix_to_transform(&snw_skeleton_rest_matrices(r->from)[joint]);
    snw_transform to = snw_matrix_to_transform(&snw_skeleton_rest_matrices(r->to)[twin]);
    // A file's units may be in its joints' scales, so those do not count.
    snw_quat turn = r->goes_by_axes ? snw_quat_mul(to.rotation, snw_quat_inverse(from.rotation)) : snw_quat_identity();
    snw_vec3 shift = snw_vec3_sub(to.translation, snw_quat_rotate(turn, from.translation));
    return snw_matrix_from_transform((snw_transform){.translation = shift, .rotation = turn, .scale = {1, 1, 1}});
}

static snw_matrix rest_skinning(const snw_skeleton *skeleton, int32_t bind) {
    const snw_bind *item = &skeleton->data.binds[bind];
    return snw_matrix_mul(&snw_skeleton_rest_matrices(skeleton)[item->joint], &item->inverse_bind);
}

static bool map_binds(snw_rebinder *r, const snw_mesh *mesh) {
    enum { MOST_NAMED = 8 };
    char missing[512] = "";
    int32_t missing_count = 0;
    for (int32_t i = 0; i < mesh->used_bind_count; i++) {
        int32_t bind = mesh->used_binds[i];
        int32_t joint = find_carrier(r, mesh, r->from->data.binds[bind].joint);
        int32_t twin = find_bound_twin(r, joint);
        if (twin == SNW_NONE) {
            const char *name = r->from->data.joints[joint].name;
            bool is_unbound = snw_skeleton_find_joint(r->to, name) != SNW_NONE;
            size_t length = strlen(missing);
            if (missing_count++ < MOST_NAMED)
                snw_format(missing + length, sizeof missing - length, "%s\"%.40s\"%s", length ? ", " : "", name,
                           is_unbound ? " in its skin" : "");
            continue;
        }
        snw_matrix across = carry_across(r, joint, twin);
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
