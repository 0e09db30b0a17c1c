// Baking a clip through a retargeter.
#include "cook/rebake.h"
#include "cook/retarget_contacts.h"
#include "cook/retarget_quality.h"
#include "core/error.h"

// In leg lengths: hips that go further than this over the ground do more than sway.
#define MOST_SWAY 0.5f

typedef struct retarget_bake {
    const snw_retargeter *retargeter;
    const snw_clip *clip;
    snw_pose *from, *to;
    snw_footfalls falls;
    snw_foot_goals goals;  // none for a clip that is afloat
    snw_moved_parts moved; // only if some joint may rest
    int32_t led_root;      // a root bone that has no source, and so goes along under the hips, or SNW_NONE
    int32_t next_key;
} retarget_bake;

static void keep_rest_rotations(const retarget_bake *b, snw_pose *pose) {
    const snw_skeleton_desc *rig = &pose->skeleton->data;
    for (int32_t j = 0; j < rig->joint_count; j++) {
        const snw_drive *drive = &b->retargeter->drives[j];
        if (drive->may_rest && !b->moved.rotations[drive->source])
            snw_set_local_rotation(pose, j, rig->joints[j].rest.rotation);
    }
}

static void lead_root(const snw_humanoid *body, int32_t root, snw_pose *pose) {
    int32_t hips = body->joints[SNW_HIPS];
    snw_vec3 travel = snw_vec3_sub(snw_joint_position(pose, hips), snw_matrix_position(&body->matrices[hips]));
    travel = snw_across(travel, body->up);
    snw_move_joint(pose, root, travel);
    snw_move_joint(pose, hips, snw_vec3_scale(travel, -1));
    snw_carry_loose_joints(body, pose);
}

static void bake_retargeted(void *user, float seconds, snw_pose *out) {
    retarget_bake *b = user;
    const snw_retargeter *r = b->retargeter;
    int32_t key = b->next_key++;
    snw_clip_sample(b->clip, seconds, b->from);
    snw_retarget_body(r, b->from, out);
    if (b->moved.rotations)
        keep_rest_rotations(b, out);
    if (r->keeps_contacts) {
        if (!r->by_role)
            snw_upright_matrices(&r->source, b->from, b->from->scratch);
        snw_touches touches = snw_read_touches(r, b->clip, &b->falls, key, b->from->scratch);
        if (b->goals.keys) {
            snw_level_feet(r, &b->goals, out);
            snw_rest_on_floor(r, &touches, &b->goals.keys[key], out);
            snw_lift_trimmings(r, &touches, out);
        } else {
            snw_pose_model_matrices(out, out->scratch);
        }
        snw_place_hands(r, &touches, out);
    }
    if (b->led_root != SNW_NONE)
        lead_root(&r->target, b->led_root, out);
    snw_finish_retargeting(r, out);
}

// A clip that plays in place leaves the root bone alone, or a game would move the character by the sway of its hips.
static int32_t find_led_root(const retarget_bake *b) {
    enum { LOOKS = 16 };
    const snw_retargeter *r = b->retargeter;
    int32_t root = r->is_measured && !r->is_own_rig ? snw_find_root_bone(&r->target) : SNW_NONE;
    if (root == SNW_NONE || r->drives[root].source != SNW_NONE)
        return SNW_NONE;
    snw_vec3 first = {0};
    for (int32_t i = 0; i <= LOOKS; i++) {
        snw_clip_sample(b->clip, b->clip->info.duration * (float)i / LOOKS, b->from);
        snw_vec3 place =
            snw_across(snw_upright_position(&r->source, b->from, r->source.joints[SNW_HIPS]), r->source.up);
        if (i == 0)
            first = place;
        if (snw_vec3_distance(place, first) > MOST_SWAY * r->source.leg_length)
            return root;
    }
    return SNW_NONE;
}

static bool has_resting_joints(const snw_retargeter *r) {
    for (int32_t j = 0; j < r->target.skeleton->data.joint_count; j++)
        if (r->drives[j].may_rest)
            return true;
    return false;
}

// Returns the times to bake at, and finds the feet's goals for them if contacts are kept. NULL if memory runs out.
static const float *prepare_bake(retarget_bake *b, snw_arena *arena, int32_t *count) {
    const snw_retargeter *r = b->retargeter;
    b->led_root = find_led_root(b);
    if (has_resting_joints(r) && !snw_find_moved_parts(b->clip, arena, &b->moved))
        return NULL;
    if (r->keeps_contacts) {
        if (!snw_find_footfalls(b->clip, &r->source, arena, &b->falls))
            return NULL;
        bool has_floor = !snw_is_afloat(&r->source, &b->falls);
        if (has_floor && !snw_find_foot_goals(r, b->clip, &b->falls, b->from, b->to, arena, &b->goals))
            return NULL;
        *count = b->falls.count;
        return b->falls.times;
    }
    // By role, a straight line between two of the source's keys is a curve in the target's joints.
    if (r->by_role)
        return snw_contact_times(b->clip, arena, count);
    return snw_gather_key_times(b->clip, arena, count);
}

static snw_clip *run_bake(retarget_bake *b, snw_arena *arena, snw_error *error) {
    snw_clip_desc desc = snw_derived_clip_desc(b->clip, b->retargeter->target.skeleton);
    snw_root_key *keys = SNW_COPY(arena, snw_root_key, desc.root_keys, desc.root_key_count);
    int32_t count = 0;
    const float *times = NULL;
    if (b->from && b->to && keys)
        times = prepare_bake(b, arena, &count);
    if (!times) {
        snw_set_memory_error(error);
        return NULL;
    }
    for (int32_t k = 0; k < desc.root_key_count; k++)
        keys[k].motion = snw_retargeter_motion(b->retargeter, keys[k].motion);
    desc.root_keys = keys;
    desc.allocator = &arena->allocator;
    return snw_clip_bake(&desc, times, count, bake_retargeted, b, error);
}

snw_clip *snw_retargeter_bake(const snw_retargeter *retargeter, const snw_clip *clip, snw_error *error) {
    if (!clip || !snw_skeleton_equal(clip->info.skeleton, retargeter->source.skeleton)) {
        snw_set_error(error, SNW_ERROR_ARGUMENT, "the clip is not for the retargeter's source");
        return NULL;
    }
    snw_arena arena = snw_arena_make(&retargeter->arena.allocator);
    retarget_bake b = {.retargeter = retargeter,
                       .clip = clip,
                       .from = snw_pose_create(retargeter->source.skeleton, error),
                       .to = snw_pose_create(retargeter->target.skeleton, error)};
    snw_clip *result = run_bake(&b, &arena, error);
    snw_pose_destroy(b.from);
    snw_pose_destroy(b.to);
    snw_arena_free(&arena);
    return result;
}

snw_clip *snw_clip_retarget(const snw_clip *clip, const snw_skeleton *onto, const snw_retarget_desc *desc,
                            snw_error *error) {
    snw_retarget_desc data;
    const snw_skeleton *source = clip ? clip->info.skeleton : NULL;
    if (!SNW_READ_DESC(snw_retarget_desc, &data, desc, error) || !snw_check_retarget(source, onto, &data, error))
        return NULL;
    bool asks_for_change = data.map || data.contacts == SNW_CONTACTS_KEEP || !snw_is_zero_vector(data.source_up) ||
                           !snw_is_zero_vector(data.source_front);
    if (!asks_for_change && snw_skeleton_equal(source, onto))
        return snw_clip_retain(clip);
    data.size = sizeof data;
    if (!data.source_clip)
        data.source_clip = clip;
    snw_retargeter *retargeter = snw_retargeter_create(source, onto, &data, error);
    if (!retargeter)
        return NULL;
    snw_clip *result = snw_retargeter_bake(retargeter, clip, error);
    if (result && !snw_warn_of_poor_fit(retargeter, clip, result, data.report, error)) {
        snw_clip_destroy(result);
        result = NULL;
    }
    snw_retargeter_destroy(retargeter);
    return result;
}
