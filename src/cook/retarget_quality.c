// Measuring a retargeted clip against its source, by playing both. It reads the finished clip and none of the goals
// that made it, so a goal that was wrong, or out of reach, shows here.
//
// What touches the floor, and when, is found in the source alone. The target is then judged at those same times.
#include "cook/retarget_quality.h"

#include "cook/retarget_contacts.h"
#include "core/error.h"
#include "pose/motion.h"
#include "retarget/stance.h"

#include <string.h>

// No common frame rate divides the first, so most samples fall between keys. A warning makes do with the second, and
// with no more samples than the third.
enum { MEASURING_RATE = 97, WARNING_RATE = 23, MOST_WARNING_SAMPLES = 400 };

// Past these a result is poor: in leg lengths, in arm lengths for the hands, and in degrees.
#define POOR_FLOATING 0.1f
#define POOR_SINKING 0.12f
#define POOR_STRETCH 0.1f
#define POOR_HANDS 0.25f
#define POOR_TRUNK 40

// A clip at one time.
typedef struct played_clip {
    const snw_clip *clip;
    const snw_humanoid *body;
    snw_pose *pose;
    snw_matrix *matrices;              // upright
    snw_vec3 feet[2][SNW_FOOT_POINTS]; // with root motion
    float slides[2];                   // by side: in the present contact
    float stretch;                     // the most so far
} played_clip;

typedef struct fit_measure {
    const snw_retargeter *retargeter;
    played_clip source, target;
    snw_pose *without_ik; // or NULL, to leave the limbs unmeasured
    snw_footfalls falls;
    int32_t key; // of `falls`: the first that is not before the sample
    bool was_planted[2];
    snw_retarget_quality *quality;
} fit_measure;

static void raise_to(float *most, float value) {
    *most = SNW_MAX(*most, value);
}

static float degrees_between(snw_vec3 a, snw_vec3 b) {
    return snw_quat_angle(snw_quat_between(a, b)) * 180 / SNW_PI;
}

// A bone that hangs from what travels has no length to keep, nor has a prop beside the body, or an IK bone.
static bool is_measured_bone(const fit_measure *m, const played_clip *p, int32_t joint) {
    const snw_retargeter *r = m->retargeter;
    for (int32_t i = 0; i < p->body->loose_count; i++)
        if (p->body->loose[i].joint == joint)
            return false;
    if (p == &m->target && r->drives[joint].is_derived)
        return false;
    if (r->is_measured)
        return snw_is_below(p->body->skeleton, joint, p->body->joints[SNW_HIPS]);
    int32_t driven = p == &m->source ? r->target_joints[joint] : joint;
    return snw_parent_of(p->body->skeleton, joint) != SNW_NONE && (driven == SNW_NONE || !r->drives[driven].travels);
}

// It goes by translations, since a keyed scale is meant.
static void measure_stretch(const fit_measure *m, played_clip *p) {
    const snw_skeleton *skeleton = p->body->skeleton;
    for (int32_t j = 0; j < skeleton->data.joint_count; j++) {
        float rest = snw_vec3_length(skeleton->data.joints[j].rest.translation);
        float change = fabsf(snw_vec3_length(snw_pose_joint(p->pose, j).translation) - rest);
        if (change > 0 && change * snw_parent_scale(skeleton, j) > p->stretch && is_measured_bone(m, p, j))
            p->stretch = change * snw_parent_scale(skeleton, j);
    }
}

static snw_vec3 span_of(const snw_humanoid *body, const snw_matrix *matrices, int32_t side, int32_t part) {
    return snw_vec3_sub(snw_part_place(body, matrices, side, part + 1), snw_part_place(body, matrices, side, part));
}

// IK bends the limbs on purpose, so their directions are judged without it.
static void measure_limbs(const fit_measure *m) {
    const snw_retargeter *r = m->retargeter;
    snw_retargeter_apply(r, m->source.pose, m->without_ik);
    snw_shown_matrices(m->without_ik, m->without_ik->scratch);
    for (int32_t i = 0; i < 4; i++) {
        int32_t side = i % 2;
        int32_t first_part = i < 2 ? SNW_UPPER_ARM : SNW_UPPER_LEG;
        if (!snw_both_have(r, snw_role(side, first_part)) || !snw_both_have(r, snw_role(side, first_part + 1)))
            continue;
        m->quality->has_limbs = true;
        for (int32_t part = first_part; part < first_part + 2; part++) {
            snw_vec3 wanted = snw_quat_rotate(r->facing, span_of(&r->source, m->source.matrices, side, part));
            snw_vec3 actual = span_of(&r->target, m->without_ik->scratch, side, part);
            raise_to(&m->quality->limb_degrees, degrees_between(wanted, actual));
        }
    }
}

static snw_vec3 trunk_line(const played_clip *p) {
    return snw_vec3_sub(snw_between_sides(p->body, p->matrices, SNW_UPPER_ARM),
                        snw_between_sides(p->body, p->matrices, SNW_UPPER_LEG));
}

// The trunk may lean wrongly, or be wrung about its own line.
static void measure_upper_body(const fit_measure *m, const snw_touches *touches) {
    const snw_retargeter *r = m->retargeter;
    if (!snw_has_both(&r->source, SNW_UPPER_ARM) || !snw_has_both(&r->target, SNW_UPPER_ARM))
        return;
    snw_retarget_quality *q = m->quality;
    raise_to(&q->trunk_degrees,
             degrees_between(snw_quat_rotate(r->facing, trunk_line(&m->source)), trunk_line(&m->target)));
    snw_vec3 across = snw_quat_rotate(r->facing, snw_toward_left(&r->source, m->source.matrices, SNW_UPPER_ARM));
    raise_to(&q->trunk_degrees,
             degrees_between(across, snw_toward_left(&r->target, m->target.matrices, SNW_UPPER_ARM)));
    if (touches->meeting < 1)
        return;
    snw_vec3 step = snw_vec3_sub(snw_part_place(&r->target, m->target.matrices, SNW_LEFT, SNW_HAND),
                                 snw_part_place(&r->target, m->target.matrices, SNW_RIGHT, SNW_HAND));
    raise_to(&q->hand_gap, snw_vec3_distance(step, touches->wrist_step));
}

// How far the ankle or the toes are over their standing heights, whichever is less.
static float joint_clearance(const played_clip *p, int32_t side) {
    float ankle = snw_vec3_dot(p->feet[side][SNW_AT_ANKLE], p->body->up) - p->body->floors[side][SNW_AT_ANKLE];
    float toes = snw_vec3_dot(p->feet[side][SNW_AT_TOES], p->body->up) - p->body->floors[side][SNW_AT_TOES];
    return SNW_MIN(ankle, toes);
}

static void measure_floor(const fit_measure *m, const snw_touches *touches, const bool is_planted[2]) {
    const snw_retargeter *r = m->retargeter;
    snw_retarget_quality *q = m->quality;
    float lowest = 4 * r->target.leg_length;
    for (int32_t region = 0; region < SNW_TRIMMINGS; region++) {
        const snw_flesh_region *flesh = &r->target_flesh.regions[region];
        float ceiling = touches->floor + SNW_MAX(lowest, 0);
        float height = snw_region_height(flesh, m->target.matrices, r->target.up, ceiling) - touches->floor;
        if (region <= SNW_RIGHT_SOLE && flesh->is_from_mesh) {
            q->has_mesh = true;
            raise_to(&q->sole_penetration, -height);
        } else if (region <= SNW_RIGHT_SOLE) {
            height = joint_clearance(&m->target, region - SNW_LEFT_SOLE);
        }
        lowest = SNW_MIN(lowest, height);
    }
    float meant = SNW_MIN(touches->feet.least, SNW_MIN(touches->lower_body.least, touches->upper_body.least));
    for (int32_t side = 0; side < 2; side++) {
        meant = SNW_MIN(meant, touches->forearms[side].least);
        if (is_planted[side])
            raise_to(&q->penetration, -joint_clearance(&m->target, side));
    }
    raise_to(&q->sinking, meant - lowest);
    bool lies = touches->lower_body.weight == 1 || touches->upper_body.weight == 1;
    if (lies || is_planted[SNW_LEFT] || is_planted[SNW_RIGHT])
        raise_to(&q->floating, lowest);
}

// A foot that rolls from heel to toe does not slide, so each step counts the point that moves less.
static void follow_feet(played_clip *p, float seconds, snw_vec3 ground_step, const bool stays_planted[2]) {
    snw_matrix root = snw_motion_matrix(snw_clip_root_motion(p->clip, seconds), p->body->skeleton->data.axes);
    for (int32_t side = 0; side < 2; side++) {
        snw_vec3 points[SNW_FOOT_POINTS];
        snw_read_foot(p->body, side, p->pose, &root, points);
        float least = SNW_MAX_MAGNITUDE;
        for (int32_t point = 0; point < SNW_FOOT_POINTS; point++) {
            snw_vec3 moved = snw_vec3_sub(snw_vec3_sub(points[point], p->feet[side][point]), ground_step);
            least = SNW_MIN(least, snw_vec3_length(snw_across(moved, p->body->up)));
            p->feet[side][point] = points[point];
        }
        p->slides[side] = stays_planted[side] ? p->slides[side] + least : 0;
    }
}

static void measure_slides(fit_measure *m, float seconds, float step, const bool is_planted[2]) {
    const snw_retargeter *r = m->retargeter;
    const bool stays_planted[2] = {is_planted[0] && m->was_planted[0], is_planted[1] && m->was_planted[1]};
    snw_motion ground = {.translation = snw_vec3_scale(m->falls.ground_velocity, step)};
    follow_feet(&m->source, seconds, ground.translation, stays_planted);
    follow_feet(&m->target, seconds, snw_retargeter_motion(r, ground).translation, stays_planted);
    for (int32_t side = 0; side < 2; side++) {
        raise_to(&m->quality->slide, m->target.slides[side]);
        raise_to(&m->quality->source_slide, m->source.slides[side] * r->ratio);
        raise_to(&m->quality->added_slide, m->target.slides[side] - m->source.slides[side] * r->ratio);
        m->was_planted[side] = is_planted[side];
    }
}

static void measure_sample(fit_measure *m, float seconds, float step) {
    const snw_retargeter *r = m->retargeter;
    snw_clip_sample(m->source.clip, seconds, m->source.pose);
    snw_clip_sample(m->target.clip, seconds, m->target.pose);
    measure_stretch(m, &m->source);
    measure_stretch(m, &m->target);
    if (!r->is_measured)
        return;
    snw_upright_matrices(&r->source, m->source.pose, m->source.matrices);
    snw_pose_model_matrices(m->target.pose, m->target.matrices);
    while (m->key < m->falls.count - 1 && m->falls.times[m->key] < seconds)
        m->key++;
    const bool is_planted[2] = {m->falls.keys[SNW_LEFT][m->key].is_planted,
                                m->falls.keys[SNW_RIGHT][m->key].is_planted};
    snw_touches touches = snw_read_touches(r, m->source.clip, &m->falls, m->key, m->source.matrices);
    measure_slides(m, seconds, step, is_planted);
    if (!snw_is_afloat(&r->source, &m->falls))
        measure_floor(m, &touches, is_planted);
    measure_upper_body(m, &touches);
    if (m->without_ik)
        measure_limbs(m);
}

static void measure_samples(fit_measure *m, int32_t steps) {
    const snw_retargeter *r = m->retargeter;
    snw_retarget_quality *q = m->quality;
    float duration = m->source.clip->info.duration;
    for (int32_t i = 0; i <= steps; i++)
        measure_sample(m, duration * (float)i / (float)steps, duration / (float)steps);
    q->stretch = SNW_MAX(m->target.stretch - m->source.stretch * r->ratio, 0);
    q->has_feet = r->is_measured;
    if (!r->is_measured)
        return;
    q->leg_length = r->target.leg_length;
    q->arm_length = snw_has_both(&r->target, SNW_UPPER_ARM) ? snw_arm_length(&r->target) : 0;
    for (int32_t side = 0; side < 2; side++)
        for (int32_t k = 1; k < m->falls.count; k++)
            q->contact_count += m->falls.keys[side][k].is_planted && !m->falls.keys[side][k - 1].is_planted;
}

static played_clip play_clip(const snw_clip *clip, const snw_humanoid *body, snw_arena *arena) {
    return (played_clip){.clip = clip,
                         .body = body,
                         .pose = snw_pose_create(body->skeleton, NULL),
                         .matrices = SNW_NEW(arena, snw_matrix, body->skeleton->data.joint_count)};
}

// False if memory runs out.
static bool measure_fit(const snw_retargeter *r, const snw_clip *clip, const snw_clip *result, bool is_thorough,
                        snw_retarget_quality *out) {
    snw_arena arena = snw_arena_make(&r->arena.allocator);
    fit_measure m = {.retargeter = r,
                     .source = play_clip(clip, &r->source, &arena),
                     .target = play_clip(result, &r->target, &arena),
                     .without_ik = is_thorough ? snw_pose_create(r->target.skeleton, NULL) : NULL,
                     .quality = out};
    bool has_memory = !arena.failed && m.source.pose && m.target.pose && (m.without_ik || !is_thorough);
    if (has_memory && r->is_measured)
        has_memory = snw_find_footfalls(clip, &r->source, &arena, &m.falls);
    float steps = clip->info.duration * MEASURING_RATE;
    if (!is_thorough)
        steps = SNW_MIN(clip->info.duration * WARNING_RATE, MOST_WARNING_SAMPLES);
    if (has_memory)
        measure_samples(&m, (int32_t)steps + 1);
    snw_pose_destroy(m.source.pose);
    snw_pose_destroy(m.target.pose);
    snw_pose_destroy(m.without_ik);
    snw_arena_free(&arena);
    return has_memory;
}

typedef struct fault_list {
    char text[400];
} fault_list;

static void list_fault(fault_list *list, const char *what, float amount, const char *unit) {
    size_t used = strlen(list->text);
    snw_format(list->text + used, sizeof list->text - used, "%s%s by %.0f%s", used > 0 ? "; " : "", what,
               (double)amount, unit);
}

// Contacts that were not to be kept are no fault.
static void report_fit(const snw_retargeter *r, const snw_clip *clip, const snw_retarget_quality *q,
                       snw_report *report) {
    fault_list list = {""};
    float leg = r->is_measured ? q->leg_length : r->target.skeleton->data.extent / 2;
    if (r->keeps_contacts && q->floating > POOR_FLOATING * leg)
        list_fault(&list, "it floats", 100 * q->floating / leg, "% of a leg");
    if (r->keeps_contacts && q->sinking > POOR_SINKING * leg)
        list_fault(&list, "it sinks", 100 * q->sinking / leg, "% of a leg");
    if (q->stretch > POOR_STRETCH * leg)
        list_fault(&list, "a bone stretches", 100 * q->stretch / leg, "% of a leg");
    if (q->trunk_degrees > POOR_TRUNK)
        list_fault(&list, "its trunk is turned", q->trunk_degrees, " degrees");
    if (r->keeps_contacts && q->hand_gap > POOR_HANDS * q->arm_length)
        list_fault(&list, "hands that should meet miss", 100 * q->hand_gap / q->arm_length, "% of an arm");
    if (list.text[0] && clip->info.name[0])
        snw_report_format(report, SNW_WARNING, "clip \"%s\" fits the rig poorly: %s", clip->info.name, list.text);
    else if (list.text[0])
        snw_report_format(report, SNW_WARNING, "the clip fits the rig poorly: %s", list.text);
}

bool snw_warn_of_poor_fit(const snw_retargeter *r, const snw_clip *clip, const snw_clip *result, snw_report *report,
                          snw_error *error) {
    if (!report || r->is_own_rig)
        return true;
    snw_retarget_quality quality = {0};
    if (!measure_fit(r, clip, result, false, &quality))
        return snw_fail_memory(error);
    report_fit(r, clip, &quality, report);
    return true;
}

snw_status snw_retargeter_measure(const snw_retargeter *retargeter, const snw_clip *clip, const snw_clip *result,
                                  snw_retarget_quality *quality, snw_report *report, snw_error *error) {
    if (!retargeter || !clip || !result || !quality)
        return snw_set_error(error, SNW_ERROR_ARGUMENT,
                             "measuring needs a retargeter, two clips and room for the result");
    if (!snw_skeleton_equal(clip->info.skeleton, retargeter->source.skeleton) ||
        !snw_skeleton_equal(result->info.skeleton, retargeter->target.skeleton))
        return snw_set_error(error, SNW_ERROR_ARGUMENT, "the clips are not for the retargeter's source and its target");
    if (quality->size < sizeof quality->size)
        return snw_set_error(error, SNW_ERROR_ARGUMENT, "set the size of the snw_retarget_quality first");
    snw_retarget_quality measured = {.size = quality->size};
    if (!measure_fit(retargeter, clip, result, true, &measured))
        return snw_set_memory_error(error);
    report_fit(retargeter, clip, &measured, report);
    memcpy(quality, &measured, SNW_MIN(quality->size, sizeof measured));
    return SNW_OK;
}
