#include "io/scene/output.h"

typedef struct bvh_writer {
    snw_output out;
    const snw_skeleton_desc *skeleton;
    snw_samples samples;
    int32_t *first_child, *next_sibling, *order;
    int32_t written;
} bvh_writer;

static bool has_position(const bvh_writer *writer, int32_t joint) {
    return writer->skeleton->joints[joint].parent == SNW_NONE ||
           writer->samples.moved[joint] >> SNW_TRACK_TRANSLATION & 1;
}

static void open_joint(bvh_writer *writer, int32_t index) {
    const snw_joint *joint = &writer->skeleton->joints[index];
    snw_output *out = &writer->out;
    writer->order[writer->written++] = index;
    snw_output_text(out, joint->parent == SNW_NONE ? "ROOT " : "JOINT ");
    for (const char *c = *joint->name ? joint->name : "_"; *c; c++)
        snw_output_bytes(out, (uint8_t)*c < ' ' || *c == '{' || *c == '}' ? "_" : c, 1);
    snw_output_text(out, "\n{\nOFFSET ");
    snw_output_floats(out, &joint->rest.translation, 3, " ");
    snw_output_format(out, "\nCHANNELS %s Zrotation Xrotation Yrotation\n",
                      has_position(writer, index) ? "6 Xposition Yposition Zposition" : "3");
    if (writer->first_child[index] == SNW_NONE)
        snw_output_text(out, "End Site\n{\nOFFSET 0 0 0\n}\n");
}

static void write_hierarchy(bvh_writer *writer) {
    const snw_joint *joints = writer->skeleton->joints;
    int32_t at = SNW_NONE;
    for (int32_t i = 0; i < writer->skeleton->joint_count; i++)
        writer->first_child[i] = SNW_NONE;
    for (int32_t i = writer->skeleton->joint_count; i-- > 0;) {
        int32_t *first = joints[i].parent == SNW_NONE ? &at : &writer->first_child[joints[i].parent];
        writer->next_sibling[i] = *first;
        *first = i;
    }
    snw_output_text(&writer->out, "HIERARCHY\n");
    while (at != SNW_NONE) {
        open_joint(writer, at);
        int32_t next = writer->first_child[at];
        for (; next == SNW_NONE && at != SNW_NONE; at = joints[at].parent) {
            snw_output_text(&writer->out, "}\n");
            next = writer->next_sibling[at];
        }
        at = next;
    }
}

// Z, X and Y in degrees. Y comes from what Z leaves, so that the three agree even at gimbal lock.
static snw_vec3 euler_angles(snw_quat rotation) {
    snw_matrix r = snw_matrix_from_transform((snw_transform){{0, 0, 0}, rotation, {1, 1, 1}});
    float z = snw_atan2(-r.m[0][1], r.m[1][1]), sine = snw_sin(z), cosine = snw_cos(z);
    float x = snw_atan2(r.m[2][1], cosine * r.m[1][1] - sine * r.m[0][1]);
    float y = snw_atan2(cosine * r.m[0][2] + sine * r.m[1][2], cosine * r.m[0][0] + sine * r.m[1][0]);
    return snw_vec3_scale((snw_vec3){z, x, y}, 180 / SNW_PI);
}

static void write_motion(bvh_writer *writer, float duration) {
    snw_output *out = &writer->out;
    int32_t count = writer->samples.count, rows = count == 1 && duration > 0 ? 2 : count;
    snw_output_format(out, "MOTION\nFrames: %d\nFrame Time: ", rows);
    snw_output_floats(out, &(float){rows > 1 && duration > 0 ? duration / (float)(rows - 1) : 1 / 30.0f}, 1, "");
    for (int32_t row = 0; row < rows; row++) {
        for (int32_t i = 0; i < writer->written; i++) {
            snw_transform local = writer->samples.locals[(int64_t)writer->order[i] * count + row % count];
            snw_vec3 values[] = {local.translation, euler_angles(local.rotation)};
            bool placed = has_position(writer, writer->order[i]);
            snw_output_text(out, i ? " " : "\n");
            snw_output_floats(out, values + !placed, placed ? 6 : 3, " ");
        }
    }
    snw_output_text(out, "\n");
}

static bool is_scaled(const bvh_writer *writer) {
    for (int64_t i = 0; i < (int64_t)writer->skeleton->joint_count * writer->samples.count; i++)
        if (snw_vec3_distance(writer->samples.locals[i].scale, (snw_vec3){1, 1, 1}) > 1e-3f)
            return true;
    return false;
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
    if (snw_sample_clip(&arena, clip, true, &writer.samples)) {
        if (is_scaled(&writer))
            snw_report_format(own.report, SNW_WARNING, "%s: BVH holds no scale, so scaled joints will differ", path);
        if (snw_samples_move_channels(&writer.samples, writer.skeleton))
            snw_report_format(own.report, SNW_WARNING, "%s: BVH holds no morph weights", path);
        const snw_clip_info *info = snw_clip_data(clip);
        if (info->event_count || info->marker_count || info->loop_start > 0)
            snw_report_format(own.report, SNW_WARNING, "%s: BVH holds no events, markers or intro", path);
        write_hierarchy(&writer);
        write_motion(&writer, snw_clip_data(clip)->duration);
    }
    return snw_output_finish(&writer.out, path, error);
}
