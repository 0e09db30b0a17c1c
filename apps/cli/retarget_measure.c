#include "cli/retarget.h"

#include "sinew/clip_edit.h"
#include "sinew/ik.h"

#include <stdlib.h>

// No common frame rate divides this one, so most samples fall between keys.
enum { SAMPLES_PER_SECOND = 97 };

enum { SOURCE, TARGET };
enum { LEFT_ARM, RIGHT_ARM, LEFT_LEG, RIGHT_LEG, LIMBS };

typedef struct subject {
    const snw_clip *clip;
    const snw_skeleton *skeleton;
    snw_pose *pose;
    int32_t limbs[LIMBS][4]; // the fourth is the toes, or the end again
    snw_vec3 up;
} subject;

static bool subject_create(subject *s, const snw_retargeter *retargeter, int which, const snw_clip *clip) {
    static const char *const roles[LIMBS][4] = {{"left_upper_arm", "left_lower_arm", "left_hand", NULL},
                                                {"right_upper_arm", "right_lower_arm", "right_hand", NULL},
                                                {"left_upper_leg", "left_lower_leg", "left_foot", "left_toes"},
                                                {"right_upper_leg", "right_lower_leg", "right_foot", "right_toes"}};
    *s = (subject){.clip = clip, .skeleton = snw_clip_data(clip)->skeleton};
    for (int limb = 0; limb < LIMBS; limb++) {
        for (int i = 0; i < 4; i++) {
            snw_joint_pair pair = snw_retargeter_role(retargeter, roles[limb][i]);
            int32_t joint = which == SOURCE ? pair.source : pair.target;
            s->limbs[limb][i] = i == 3 && joint == SNW_NONE ? s->limbs[limb][2] : joint;
        }
    }
    snw_axes axes = snw_skeleton_data(s->skeleton)->axes;
    s->up = axes == SNW_Z_UP || axes == SNW_Z_UP_LEFT_HANDED ? snw_vec3_make(0, 0, 1) : snw_vec3_make(0, 1, 0);
    s->pose = snw_pose_create(s->skeleton, NULL);
    return s->pose != NULL;
}

static bool has_limb(const subject *both, int limb) {
    return snw_ik_check_chain(both[SOURCE].skeleton, both[SOURCE].limbs[limb], 3, NULL) == SNW_OK &&
           snw_ik_check_chain(both[TARGET].skeleton, both[TARGET].limbs[limb], 3, NULL) == SNW_OK;
}

static snw_vec3 position_at(const subject *s, int32_t joint, float seconds) {
    snw_clip_sample(s->clip, seconds, s->pose);
    snw_matrix root = snw_matrix_from_transform(
        snw_motion_transform(snw_clip_root_motion(s->clip, seconds), snw_skeleton_data(s->skeleton)->axes));
    snw_matrix model = snw_pose_model_matrix(s->pose, joint);
    return snw_matrix_point(&root, snw_matrix_position(&model));
}

static snw_vec3 as_target(const snw_retargeter *retargeter, snw_vec3 v) {
    return snw_retargeter_motion(retargeter, (snw_motion){v, 0}).translation;
}

static int32_t sample_count(float seconds) {
    return (int32_t)(seconds * SAMPLES_PER_SECOND) + 1;
}

static float limb_error(const snw_retargeter *retargeter, const subject *both, int limb) {
    float duration = snw_clip_data(both->clip)->duration, worst = 0;
    for (int32_t i = 0, count = sample_count(duration); i <= count; i++) {
        snw_vec3 joints[2][3];
        for (int j = 0; j < 6; j++)
            joints[j / 3][j % 3] =
                position_at(&both[j / 3], both[j / 3].limbs[limb][j % 3], duration * (float)i / (float)count);
        for (int bone = 0; bone < 2; bone++) {
            snw_vec3 wanted = as_target(retargeter, snw_vec3_sub(joints[SOURCE][bone + 1], joints[SOURCE][bone]));
            worst = fmaxf(worst, snw_quat_angle(snw_quat_between(
                                     wanted, snw_vec3_sub(joints[TARGET][bone + 1], joints[TARGET][bone]))));
        }
    }
    return worst * 180 / SNW_PI;
}

// A foot that rolls from heel to toe does not slide, so each step counts the joint that moves less.
static float contact_slide(const subject *s, snw_contact contact, snw_vec3 ground_velocity) {
    int32_t count = sample_count(contact.end - contact.start);
    float step = (contact.end - contact.start) / (float)count, slide = 0;
    for (int32_t i = 0; i < count; i++) {
        float from = contact.start + step * (float)i, least = INFINITY;
        for (int point = 2; point < 4; point++) {
            int32_t joint = s->limbs[LEFT_LEG + contact.foot][point];
            snw_vec3 moved = snw_vec3_sub(position_at(s, joint, from + step), position_at(s, joint, from));
            moved = snw_vec3_sub(moved, snw_vec3_scale(ground_velocity, step));
            least = fminf(least, snw_vec3_length(snw_vec3_cross(moved, s->up)));
        }
        slide += least;
    }
    return slide;
}

static snw_vec3 rest_position(const subject *s, int32_t joint) {
    return snw_matrix_position(&snw_skeleton_rest_matrices(s->skeleton)[joint]);
}

// A rig that was saved in mid-stride stands only in its bind pose.
static bool stands_at_rest(const subject *s, float leg_length) {
    snw_vec3 span = snw_vec3_sub(rest_position(s, s->limbs[LEFT_LEG][2]), rest_position(s, s->limbs[RIGHT_LEG][2]));
    return fabsf(snw_vec3_dot(span, s->up)) < 0.02f * leg_length;
}

static float standing_height(const subject *s, int32_t joint, float leg_length) {
    const snw_skeleton_desc *rig = snw_skeleton_data(s->skeleton);
    snw_matrix bound;
    for (int32_t b = 0; !stands_at_rest(s, leg_length) && b < rig->bind_count; b++)
        if (rig->binds[b].joint == joint && snw_matrix_invert(&rig->binds[b].inverse_bind, &bound))
            return snw_vec3_dot(snw_matrix_position(&bound), s->up);
    return snw_vec3_dot(rest_position(s, joint), s->up);
}

static float contact_sink(const subject *s, snw_contact contact, float leg_length) {
    float sink = 0;
    for (int point = 2; point < 4; point++) {
        int32_t joint = s->limbs[LEFT_LEG + contact.foot][point], count = sample_count(contact.end - contact.start);
        float standing = standing_height(s, joint, leg_length);
        for (int32_t i = 0; i <= count; i++) {
            float seconds = contact.start + (contact.end - contact.start) * (float)i / (float)count;
            sink = fmaxf(sink, standing - snw_vec3_dot(position_at(s, joint, seconds), s->up));
        }
    }
    return sink;
}

static bool measure_feet(const snw_retargeter *retargeter, const subject *both, cli_retarget_quality *out) {
    const subject *target = &both[TARGET];
    snw_gait gait;
    snw_status status = snw_clip_find_contacts(both->clip, NULL, 0, &gait, NULL);
    if (status != SNW_OK)
        return status != SNW_ERROR_MEMORY;
    snw_contact *contacts = calloc((size_t)gait.contact_count + 1, sizeof *contacts);
    out->has_feet = contacts && snw_clip_find_contacts(both->clip, contacts, gait.contact_count, &gait, NULL) == SNW_OK;
    out->contact_count = gait.contact_count;
    for (int i = 0; i < 2; i++)
        out->leg_length += snw_vec3_distance(rest_position(target, target->limbs[LEFT_LEG][i]),
                                             rest_position(target, target->limbs[LEFT_LEG][i + 1]));
    float ratio = snw_vec3_length(as_target(retargeter, target->up));
    for (int32_t i = 0; out->has_feet && i < gait.contact_count; i++) {
        float before = contact_slide(&both[SOURCE], contacts[i], gait.ground_velocity) * ratio;
        float after = contact_slide(target, contacts[i], as_target(retargeter, gait.ground_velocity));
        out->source_slide = fmaxf(out->source_slide, before);
        out->slide = fmaxf(out->slide, after);
        out->added_slide = fmaxf(out->added_slide, after - before);
        out->sink = fmaxf(out->sink, contact_sink(target, contacts[i], out->leg_length));
    }
    free(contacts);
    return out->has_feet;
}

static bool follows_a_foot(const subject *s, const snw_mesh_desc *mesh, int32_t vertex) {
    int32_t joint = snw_skeleton_data(s->skeleton)->binds[mesh->binds[vertex * mesh->influence_count]].joint;
    return snw_ik_chain_length(s->skeleton, s->limbs[LEFT_LEG][2], joint) > 0 ||
           snw_ik_chain_length(s->skeleton, s->limbs[RIGHT_LEG][2], joint) > 0;
}

static float lowest_vertex(const subject *s, const snw_mesh *mesh, snw_matrix *skinning, snw_vec3 *vertices) {
    float lowest = INFINITY;
    snw_pose_skinning_matrices(s->pose, skinning);
    snw_mesh_skin(mesh, skinning, snw_pose_channels(s->pose), vertices, NULL);
    for (int32_t v = 0; v < snw_mesh_data(mesh)->vertex_count; v++)
        if (snw_vec3_dot(vertices[v], s->up) < lowest && follows_a_foot(s, snw_mesh_data(mesh), v))
            lowest = snw_vec3_dot(vertices[v], s->up);
    return lowest;
}

static bool measure_mesh(const subject *s, const snw_mesh *mesh, cli_retarget_quality *out) {
    snw_matrix *skinning = calloc((size_t)snw_skeleton_data(s->skeleton)->bind_count + 1, sizeof *skinning);
    snw_vec3 *vertices = calloc((size_t)snw_mesh_data(mesh)->vertex_count + 1, sizeof *vertices);
    out->has_mesh = skinning && vertices;
    snw_pose_reset(s->pose);
    float ground =
        out->has_mesh && stands_at_rest(s, out->leg_length) ? fminf(lowest_vertex(s, mesh, skinning, vertices), 0) : 0;
    float duration = snw_clip_data(s->clip)->duration;
    for (int32_t i = 0, count = sample_count(duration); out->has_mesh && i <= count; i++) {
        snw_clip_sample(s->clip, duration * (float)i / (float)count, s->pose);
        out->mesh_sink = fmaxf(out->mesh_sink, ground - lowest_vertex(s, mesh, skinning, vertices));
    }
    free(skinning);
    free(vertices);
    return out->has_mesh;
}

bool cli_measure_retarget(const snw_retargeter *retargeter, const snw_clip *source, const snw_clip *plain,
                          const snw_clip *result, const snw_model *rig, cli_retarget_quality *out) {
    *out = (cli_retarget_quality){0};
    subject both[2] = {{0}};
    bool ok = subject_create(&both[SOURCE], retargeter, SOURCE, source) &&
              subject_create(&both[TARGET], retargeter, TARGET, plain);
    for (int limb = 0; ok && limb < LIMBS; limb++) {
        out->has_limbs |= has_limb(both, limb);
        if (has_limb(both, limb))
            out->limb_degrees = fmaxf(out->limb_degrees, limb_error(retargeter, both, limb));
    }
    both[TARGET].clip = result;
    if (ok && has_limb(both, LEFT_LEG) && has_limb(both, RIGHT_LEG))
        ok = measure_feet(retargeter, both, out);
    for (int32_t i = 0; ok && out->has_feet && i < snw_model_data(rig)->mesh_count; i++)
        ok = measure_mesh(&both[TARGET], snw_model_data(rig)->meshes[i], out);
    snw_pose_destroy(both[SOURCE].pose);
    snw_pose_destroy(both[TARGET].pose);
    return ok;
}
