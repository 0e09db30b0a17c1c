// The witnesses of how a rig is used: which vertices each joint moves, and how a clip moves each joint.
#include "retarget/survey.h"

#include "pose/pose.h"

// A large mesh is sampled, since only rough shares matter.
enum { MOST_TRIANGLES_WEIGHED = 4096, MOTION_SAMPLES = 24 };

static snw_vec3 bound_place(const snw_survey *s, const snw_mesh_desc *mesh, uint32_t vertex, int32_t influence) {
    const snw_bind *bind =
        &s->skeleton->data.binds[mesh->binds[(size_t)vertex * (size_t)mesh->influence_count + (size_t)influence]];
    snw_vec3 local = snw_matrix_point(&bind->inverse_bind, mesh->positions[vertex]);
    return snw_matrix_point(&s->skeleton->rest_matrices[bind->joint], local);
}

// By area, since a face or a lock of hair has far more vertices than a thigh. It is in rig sizes, to stay in range.
static void weigh_triangle(snw_survey *s, const snw_mesh_desc *mesh, const uint32_t *corners, float factor) {
    snw_vec3 places[3];
    for (int32_t c = 0; c < 3; c++)
        places[c] = bound_place(s, mesh, corners[c], 0);
    snw_vec3 first_edge = snw_vec3_scale(snw_vec3_sub(places[1], places[0]), 1 / s->size);
    snw_vec3 second_edge = snw_vec3_scale(snw_vec3_sub(places[2], places[0]), 1 / s->size);
    float area = factor * snw_vec3_length(snw_vec3_cross(first_edge, second_edge));
    if (!snw_is_usable(area))
        return;
    for (int32_t c = 0; c < 3; c++) {
        size_t first = (size_t)corners[c] * (size_t)mesh->influence_count;
        for (size_t i = first; i < first + SNW_INFLUENCE_MULTIPLE && mesh->weights[i] > 0; i++) {
            snw_joint_facts *joint = &s->joints[s->skeleton->data.binds[mesh->binds[i]].joint];
            joint->skin += area * mesh->weights[i];
            joint->moment = snw_add_scaled(joint->moment, places[c], area * mesh->weights[i]);
        }
    }
}

static void weigh_meshes(snw_survey *s, const snw_model_desc *model) {
    for (int32_t m = 0; m < model->mesh_count; m++) {
        const snw_mesh_desc *mesh = snw_mesh_data(model->meshes[m]);
        int32_t triangle_count = mesh->index_count / 3;
        int32_t stride = 1 + triangle_count / MOST_TRIANGLES_WEIGHED;
        for (int32_t t = 0; t < triangle_count; t += stride)
            weigh_triangle(s, mesh, &mesh->indices[(size_t)t * 3], (float)stride);
    }
}

// A skeleton knows how far each joint's farthest vertex is, which must do without its meshes.
static void weigh_radii(snw_survey *s) {
    for (int32_t j = 0; j < s->count; j++) {
        float radius = s->skeleton->radius[j] * snw_matrix_largest_scale(&s->skeleton->rest_matrices[j]) / s->size;
        s->joints[j].skin = SNW_MIN(radius * radius, 1);
    }
}

// Scenery and props are left out: a floor may be larger than all the rest.
static float skin_of_bodies(const snw_survey *s) {
    float sum = 0;
    for (int32_t j = 0; j < s->count; j++) {
        const snw_joint_facts *joint = &s->joints[j];
        if (joint->twin != SNW_NONE || (joint->parent != SNW_NONE && joint->first_child != SNW_NONE))
            sum += joint->skin;
    }
    return sum;
}

// A clip's file may hold only a face, or a backpack. The limbs would then all look like controls.
static bool covers_limbs(const snw_survey *s) {
    const float least_share = 0.05f;
    float on_sides = 0;
    for (int32_t j = 0; j < s->count; j++) {
        const snw_joint_facts *joint = &s->joints[j];
        bool starts_side =
            joint->twin != SNW_NONE && (joint->parent == SNW_NONE || s->joints[joint->parent].twin == SNW_NONE);
        if (starts_side && !joint->is_on_head)
            on_sides += joint->carried;
    }
    return on_sides > least_share;
}

static void share_out_skin(snw_survey *survey, float total) {
    for (int32_t j = 0; j < survey->count; j++) {
        snw_joint_facts *joint = &survey->joints[j];
        joint->skin /= total;
        joint->carried = joint->skin;
        joint->moment = snw_vec3_scale(joint->moment, 1 / total);
    }
    for (int32_t j = survey->count - 1; j >= 0; j--) {
        const snw_joint_facts *joint = &survey->joints[j];
        if (joint->parent == SNW_NONE)
            continue;
        snw_joint_facts *parent = &survey->joints[joint->parent];
        parent->carried += joint->carried;
        parent->moment = snw_vec3_add(parent->moment, joint->moment);
    }
}

void snw_survey_skin(snw_survey *survey, const snw_model *model) {
    if (model)
        weigh_meshes(survey, snw_model_data(model));
    bool has_meshes = skin_of_bodies(survey) > 0;
    if (!has_meshes)
        weigh_radii(survey);
    float total = skin_of_bodies(survey);
    if (total > 0)
        share_out_skin(survey, total);
    survey->has_skin = covers_limbs(survey);
    survey->has_meshes = has_meshes && survey->has_skin;
    for (int32_t j = 0; !survey->has_skin && j < survey->count; j++) {
        survey->joints[j].skin = 0;
        survey->joints[j].carried = 0;
    }
}

// In its parent's space, where a twist joint's turn leaves it as it is.
static snw_vec3 bone_to_heir(const snw_survey *s, const snw_pose *pose, int32_t joint) {
    snw_vec3 bone = s->skeleton->data.joints[s->joints[joint].heir].rest.translation;
    return snw_quat_rotate(snw_local_rotation(pose, joint), snw_vec3_normalize(bone));
}

void snw_survey_motion(snw_survey *survey, const snw_clip *clip, snw_arena *arena) {
    if (!clip)
        return;
    void *bytes = snw_arena_allocate(arena, 1, snw_pose_bytes(survey->skeleton));
    snw_vec3 *first_bones = SNW_NEW(arena, snw_vec3, survey->count);
    if (arena->failed)
        return;
    snw_pose pose = snw_pose_over(survey->skeleton, bytes, NULL);
    snw_pose_reset(&pose);
    for (int32_t i = 0; i < MOTION_SAMPLES; i++) {
        snw_clip_sample(clip, snw_clip_data(clip)->duration * (float)i / MOTION_SAMPLES, &pose);
        for (int32_t j = 0; j < survey->count; j++) {
            snw_joint_facts *joint = &survey->joints[j];
            if (joint->twin == SNW_NONE || joint->heir == SNW_NONE)
                continue;
            snw_vec3 bone = bone_to_heir(survey, &pose, j);
            if (i == 0)
                first_bones[j] = bone;
            float swing = snw_vec3_distance(bone, first_bones[j]);
            joint->swing = SNW_MAX(joint->swing, swing);
        }
    }
}
