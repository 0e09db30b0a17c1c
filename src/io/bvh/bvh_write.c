// Saving a clip as BVH. Every joint has three rotation channels, and position channels if it is a root or it moves.
//
// BVH has no rest rotations or scales: a reader takes the offsets alone for the rest pose. So each joint's axes are
// turned to those that the model has in a pose in which it stands, and its offset is measured there. Every joint stays
// where the clip has it.
#include "core/geometry.h"
#include "io/bvh/bvh_angles.h"
#include "io/scene/output.h"
#include "io/scene/samples.h"
#include "sinew/retarget.h"

#include <string.h>

typedef struct bvh_writer {
    snw_output out;
    const snw_skeleton_desc *skeleton;
    snw_samples samples; // which `realign` changes to the file's axes
    snw_vec3 *offsets;
    snw_vec3 *angles;                    // of each joint, in the last row
    bvh_order *axis_orders;              // of each joint
    bool is_rescaled;                    // some joint's scale leaves its rest
    int32_t *first_child, *next_sibling; // of each joint, or SNW_NONE
    int32_t *order;                      // the joints as the hierarchy lists them, which is the order of the columns
    int32_t written;
} bvh_writer;

// A joint in model space, without its position.
typedef struct joint_basis {
    snw_matrix matrix;
    snw_quat rotation;
} joint_basis;

static joint_basis basis_below(const joint_basis *parent, snw_transform local) {
    local.translation = (snw_vec3){0};
    snw_matrix matrix = snw_matrix_from_transform(local);
    return (joint_basis){.matrix = snw_matrix_mul(&parent->matrix, &matrix),
                         .rotation = snw_quat_normalize(snw_quat_mul(parent->rotation, local.rotation))};
}

static snw_quat turn_from_rest(const joint_basis *now, const joint_basis *rest) {
    return snw_turn_between(rest->rotation, now->rotation);
}

// `rest` and `now` have the model's own space before the first joint, so SNW_NONE is an index of them.
static void realign_key(bvh_writer *writer, int32_t key, const joint_basis *rest, joint_basis *now) {
    const float rounding = 1e-5f;
    for (int32_t j = 0; j < writer->skeleton->joint_count; j++) {
        const snw_joint *joint = &writer->skeleton->joints[j];
        snw_transform *local = snw_sampled_local(&writer->samples, j, key);
        if (snw_vec3_distance(local->scale, joint->rest.scale) > 1e-3f * snw_vec3_length(joint->rest.scale))
            writer->is_rescaled = true;
        now[j] = basis_below(&now[joint->parent], *local);
        snw_quat to_parent = snw_quat_inverse(turn_from_rest(&now[joint->parent], &rest[joint->parent]));
        local->rotation = snw_quat_mul(to_parent, turn_from_rest(&now[j], &rest[j]));
        local->translation =
            snw_quat_rotate(to_parent, snw_matrix_vector(&now[joint->parent].matrix, local->translation));
        if (snw_vec3_distance(local->translation, writer->offsets[j]) > rounding * writer->skeleton->extent)
            writer->samples.moved[j] |= 1 << SNW_TRACK_TRANSLATION;
    }
}

// Fills in the offsets, and each joint's basis in the zero pose. A failure shows in the arena.
static void measure_zero_pose(bvh_writer *writer, const snw_clip *clip, joint_basis *bases, snw_arena *arena) {
    snw_pose *zero = snw_pose_create(snw_clip_data(clip)->skeleton, NULL);
    if (!zero || snw_clip_find_stance(clip, zero, NULL) != SNW_OK)
        arena->failed = true;
    for (int32_t j = 0; !arena->failed && j < writer->skeleton->joint_count; j++) {
        const snw_joint *joint = &writer->skeleton->joints[j];
        snw_transform local = snw_pose_joint(zero, j);
        local.scale = joint->rest.scale;
        bases[j] = basis_below(&bases[joint->parent], local);
        writer->offsets[j] = snw_matrix_vector(&bases[joint->parent].matrix, local.translation);
    }
    snw_pose_destroy(zero);
}

static bool realign(bvh_writer *writer, const snw_clip *clip, snw_arena *arena) {
    int32_t count = writer->skeleton->joint_count;
    joint_basis *rest = SNW_NEW(arena, joint_basis, count + 1);
    joint_basis *now = SNW_NEW(arena, joint_basis, count + 1);
    writer->offsets = SNW_NEW(arena, snw_vec3, count);
    writer->angles = SNW_NEW(arena, snw_vec3, count);
    writer->axis_orders = SNW_NEW(arena, bvh_order, count);
    if (arena->failed)
        return false;
    const joint_basis model = {.matrix = snw_matrix_identity(), .rotation = snw_quat_identity()};
    *rest++ = model;
    *now++ = model;
    measure_zero_pose(writer, clip, rest, arena);
    if (arena->failed)
        return false;
    for (int32_t key = 0; key < writer->samples.count; key++)
        realign_key(writer, key, rest, now);
    for (int32_t j = 0; j < count; j++)
        writer->axis_orders[j] = snw_bvh_choose_order(snw_sampled_local(&writer->samples, j, 0), writer->samples.count);
    return true;
}

static bool has_position(const bvh_writer *writer, int32_t joint) {
    bool is_root = writer->skeleton->joints[joint].parent == SNW_NONE;
    return is_root || snw_has_kind(writer->samples.moved[joint], SNW_TRACK_TRANSLATION);
}

// A name cannot be empty, and a reader would end it at a brace or a line break.
static void write_name(snw_output *out, const char *name) {
    if (!*name)
        snw_output_text(out, "_");
    for (const char *c = name; *c; c++) {
        bool is_reserved = (uint8_t)*c < ' ' || *c == '{' || *c == '}';
        snw_output_bytes(out, is_reserved ? "_" : c, 1);
    }
}

// Whether a reader would make this very joint of an End Site.
static bool is_end_site(const bvh_writer *writer, int32_t index) {
    const snw_joint *joint = &writer->skeleton->joints[index];
    if (joint->parent == SNW_NONE || writer->first_child[index] != SNW_NONE || writer->samples.moved[index])
        return false;
    const char *parent = writer->skeleton->joints[joint->parent].name;
    bool is_only_child = writer->first_child[joint->parent] == index && writer->next_sibling[index] == SNW_NONE;
    size_t length = strlen(parent);
    return is_only_child && strncmp(joint->name, parent, length) == 0 && strcmp(joint->name + length, "_End") == 0;
}

static void open_joint(bvh_writer *writer, int32_t index) {
    static const char *const rotations[] = {[BVH_ZXY] = "Zrotation Xrotation Yrotation",
                                            [BVH_XYZ] = "Xrotation Yrotation Zrotation",
                                            [BVH_YZX] = "Yrotation Zrotation Xrotation"};
    const snw_joint *joint = &writer->skeleton->joints[index];
    snw_output *out = &writer->out;
    if (is_end_site(writer, index)) {
        snw_output_text(out, "End Site\n{\nOFFSET ");
        snw_output_floats(out, &writer->offsets[index], 3, " ");
        snw_output_text(out, "\n");
        return;
    }
    writer->order[writer->written++] = index;
    snw_output_text(out, joint->parent == SNW_NONE ? "ROOT " : "JOINT ");
    write_name(out, joint->name);
    snw_output_text(out, "\n{\nOFFSET ");
    snw_output_floats(out, &writer->offsets[index], 3, " ");
    snw_output_format(out, "\nCHANNELS %s %s\n", has_position(writer, index) ? "6 Xposition Yposition Zposition" : "3",
                      rotations[writer->axis_orders[index]]);
    if (writer->first_child[index] == SNW_NONE)
        snw_output_text(out, "End Site\n{\nOFFSET 0 0 0\n}\n");
}

// Returns the first root. Roots are siblings of one another.
static int32_t link_children(bvh_writer *writer) {
    int32_t first_root = SNW_NONE;
    for (int32_t i = 0; i < writer->skeleton->joint_count; i++)
        writer->first_child[i] = SNW_NONE;
    for (int32_t i = writer->skeleton->joint_count - 1; i >= 0; i--) {
        int32_t parent = writer->skeleton->joints[i].parent;
        int32_t *first = parent == SNW_NONE ? &first_root : &writer->first_child[parent];
        writer->next_sibling[i] = *first;
        *first = i;
    }
    return first_root;
}

// Closes a leaf, and each ancestor of which it is the last descendant. Returns the next joint to open, or SNW_NONE.
static int32_t close_joints(bvh_writer *writer, int32_t leaf) {
    for (int32_t joint = leaf; joint != SNW_NONE; joint = writer->skeleton->joints[joint].parent) {
        snw_output_text(&writer->out, "}\n");
        if (writer->next_sibling[joint] != SNW_NONE)
            return writer->next_sibling[joint];
    }
    return SNW_NONE;
}

// Depth first, and without recursion, since a chain may be thousands of joints long.
static void write_hierarchy(bvh_writer *writer) {
    snw_output_text(&writer->out, "HIERARCHY\n");
    int32_t joint = link_children(writer);
    while (joint != SNW_NONE) {
        open_joint(writer, joint);
        if (writer->first_child[joint] != SNW_NONE)
            joint = writer->first_child[joint];
        else
            joint = close_joints(writer, joint);
    }
}

static void write_row(bvh_writer *writer, int32_t key) {
    snw_output *out = &writer->out;
    for (int32_t i = 0; i < writer->written; i++) {
        int32_t joint = writer->order[i];
        const snw_transform *local = snw_sampled_local(&writer->samples, joint, key);
        if (i > 0)
            snw_output_text(out, " ");
        if (has_position(writer, joint)) {
            snw_output_floats(out, &local->translation, 3, " ");
            snw_output_text(out, " ");
        }
        snw_vec3 *angles = &writer->angles[joint];
        *angles = snw_bvh_angles(local->rotation, writer->axis_orders[joint], key > 0 ? angles : NULL);
        snw_output_floats(out, angles, 3, " ");
    }
    snw_output_text(out, "\n");
}

static void write_motion(bvh_writer *writer, float duration) {
    snw_output *out = &writer->out;
    // A still pose is written twice if it lasts a while, since only the time between frames can say how long.
    bool is_held = writer->samples.count == 1 && duration > 0;
    int32_t rows = is_held ? 2 : writer->samples.count;
    float frame_time = duration > 0 ? duration / (float)(rows - 1) : 1 / 30.0f;
    snw_output_format(out, "MOTION\nFrames: %d\nFrame Time: ", rows);
    snw_output_floats(out, &frame_time, 1, "");
    snw_output_text(out, "\n");
    for (int32_t row = 0; row < rows; row++)
        write_row(writer, is_held ? 0 : row);
}

snw_status snw_clip_save_bvh(const snw_clip *clip, const char *path, const snw_export_desc *desc, snw_error *error) {
    snw_export_desc own;
    if (!SNW_READ_DESC(snw_export_desc, &own, desc, error))
        return SNW_ERROR_ARGUMENT;
    snw_arena arena = snw_arena_make(own.allocator);
    bvh_writer writer = {.out.arena = &arena, .skeleton = snw_skeleton_data(snw_clip_data(clip)->skeleton)};
    writer.first_child = SNW_NEW(&arena, int32_t, writer.skeleton->joint_count);
    writer.next_sibling = SNW_NEW(&arena, int32_t, writer.skeleton->joint_count);
    writer.order = SNW_NEW(&arena, int32_t, writer.skeleton->joint_count);
    if (snw_sample_clip(&arena, clip, SNW_AT_FRAMES, &writer.samples) && realign(&writer, clip, &arena)) {
        if (writer.is_rescaled)
            snw_report_format(own.report, SNW_WARNING, "%s: BVH holds no scale, so the clip's changes of it are lost",
                              path);
        if (snw_samples_move_channels(&writer.samples, writer.skeleton))
            snw_report_format(own.report, SNW_WARNING, "%s: BVH holds no morph weights", path);
        const snw_clip_info *info = snw_clip_data(clip);
        if (info->event_count || info->marker_count || info->loop_start > 0)
            snw_report_format(own.report, SNW_WARNING, "%s: BVH holds no events, markers or intro", path);
        if (info->curve_count > 0)
            snw_report_format(own.report, SNW_WARNING, "%s: BVH holds no curves", path);
        write_hierarchy(&writer);
        write_motion(&writer, info->duration);
    }
    return snw_output_finish(&writer.out, path, error);
}
