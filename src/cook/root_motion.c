// Taking a joint's travel over the ground out of a clip, so that the root times the pose is the motion that it had.
//
// At each key the root is put under the joint, and the joint is moved and turned back by as much. So is whatever lies
// beside it. That is done as far down the tree as it can be, under joints that stand still over the root:
//
//     Armature                rides
//       Root                  rides, unless it is keyed to keep up with the hips
//         Hips                is moved back
//           Spine ...         follows
//         Prop                is moved back
//         IK feet             rides, as it only holds others
//           Left foot         is moved back
//
// Moving the top joint back would take one track, but the body would then hang from a lever as long as the path. It
// would swing wide between keys, and in every blend with another clip.
#include "cook/root_motion.h"

#include "cook/heading.h"
#include "cook/rebake.h"
#include "core/error.h"
#include "pose/joints.h"
#include "sinew/limits.h"

enum { ALL_ROOT_AXES = SNW_ROOT_X | SNW_ROOT_Y | SNW_ROOT_Z | SNW_ROOT_YAW };

// Less than these is rounding: radians, and a share of a scale.
#define LEAST_TURN 1e-4f
#define LEAST_GROWTH 1e-3f

// A joint above the one that travels keeps up if it stays within this share of the rig's extent, and these radians.
#define KEEPING_DISTANCE 0.5f
#define KEEPING_ANGLE (SNW_PI / 2)

// Frames are doubled while root times pose strays between them by more than this many times the default precision.
// A clip may be off by five times between keys, and compression takes the fifth.
#define MOST_STRAYING 4

// In frames a second. Doubling stops at the first, and for a joint that is left behind at the second.
#define HIGHEST_RATE 100
#define USUAL_RATE 24

// In seconds. Two keys that are closer than this are a jump.
#define SHORTEST_INTERVAL 1e-4f

typedef enum treatment {
    RIDES,         // it keeps its first local transform, and so goes where the root does
    IS_MOVED_BACK, // its parent rides
    FOLLOWS,       // it keeps its local motion, below one that is moved back
} treatment;

typedef struct joint_plan {
    treatment treatment;
    bool moves;        // in model space
    bool changes_size; // or has none, so that what lies below it could not be moved back
    bool holds_motion; // one below it moves
    bool holds_bind;   // it or one below it has one
    snw_transform first;
    snw_matrix first_parent;
} joint_plan;

typedef struct extraction {
    const snw_clip *source;
    const snw_skeleton *skeleton;
    snw_axes axes;
    int32_t joint;
    uint32_t root_axes;   // snw_root_axis flags
    snw_path_fn *path_at; // in place of those, or NULL
    const void *path_user;
    snw_arena *arena;
    snw_pose *pose; // of the source, at the time in hand
    joint_plan *plans;

    const float *source_times;
    int32_t source_count;

    // The new clip's keys. Until baking, the path starts under the joint and not at the origin.
    float *times;
    snw_motion *path;
    int32_t key_count;
    int32_t next_key; // to be baked
} extraction;

// A joint in model space, without its scale.
typedef struct placement {
    snw_vec3 position;
    snw_quat rotation;
} placement;

static placement placement_of(const snw_pose *pose, int32_t joint) {
    return (placement){.position = snw_joint_position(pose, joint), .rotation = snw_model_rotation(pose, joint)};
}

static placement seen_from_root(placement model, snw_motion root, snw_axes axes) {
    snw_quat back = snw_quat_from_axis_angle(snw_up_vector(axes), -root.yaw);
    return (placement){.position = snw_turn_about_up(snw_vec3_sub(model.position, root.translation), -root.yaw, axes),
                       .rotation = snw_quat_mul(back, model.rotation)};
}

static float if_extracted(const extraction *e, snw_root_axis axis, float value) {
    return e->root_axes & axis ? value : 0;
}

// The root stands under the joint. Its height counts from the first frame, so that the pose keeps its own.
static bool find_path_under_joint(extraction *e) {
    snw_quat *rotations = SNW_NEW(e->arena, snw_quat, e->key_count);
    float *headings = SNW_NEW(e->arena, float, e->key_count);
    e->path = SNW_NEW(e->arena, snw_motion, e->key_count);
    if (e->arena->failed)
        return false;
    snw_vec3 up = snw_up_vector(e->axes);
    float first_height = 0;
    for (int32_t k = 0; k < e->key_count; k++) {
        snw_clip_sample(e->source, e->times[k], e->pose);
        placement model = placement_of(e->pose, e->joint);
        if (k == 0)
            first_height = snw_vec3_dot(model.position, up);
        snw_vec3 place = snw_add_scaled(model.position, up, -first_height);
        e->path[k].translation = (snw_vec3){if_extracted(e, SNW_ROOT_X, place.x), if_extracted(e, SNW_ROOT_Y, place.y),
                                            if_extracted(e, SNW_ROOT_Z, place.z)};
        rotations[k] = model.rotation;
    }
    snw_find_headings(rotations, e->key_count, snw_model_rotation(&e->skeleton->rest, e->joint), e->axes, headings);
    for (int32_t k = 0; k < e->key_count; k++)
        e->path[k].yaw = if_extracted(e, SNW_ROOT_YAW, headings[k]);
    return true;
}

static bool find_path(extraction *e) {
    if (!e->path_at)
        return find_path_under_joint(e);
    e->path = SNW_NEW(e->arena, snw_motion, e->key_count);
    for (int32_t k = 0; e->path && k < e->key_count; k++)
        e->path[k] = e->path_at(e->path_user, e->times[k]);
    return e->path != NULL;
}

static bool is_flat(snw_vec3 scale) {
    const float least = 1e-6f;
    return fabsf(scale.x) < least || fabsf(scale.y) < least || fabsf(scale.z) < least;
}

static void note_motion(const extraction *e, int32_t joint) {
    joint_plan *plan = &e->plans[joint];
    snw_transform local = snw_pose_joint(e->pose, joint);
    float shift = snw_vec3_distance(local.translation, plan->first.translation);
    if (shift * snw_matrix_largest_scale(&plan->first_parent) > e->source->info.precision)
        plan->moves = true;
    if (!plan->moves && snw_quat_angle(snw_turn_between(plan->first.rotation, local.rotation)) > LEAST_TURN)
        plan->moves = true;
    float growth = snw_vec3_distance(local.scale, plan->first.scale);
    if (growth > LEAST_GROWTH * snw_largest_component(plan->first.scale) || is_flat(local.scale))
        plan->changes_size = true;
}

// The joints below the one that travels always follow, so they need no study.
static void study_joints(extraction *e) {
    const snw_skeleton_desc *rig = &e->skeleton->data;
    snw_clip_sample(e->source, 0, e->pose);
    for (int32_t j = 0; j < rig->joint_count; j++) {
        int32_t parent = rig->joints[j].parent;
        if (parent == e->joint || (parent != SNW_NONE && e->plans[parent].treatment == FOLLOWS))
            e->plans[j].treatment = FOLLOWS;
        else
            e->plans[j] = (joint_plan){.first = snw_pose_joint(e->pose, j),
                                       .first_parent = snw_pose_model_matrix(e->pose, parent)};
    }
    for (int32_t k = 0; k < e->key_count; k++) {
        snw_clip_sample(e->source, e->times[k], e->pose);
        for (int32_t j = 0; j < rig->joint_count; j++)
            if (e->plans[j].treatment != FOLLOWS)
                note_motion(e, j);
    }
    for (int32_t b = 0; b < rig->bind_count; b++)
        e->plans[rig->binds[b].joint].holds_bind = true;
    for (int32_t j = rig->joint_count - 1; j >= 0; j--) {
        if (rig->joints[j].parent == SNW_NONE)
            continue;
        joint_plan *above = &e->plans[rig->joints[j].parent];
        above->holds_motion |= e->plans[j].moves || e->plans[j].holds_motion;
        above->holds_bind |= e->plans[j].holds_bind;
    }
    for (int32_t j = 0; j < rig->joint_count; j++)
        if (rig->joints[j].parent != SNW_NONE)
            e->plans[j].moves |= e->plans[rig->joints[j].parent].moves;
}

static bool keeps_up(const extraction *e, int32_t joint) {
    placement first = {0};
    for (int32_t k = 0; k < e->key_count; k++) {
        snw_clip_sample(e->source, e->times[k], e->pose);
        placement now = seen_from_root(placement_of(e->pose, joint), e->path[k], e->axes);
        if (k == 0)
            first = now;
        if (snw_vec3_distance(first.position, now.position) > KEEPING_DISTANCE * e->skeleton->data.extent)
            return false;
        if (snw_quat_angle(snw_turn_between(first.rotation, now.rotation)) > KEEPING_ANGLE)
            return false;
    }
    return true;
}

static treatment choose_treatment(const extraction *e, int32_t joint) {
    const joint_plan *plan = &e->plans[joint];
    int32_t parent = snw_parent_of(e->skeleton, joint);
    if (parent != SNW_NONE && e->plans[parent].treatment != RIDES)
        return FOLLOWS;
    if (joint == e->joint || plan->changes_size)
        return IS_MOVED_BACK;
    if (snw_is_below(e->skeleton, e->joint, joint))
        return plan->moves && keeps_up(e, joint) ? IS_MOVED_BACK : RIDES;
    if (plan->moves || e->skeleton->radius[joint] > 0)
        return IS_MOVED_BACK;
    // Lights, cameras and the nodes of skinned meshes have no bind, and are not worth a track.
    return plan->holds_bind && !plan->holds_motion ? IS_MOVED_BACK : RIDES;
}

static bool is_left_behind(const extraction *e, int32_t joint, placement from_root) {
    if (joint == e->joint || snw_is_below(e->skeleton, e->joint, joint))
        return false;
    return !e->plans[joint].moves || snw_vec3_length(from_root.position) > 2 * e->skeleton->data.extent;
}

// How far root times pose is from the source half way to key `k`, at worst, for a joint and all that it moves.
static float straying_before(const extraction *e, int32_t joint, int32_t k, bool counts_left_behind) {
    snw_motion from = e->path[k - 1];
    snw_motion to = e->path[k];
    const snw_motion roots[3] = {
        from,
        {.translation = snw_vec3_lerp(from.translation, to.translation, 0.5f), .yaw = (from.yaw + to.yaw) / 2},
        to};
    const float times[3] = {e->times[k - 1], (e->times[k - 1] + e->times[k]) / 2, e->times[k]};
    placement wanted[3];
    for (int i = 0; i < 3; i++) {
        snw_clip_sample(e->source, times[i], e->pose);
        wanted[i] = seen_from_root(placement_of(e->pose, joint), roots[i], e->axes);
    }
    if (!counts_left_behind && is_left_behind(e, joint, wanted[1]))
        return 0;
    snw_vec3 position = snw_vec3_lerp(wanted[0].position, wanted[2].position, 0.5f);
    snw_quat rotation = snw_quat_slerp(wanted[0].rotation, wanted[2].rotation, 0.5f);
    float angle = snw_quat_angle(snw_turn_between(rotation, wanted[1].rotation));
    // A limb is seldom stretched out, and seldom at right angles to the error.
    float lever = e->skeleton->reach[joint] / 2;
    return snw_vec3_distance(position, wanted[1].position) + angle * lever;
}

static bool strays(const extraction *e, double rate) {
    float most = MOST_STRAYING * snw_default_precision(e->skeleton);
    most = SNW_MAX(most, e->source->info.precision);
    for (int32_t j = 0; j < e->skeleton->data.joint_count; j++) {
        if (e->plans[j].treatment != IS_MOVED_BACK)
            continue;
        for (int32_t k = 1; k < e->key_count; k++) {
            bool is_jump = e->times[k] - e->times[k - 1] < SHORTEST_INTERVAL;
            if (!is_jump && straying_before(e, j, k, rate < USUAL_RATE) > most)
                return true;
        }
    }
    return false;
}

// The source's keys, and between them frames at a multiple of its own rate. Even keys so stay even.
static bool choose_times(extraction *e, double rate, int32_t capacity) {
    e->times = SNW_NEW(e->arena, float, capacity);
    if (!e->times)
        return false;
    e->key_count = 0;
    int32_t frame = 0;
    for (int32_t k = 0; k < e->source_count; k++) {
        for (;; frame++) {
            float time = (float)(e->source->grid.start + frame / rate);
            if (time > e->source_times[k] - SHORTEST_INTERVAL)
                break;
            if (k > 0 && time > e->times[e->key_count - 1] + SHORTEST_INTERVAL)
                e->times[e->key_count++] = time;
        }
        e->times[e->key_count++] = e->source_times[k];
    }
    return true;
}

// The root and the pose are each straight between keys, but their product curves.
static bool add_frames_while_straying(extraction *e) {
    const snw_grid *grid = &e->source->grid;
    double rate = grid->rate;
    while (rate < HIGHEST_RATE && strays(e, rate)) {
        rate *= 2;
        double capacity = (grid->duration - grid->start) * rate + 2 + e->source_count;
        if (capacity > SNW_MAX_KEYS || capacity * e->skeleton->data.joint_count > SNW_MAX_SAMPLES)
            return true;
        if (!choose_times(e, rate, (int32_t)capacity) || !find_path(e))
            return false;
    }
    return true;
}

static void bake_in_place(void *user, float seconds, snw_pose *out) {
    extraction *e = user;
    snw_clip_sample(e->source, seconds, e->pose);
    snw_pose_copy(e->pose, out);
    snw_motion root = e->path[e->next_key++];
    const snw_motion origin = {.yaw = 0};
    snw_matrix undo = snw_motion_matrix(snw_motion_between(root, origin, e->axes), e->axes);
    for (int32_t j = 0; j < e->skeleton->data.joint_count; j++) {
        const joint_plan *plan = &e->plans[j];
        if (plan->treatment == RIDES)
            snw_pose_set_joint(out, j, plan->first);
        if (plan->treatment != IS_MOVED_BACK)
            continue;
        snw_matrix parent = snw_pose_model_matrix(e->pose, snw_parent_of(e->skeleton, j));
        parent = snw_matrix_mul(&undo, &parent);
        snw_transform local = snw_change_parent(snw_pose_joint(e->pose, j), &parent, &plan->first_parent);
        // Far from the origin, subtracting the root first loses fewer digits than the matrices do.
        snw_vec3 from_root = seen_from_root(placement_of(e->pose, j), root, e->axes).position;
        snw_matrix to_parent = snw_inverse_of(&plan->first_parent);
        local.translation = snw_matrix_point(&to_parent, from_root);
        snw_pose_set_joint(out, j, local);
    }
}

// False if memory runs out.
static bool plan_extraction(extraction *e) {
    e->plans = SNW_NEW(e->arena, joint_plan, e->skeleton->data.joint_count);
    e->times = snw_gather_key_times(e->source, e->arena, &e->key_count);
    e->source_times = e->times;
    e->source_count = e->key_count;
    if (!e->pose || e->arena->failed || !find_path(e))
        return false;
    study_joints(e);
    for (int32_t j = 0; j < e->skeleton->data.joint_count; j++)
        e->plans[j].treatment = choose_treatment(e, j);
    return add_frames_while_straying(e);
}

static snw_clip *extract(extraction *e, snw_error *error) {
    snw_root_key *keys = plan_extraction(e) ? SNW_NEW(e->arena, snw_root_key, e->key_count) : NULL;
    if (!keys) {
        snw_set_memory_error(error);
        return NULL;
    }
    for (int32_t k = 0; k < e->key_count; k++)
        keys[k] = (snw_root_key){.time = e->times[k], .motion = snw_motion_between(e->path[0], e->path[k], e->axes)};
    snw_clip_desc desc = snw_derived_clip_desc(e->source, e->skeleton);
    desc.root_keys = keys;
    desc.root_key_count = e->key_count;
    return snw_clip_bake(&desc, e->times, e->key_count, bake_in_place, e, error);
}

// `e` has the caller's choices.
static snw_clip *run_extraction(extraction e, snw_error *error) {
    snw_arena arena = snw_arena_make(&e.source->allocator);
    e.skeleton = e.source->info.skeleton;
    e.axes = e.skeleton->data.axes;
    e.arena = &arena;
    e.pose = snw_pose_create(e.skeleton, error);
    snw_clip *result = extract(&e, error);
    snw_pose_destroy(e.pose);
    snw_arena_free(&arena);
    return result;
}

snw_clip *snw_clip_extract_path(const snw_clip *clip, int32_t joint, snw_path_fn *path_at, const void *user,
                                snw_error *error) {
    return run_extraction((extraction){.source = clip, .joint = joint, .path_at = path_at, .path_user = user}, error);
}

snw_clip *snw_clip_extract_root_motion(const snw_clip *clip, int32_t joint, uint32_t axes, snw_error *error) {
    const snw_skeleton *skeleton = clip->info.skeleton;
    if (!snw_has_joint(skeleton, joint) || axes > ALL_ROOT_AXES) {
        snw_set_error(error, SNW_ERROR_ARGUMENT,
                      "root motion needs a joint of the clip's skeleton, and snw_root_axis values");
        return NULL;
    }
    if (clip->info.root_key_count > 0) {
        snw_set_error(error, SNW_ERROR_ARGUMENT, "clip \"%s\" plays in place already", clip->info.name);
        return NULL;
    }
    uint32_t root_axes = axes != 0 ? axes : snw_ground_and_yaw(skeleton->data.axes);
    return run_extraction((extraction){.source = clip, .joint = joint, .root_axes = root_axes}, error);
}
