// Measures a retargeted clip against its source, by sampling both. It asks the retargeter only which joints are limbs
// and how its root motion maps, so that a mistake in retargeting cannot hide itself here.
//
// The contacts are found in the source alone. The target's feet are then judged over those same spans of time.
#include "cli/retarget_measure.h"

#include "sinew/clip_edit.h"
#include "sinew/ik.h"

#include <stdlib.h>

// No common frame rate divides this one, so most samples fall between keys.
enum { SAMPLES_PER_SECOND = 97 };

enum { LEFT_ARM, RIGHT_ARM, LEFT_LEG, RIGHT_LEG, LIMBS };

// The joints of a limb. END is the hand or the ankle, and a limb without TOES has its END there again.
enum { UPPER, LOWER, END, TOES, LIMB_JOINTS };

// A clip on its skeleton.
typedef struct subject {
    const snw_clip *clip;
    const snw_skeleton *skeleton;
    snw_pose *pose;
    int32_t limbs[LIMBS][LIMB_JOINTS];
    snw_vec3 up;
} subject;

typedef struct comparison {
    const snw_retargeter *retargeter;
    subject source;
    subject target;
} comparison;

static bool subject_create(subject *s, const snw_clip *clip) {
    *s = (subject){.clip = clip, .skeleton = snw_clip_data(clip)->skeleton};
    snw_axes axes = snw_skeleton_data(s->skeleton)->axes;
    bool is_z_up = axes == SNW_Z_UP || axes == SNW_Z_UP_LEFT_HANDED;
    s->up = is_z_up ? snw_vec3_make(0, 0, 1) : snw_vec3_make(0, 1, 0);
    s->pose = snw_pose_create(s->skeleton, NULL);
    return s->pose != NULL;
}

static void default_toes(int32_t limb[LIMB_JOINTS]) {
    if (limb[TOES] == SNW_NONE)
        limb[TOES] = limb[END];
}

static void find_limbs(comparison *c) {
    static const char *const roles[LIMBS][LIMB_JOINTS] = {
        [LEFT_ARM] = {"left_upper_arm", "left_lower_arm", "left_hand", NULL},
        [RIGHT_ARM] = {"right_upper_arm", "right_lower_arm", "right_hand", NULL},
        [LEFT_LEG] = {"left_upper_leg", "left_lower_leg", "left_foot", "left_toes"},
        [RIGHT_LEG] = {"right_upper_leg", "right_lower_leg", "right_foot", "right_toes"},
    };
    for (int limb = 0; limb < LIMBS; limb++) {
        for (int i = 0; i < LIMB_JOINTS; i++) {
            snw_joint_pair pair = snw_retargeter_role(c->retargeter, roles[limb][i]);
            c->source.limbs[limb][i] = pair.source;
            c->target.limbs[limb][i] = pair.target;
        }
        default_toes(c->source.limbs[limb]);
        default_toes(c->target.limbs[limb]);
    }
}

static bool has_limb(const subject *s, int limb) {
    return snw_ik_check_chain(s->skeleton, s->limbs[limb], END + 1, NULL) == SNW_OK;
}

static bool both_have_limb(const comparison *c, int limb) {
    return has_limb(&c->source, limb) && has_limb(&c->target, limb);
}

// With the clip's root motion applied.
static snw_vec3 position_at(const subject *s, int32_t joint, float seconds) {
    snw_clip_sample(s->clip, seconds, s->pose);
    snw_motion motion = snw_clip_root_motion(s->clip, seconds);
    snw_matrix root = snw_matrix_from_transform(snw_motion_transform(motion, snw_skeleton_data(s->skeleton)->axes));
    snw_matrix model = snw_pose_model_matrix(s->pose, joint);
    return snw_matrix_point(&root, snw_matrix_position(&model));
}

// A vector of the source's, at the target's size and facing.
static snw_vec3 as_target(const comparison *c, snw_vec3 v) {
    return snw_retargeter_motion(c->retargeter, (snw_motion){.translation = v}).translation;
}

static int32_t step_count(float seconds) {
    return (int32_t)(seconds * SAMPLES_PER_SECOND) + 1;
}

static void sample_limb(const subject *s, int limb, float seconds, snw_vec3 out[END + 1]) {
    for (int i = UPPER; i <= END; i++)
        out[i] = position_at(s, s->limbs[limb][i], seconds);
}

static float worst_bone_degrees(const comparison *c, int limb) {
    float duration = snw_clip_data(c->source.clip)->duration;
    int32_t steps = step_count(duration);
    float worst = 0;
    for (int32_t i = 0; i <= steps; i++) {
        float seconds = duration * (float)i / (float)steps;
        snw_vec3 source[END + 1];
        snw_vec3 target[END + 1];
        sample_limb(&c->source, limb, seconds, source);
        sample_limb(&c->target, limb, seconds, target);
        for (int bone = UPPER; bone <= LOWER; bone++) {
            snw_vec3 wanted = as_target(c, snw_vec3_sub(source[bone + 1], source[bone]));
            snw_vec3 actual = snw_vec3_sub(target[bone + 1], target[bone]);
            worst = fmaxf(worst, snw_quat_angle(snw_quat_between(wanted, actual)));
        }
    }
    return worst * 180 / SNW_PI;
}

static void measure_limbs(const comparison *c, cli_retarget_quality *out) {
    for (int limb = 0; limb < LIMBS; limb++) {
        if (!both_have_limb(c, limb))
            continue;
        out->has_limbs = true;
        out->limb_degrees = fmaxf(out->limb_degrees, worst_bone_degrees(c, limb));
    }
}

// A foot that rolls from heel to toe does not slide, so each step counts the joint that moves less.
static float contact_slide(const subject *s, snw_contact contact, snw_vec3 ground_velocity) {
    const int32_t *leg = s->limbs[LEFT_LEG + contact.foot];
    int32_t steps = step_count(contact.end - contact.start);
    float step = (contact.end - contact.start) / (float)steps;
    float slide = 0;
    for (int32_t i = 0; i < steps; i++) {
        float from = contact.start + step * (float)i;
        float least = INFINITY;
        for (int point = END; point <= TOES; point++) {
            snw_vec3 moved = snw_vec3_sub(position_at(s, leg[point], from + step), position_at(s, leg[point], from));
            moved = snw_vec3_sub(moved, snw_vec3_scale(ground_velocity, step));
            float along_ground = snw_vec3_length(snw_vec3_cross(moved, s->up));
            least = fminf(least, along_ground);
        }
        slide += least;
    }
    return slide;
}

static snw_vec3 rest_position(const subject *s, int32_t joint) {
    return snw_matrix_position(&snw_skeleton_rest_matrices(s->skeleton)[joint]);
}

static float rest_leg_length(const subject *s) {
    const int32_t *leg = s->limbs[LEFT_LEG];
    float thigh = snw_vec3_distance(rest_position(s, leg[UPPER]), rest_position(s, leg[LOWER]));
    float shin = snw_vec3_distance(rest_position(s, leg[LOWER]), rest_position(s, leg[END]));
    return thigh + shin;
}

// Whether the ankles are level in the rest pose.
static bool stands_at_rest(const subject *s, float leg_length) {
    snw_vec3 span = snw_vec3_sub(rest_position(s, s->limbs[LEFT_LEG][END]), rest_position(s, s->limbs[RIGHT_LEG][END]));
    return fabsf(snw_vec3_dot(span, s->up)) < 0.02f * leg_length;
}

static bool find_bind_position(const subject *s, int32_t joint, snw_vec3 *out) {
    const snw_skeleton_desc *rig = snw_skeleton_data(s->skeleton);
    for (int32_t b = 0; b < rig->bind_count; b++) {
        snw_matrix bind;
        if (rig->binds[b].joint == joint && snw_matrix_invert(&rig->binds[b].inverse_bind, &bind)) {
            *out = snw_matrix_position(&bind);
            return true;
        }
    }
    return false;
}

// A rig that was saved in mid-stride stands only in its bind pose.
static float standing_height(const subject *s, int32_t joint, float leg_length) {
    snw_vec3 position;
    if (stands_at_rest(s, leg_length) || !find_bind_position(s, joint, &position))
        position = rest_position(s, joint);
    return snw_vec3_dot(position, s->up);
}

static float contact_penetration(const subject *s, snw_contact contact, float leg_length) {
    const int32_t *leg = s->limbs[LEFT_LEG + contact.foot];
    int32_t steps = step_count(contact.end - contact.start);
    float deepest = 0;
    for (int point = END; point <= TOES; point++) {
        float standing = standing_height(s, leg[point], leg_length);
        for (int32_t i = 0; i <= steps; i++) {
            float seconds = contact.start + (contact.end - contact.start) * (float)i / (float)steps;
            float height = snw_vec3_dot(position_at(s, leg[point], seconds), s->up);
            deepest = fmaxf(deepest, standing - height);
        }
    }
    return deepest;
}

static void measure_contacts(const comparison *c, const snw_gait *gait, const snw_contact *contacts,
                             cli_retarget_quality *out) {
    out->has_feet = true;
    out->contact_count = gait->contact_count;
    out->leg_length = rest_leg_length(&c->target);
    float size_ratio = snw_vec3_length(as_target(c, c->target.up));
    for (int32_t i = 0; i < gait->contact_count; i++) {
        float before = contact_slide(&c->source, contacts[i], gait->ground_velocity) * size_ratio;
        float after = contact_slide(&c->target, contacts[i], as_target(c, gait->ground_velocity));
        out->source_slide = fmaxf(out->source_slide, before);
        out->slide = fmaxf(out->slide, after);
        out->added_slide = fmaxf(out->added_slide, after - before);
        out->penetration = fmaxf(out->penetration, contact_penetration(&c->target, contacts[i], out->leg_length));
    }
}

// False only if memory runs out. A source whose feet cannot be found leaves `has_feet` clear.
static bool measure_feet(const comparison *c, cli_retarget_quality *out) {
    snw_gait gait;
    snw_status status = snw_clip_find_contacts(c->source.clip, NULL, 0, &gait, NULL);
    if (status != SNW_OK)
        return status != SNW_ERROR_MEMORY;
    snw_contact *contacts = calloc((size_t)gait.contact_count + 1, sizeof *contacts);
    if (!contacts)
        return false;
    status = snw_clip_find_contacts(c->source.clip, contacts, gait.contact_count, &gait, NULL);
    if (status == SNW_OK)
        measure_contacts(c, &gait, contacts, out);
    free(contacts);
    return status == SNW_OK;
}

// Goes by the vertex's first influence.
static bool follows_a_foot(const subject *s, const snw_mesh_desc *mesh, int32_t vertex) {
    int32_t bind = mesh->binds[vertex * mesh->influence_count];
    int32_t joint = snw_skeleton_data(s->skeleton)->binds[bind].joint;
    return snw_ik_chain_length(s->skeleton, s->limbs[LEFT_LEG][END], joint) > 0 ||
           snw_ik_chain_length(s->skeleton, s->limbs[RIGHT_LEG][END], joint) > 0;
}

// A mesh, with the room to skin it.
typedef struct skinned_mesh {
    const snw_mesh *mesh;
    snw_matrix *skinning;
    snw_vec3 *vertices;
} skinned_mesh;

// In the subject's present pose. Infinity if no vertex follows a foot.
static float lowest_foot_vertex(const subject *s, const skinned_mesh *skin) {
    const snw_mesh_desc *mesh = snw_mesh_data(skin->mesh);
    snw_pose_skinning_matrices(s->pose, skin->skinning);
    snw_mesh_skin(skin->mesh, skin->skinning, snw_pose_channels(s->pose), skin->vertices, NULL);
    float lowest = INFINITY;
    for (int32_t v = 0; v < mesh->vertex_count; v++) {
        float height = snw_vec3_dot(skin->vertices[v], s->up);
        if (height < lowest && follows_a_foot(s, mesh, v))
            lowest = height;
    }
    return lowest;
}

static void measure_soles(const subject *s, const skinned_mesh *skin, cli_retarget_quality *out) {
    // Soles that are below zero at rest are no fault of the clip's.
    float ground = 0;
    snw_pose_reset(s->pose);
    if (stands_at_rest(s, out->leg_length))
        ground = fminf(lowest_foot_vertex(s, skin), 0);
    float duration = snw_clip_data(s->clip)->duration;
    int32_t steps = step_count(duration);
    for (int32_t i = 0; i <= steps; i++) {
        snw_clip_sample(s->clip, duration * (float)i / (float)steps, s->pose);
        out->sole_penetration = fmaxf(out->sole_penetration, ground - lowest_foot_vertex(s, skin));
    }
    out->has_mesh = true;
}

static bool measure_mesh(const subject *s, const snw_mesh *mesh, cli_retarget_quality *out) {
    skinned_mesh skin = {
        .mesh = mesh,
        .skinning = calloc((size_t)snw_skeleton_data(s->skeleton)->bind_count + 1, sizeof(snw_matrix)),
        .vertices = calloc((size_t)snw_mesh_data(mesh)->vertex_count + 1, sizeof(snw_vec3)),
    };
    bool has_memory = skin.skinning && skin.vertices;
    if (has_memory)
        measure_soles(s, &skin, out);
    free(skin.skinning);
    free(skin.vertices);
    return has_memory;
}

static bool measure_standing(const comparison *c, const snw_model_desc *rig, cli_retarget_quality *out) {
    if (!both_have_limb(c, LEFT_LEG) || !both_have_limb(c, RIGHT_LEG))
        return true;
    if (!measure_feet(c, out))
        return false;
    if (!out->has_feet)
        return true;
    for (int32_t i = 0; i < rig->mesh_count; i++)
        if (!measure_mesh(&c->target, rig->meshes[i], out))
            return false;
    return true;
}

bool cli_measure_retarget(const snw_retargeter *retargeter, const snw_clip *source, const snw_clip *without_ik,
                          const snw_clip *result, const snw_model *rig, cli_retarget_quality *out) {
    *out = (cli_retarget_quality){0};
    comparison c = {.retargeter = retargeter};
    bool has_memory = subject_create(&c.source, source) && subject_create(&c.target, without_ik);
    if (has_memory) {
        find_limbs(&c);
        measure_limbs(&c, out);
        c.target.clip = result;
        has_memory = measure_standing(&c, snw_model_data(rig), out);
    }
    snw_pose_destroy(c.source.pose);
    snw_pose_destroy(c.target.pose);
    return has_memory;
}
