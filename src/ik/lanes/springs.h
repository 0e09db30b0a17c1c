// Springs that branch and collide. ik/springs.h has a bone's equation.
//
// A group is simulated in the space of its centre. Without one, that space has the world's axes and the character's
// origin, so it keeps its precision anywhere, and the origin's travel only adds to velocities.
//
// The time between two poses is cut into equal steps of a sixtieth of a second or less. Through them, a bone's head,
// its animated direction and the colliders all move in straight lines.

#define SPRING_STEPS_PER_SECOND 60
#define MOST_SPRING_STEPS 16
// A longer time counts as this, by which any spring that can be seen to move has settled.
#define LONGEST_SPRING_TIME 16.0f

typedef union bone_history {
    struct {
        p8 head, animated, bone; // the last two are from the head, and are zero until it has started
        p8 velocity;             // of its end
    };
    v8 floats[12];
} bone_history;

typedef struct spring_run {
    const snw_lanes *lanes;
    const snw_motion_lanes *motion;
    bool is_weighed; // in some lane
    m8 has_time;
    v8 per_second; // 0 without time
    v8 step_count, step_seconds;
    x8 to_world; // without the translation
    v8 world_scale;
    p8 travel; // the velocity of the character's origin

    // Of the group in hand.
    joint_path path;
    x8 from_world; // for gravity
    p8 air;        // the velocity of the air in its space
    size_t offset; // in each history, in bytes
} spring_run;

static void time_spring_run(spring_run *s) {
    const float rounding = 0.01f; // so that a sixtieth takes one step
    float counts[SNW_LANES];
    for (int lane = 0; lane < SNW_LANES; lane++) {
        float steps = SNW_MIN(s->motion->seconds[lane] * SPRING_STEPS_PER_SECOND - rounding, MOST_SPRING_STEPS - 1);
        counts[lane] = (float)((int32_t)steps + 1);
    }
    v8 seconds = v8_min(v8_load(s->motion->seconds), v8_set(LONGEST_SPRING_TIME));
    s->has_time = v8_at_most(v8_set(SNW_SHORTEST_STEP), seconds);
    s->per_second = v8_div(v8_zero_unless(s->has_time, v8_set(1)), v8_at_least(seconds, SNW_SHORTEST_STEP));
    s->step_count = v8_load(counts);
    s->step_seconds = v8_zero_unless(s->has_time, v8_div(seconds, s->step_count));
}

static void place_spring_run(spring_run *s) {
    x8_load(s->motion->worlds, &s->to_world);
    p8 origin = s->to_world.origin;
    v8 floats[SNW_SPRINGS_ORIGIN_FLOATS];
    load_lanes((const void *const *)s->motion->states, 0, SNW_SPRINGS_ORIGIN_FLOATS, floats);
    p8 old_origin = p8_select(v8_is_positive(floats[3]), (p8){floats[0], floats[1], floats[2]}, origin);
    s->travel = p8_bounded(p8_scale(p8_sub(origin, old_origin), s->per_second));
    const v8 kept[SNW_SPRINGS_ORIGIN_FLOATS] = {origin.x, origin.y, origin.z, v8_set(1)};
    store_lanes(s->motion->states, 0, SNW_SPRINGS_ORIGIN_FLOATS, kept);
    s->offset = SNW_SPRINGS_ORIGIN_FLOATS * sizeof(float);
    s->to_world.origin = p8_zero();
    s->world_scale = x8_scale_of(&s->to_world);
}

static void enter_spring_space(spring_run *s, int32_t center) {
    x8 top = s->to_world;
    s->from_world = x8_identity();
    s->air = p8_sub(p8_zero(), s->travel);
    if (center != SNW_NONE) {
        x8 in_model, in_world;
        matrix_under(s->lanes, center, SNW_NONE, &in_model);
        x8_invert(&in_model, &top);
        x8_mul(&s->to_world, &in_model, &in_world);
        x8_invert(&in_world, &s->from_world);
        s->air = p8_zero();
    }
    start_path(&s->path, s->lanes, &top);
}

static void move_collider(spring_run *s, const snw_spring_collider *collider, moving_collider *out) {
    collider_place *before = &out->before;
    place_collider(&s->path, collider, s->motion, &out->now);
    load_lanes((const void *const *)s->motion->states, s->offset, PLACE_FLOATS, before->floats);
    m8 has_moved = m8_and(s->has_time, v8_is_positive(before->is_visible));
    before->first = p8_select(has_moved, before->first, out->now.first);
    before->second = p8_select(has_moved, before->second, out->now.second);
    store_lanes(s->motion->states, s->offset, PLACE_FLOATS, out->now.floats);
}

static void move_colliders(spring_run *s, const snw_bone_group *group, collider_set *out) {
    out->group = group;
    out->histories = (const void *const *)s->motion->states;
    out->offset = s->offset;
    for (int32_t i = 0; i < group->collider_count; i++) {
        moving_collider spare;
        move_collider(s, &group->colliders[i], i < COLLIDERS_AT_HAND ? &out->at_hand[i] : &spare);
        if (i >= COLLIDERS_AT_HAND)
            store_lanes(s->motion->states, s->offset + PLACE_FLOATS * sizeof(float), PLACE_FLOATS, spare.before.floats);
        s->offset += SNW_SPRINGS_COLLIDER_FLOATS * sizeof(float);
    }
}

// A step changes an offset by `rate * of_rate + acceleration * of_change`, and a rate likewise. This is the (1, 2) Pade
// approximant of the exact solution: right to the third order, and stable however stiff or damped the spring is.
typedef struct step_factors {
    v8 of_rate, of_change;
} step_factors;

static LANE_INLINE step_factors find_step_factors(v8 seconds, float stiffness, float resistance) {
    const v8 one = v8_set(1);
    v8 trace = v8_scale(seconds, -resistance);
    v8 determinant = v8_scale(v8_mul(seconds, seconds), stiffness);
    v8 p = v8_sub(one, v8_scale(determinant, 1 / 6.0f));
    v8 q = v8_sub(v8_scale(trace, 1 / 6.0f), v8_set(2 / 3.0f));
    v8 r = v8_mul_add(q, trace, p);
    v8 q_determinant = v8_mul(q, determinant);
    v8 factor = v8_div(seconds, v8_mul_add(p, r, v8_mul(q, q_determinant)));
    return (step_factors){.of_rate = v8_mul(factor, v8_sub(r, v8_scale(q_determinant, 1 / 6.0f))),
                          .of_change = v8_mul(v8_mul(factor, seconds), v8_sub(v8_scale(p, -1 / 6.0f), q))};
}

// What stays the same through the steps of one bone. Velocities here are in the group's space.
typedef struct bone_motion {
    p8 head, animated; // in this pose
    p8 head_velocity, animated_velocity;
    p8 force; // gravity, and the drag on a particle that keeps to its animated place
    step_factors step;
    v8 radius;
} bone_motion;

// The bone's tension pulls half along its old direction, which is done here, and half along its new, when its velocity
// is squared up. Otherwise the swing would depend on the step. The first half gives way to plain shortening in a step
// that would stretch the bone a great deal, where it would overshoot.
static LANE_INLINE void keep_length(bone_sweep *sweep, v8 steps_per_second) {
    v8 stretch = v8_sub(p8_length(sweep->bone), sweep->length);
    v8 squared = v8_mul(sweep->length, sweep->length);
    v8 pull = v8_mul(stretch, v8_fraction(squared, v8_mul_add(stretch, stretch, squared)));
    p8 back = p8_scale(p8_normalize(sweep->old_bone), v8_sub(v8_set(0), pull));
    sweep->bone = p8_scale(p8_normalize(p8_add(sweep->bone, back)), sweep->length);
    sweep->velocity = p8_bounded(p8_add_scaled(sweep->velocity, back, steps_per_second));
}

static LANE_INLINE void limit_bone(bone_sweep *sweep, const snw_spring_bone *bone, const bone_motion *motion,
                                   p8 animated) {
    if (bone->least_cosine > -1)
        push_bone(sweep, m8_set(true), p8_normalize(animated), v8_scale(sweep->length, bone->least_cosine),
                  motion->animated_velocity);
}

// Takes `state` from the last pose to this one.
static void step_bone(const spring_run *s, const collider_set *colliders, const snw_spring_bone *bone,
                      const bone_motion *motion, bone_history *state) {
    const p8 old_head = state->head, old_animated = state->animated;
    const v8 resistance = v8_set(-(bone->friction + bone->drag)), stiffness = v8_set(-bone->stiffness);
    bone_sweep sweep;
    sweep.finish = v8_set(0);
    sweep.per_second = s->per_second;
    sweep.length = p8_length(motion->animated);
    sweep.radius = motion->radius;
    for (int step = 0; step < MOST_SPRING_STEPS; step++) {
        m8 is_active = v8_less(v8_set((float)step), s->step_count);
        if (!m8_any(is_active))
            break;
        p8 offset = p8_sub(state->bone, state->animated);
        p8 rate = p8_sub(state->velocity, motion->animated_velocity);
        p8 acceleration = p8_add_scaled(p8_add_scaled(motion->force, offset, stiffness), rate, resistance);
        p8 jerk = p8_add_scaled(p8_scale(rate, stiffness), acceleration, resistance);
        offset = p8_add_scaled(p8_add_scaled(offset, rate, motion->step.of_rate), acceleration, motion->step.of_change);
        p8 gain = p8_add_scaled(p8_scale(acceleration, motion->step.of_rate), jerk, motion->step.of_change);

        sweep.start = sweep.finish;
        sweep.finish = v8_div(v8_set((float)(step + 1)), s->step_count);
        sweep.old_head = state->head;
        sweep.old_bone = state->bone;
        sweep.head = p8_lerp(old_head, motion->head, sweep.finish);
        p8 animated = p8_lerp(old_animated, motion->animated, sweep.finish);
        sweep.bone = p8_bounded(p8_add(animated, offset));
        sweep.velocity = p8_add(state->velocity, gain);
        keep_length(&sweep, v8_mul(s->per_second, s->step_count));
        limit_bone(&sweep, bone, motion, animated);
        if (colliders->group->collider_count > 0)
            collide_bone(&sweep, is_active, colliders);

        p8 swinging = p8_across(p8_sub(sweep.velocity, motion->head_velocity), p8_normalize(sweep.bone));
        state->velocity =
            p8_select(m8_and(is_active, s->has_time), p8_add(motion->head_velocity, swinging), state->velocity);
        state->bone = p8_select(is_active, sweep.bone, state->bone);
        state->head = sweep.head;
        state->animated = animated;
    }
}

// A bone starts on its animated place and moves with the character. Without time it keeps its offset from that place.
static LANE_INLINE void resume_bone(const spring_run *s, const bone_motion *motion, bone_history *state) {
    load_lanes((const void *const *)s->motion->states, s->offset, SNW_COUNT_OF(state->floats), state->floats);
    m8 goes_on = m8_and(p8_has_length(state->bone), p8_is_usable(state->velocity));
    m8 moves = m8_and(goes_on, s->has_time);
    p8 offset = p8_select(goes_on, p8_sub(state->bone, state->animated), p8_zero());
    state->head = p8_select(moves, state->head, motion->head);
    state->animated = p8_select(moves, state->animated, motion->animated);
    state->bone = p8_add(state->animated, offset);
    state->velocity = p8_select(goes_on, p8_add(state->velocity, s->air), p8_zero());
}

// A hidden bone starts afresh when it is shown again.
static LANE_INLINE void keep_bone(const spring_run *s, const bone_motion *motion, m8 is_visible, bone_history *state) {
    state->head = motion->head;
    state->animated = motion->animated;
    state->bone = p8_select(is_visible, state->bone, p8_zero());
    p8 velocity = p8_sub(state->velocity, s->air);
    state->velocity = (p8){v8_drop_dust(velocity.x), v8_drop_dust(velocity.y), v8_drop_dust(velocity.z)};
    store_lanes(s->motion->states, s->offset, SNW_COUNT_OF(state->floats), state->floats);
}

static void swing_spring_bone(spring_run *s, const collider_set *colliders, const snw_spring_bone *bone) {
    const snw_lanes *lanes = s->lanes;
    x8 parent, into_parent;
    matrix_on_path(&s->path, snw_parent_of(lanes->skeleton, bone->at.joint), bone->at.level - 1, &parent);
    local_transform local = transform_of(lanes, bone->at.joint);
    p8 own = vector_out_of(&local, bone->child == SNW_NONE ? p8_set(bone->end) : translation_of(lanes, bone->child));
    bone_motion motion;
    motion.head = p8_bounded(x8_point(&parent, local.translation));
    motion.animated = p8_bounded(x8_vector(&parent, own));
    m8 is_visible = m8_and(x8_invert(&parent, &into_parent), p8_has_length(motion.animated));

    bone_history state;
    resume_bone(s, &motion, &state);
    motion.head_velocity = p8_scale(p8_sub(motion.head, state.head), s->per_second);
    motion.animated_velocity =
        p8_add_scaled(motion.head_velocity, p8_sub(motion.animated, state.animated), s->per_second);
    motion.force = p8_scale(p8_sub(s->air, motion.animated_velocity), v8_set(bone->drag));
    if (!snw_is_zero_vector(bone->gravity))
        motion.force = p8_add_scaled(motion.force, x8_vector(&s->from_world, p8_set(bone->gravity)), s->world_scale);
    motion.step = find_step_factors(s->step_seconds, bone->stiffness, bone->friction + bone->drag);
    motion.radius = v8_set(0);
    if (colliders->group->collider_count > 0) {
        v8 radius = v8_scale(v8_mul(x8_scale_of(&parent), p8_largest(local.scale)), bone->radius);
        motion.radius = v8_min(radius, v8_set(SNW_MAX_MAGNITUDE));
    }
    step_bone(s, colliders, bone, &motion, &state);

    q8 turn = q8_between(own, p8_bounded(x8_vector(&into_parent, state.bone)));
    q8 rotation = q8_unit_or(q8_mul(turn, local.rotation), local.rotation);
    store_rotation(lanes, bone->at.joint, q8_select(is_visible, rotation, local.rotation));
    cut_path(&s->path, bone->at.level);
    keep_bone(s, &motion, is_visible, &state);
    if (s->is_weighed) {
        const v8 noted[4] = {local.rotation.x, local.rotation.y, local.rotation.z, local.rotation.w};
        store_lanes(s->motion->states, s->offset + sizeof state.floats / SNW_LANES, 4, noted);
    }
    s->offset += SNW_SPRINGS_BONE_FLOATS * sizeof(float);
}

// Each bone has hung from the one above it before that was weighed, so the weight does not change the simulation.
static void weigh_springs(const snw_lanes *lanes, const snw_spring_plan *plan, const snw_motion_lanes *motion) {
    size_t end = SNW_SPRINGS_ORIGIN_FLOATS;
    for (int32_t g = 0; g < plan->group_count; g++) {
        const snw_bone_group *group = &plan->groups[g];
        end += (size_t)group->collider_count * SNW_SPRINGS_COLLIDER_FLOATS;
        for (int32_t i = 0; i < group->bone_count; i++) {
            end += SNW_SPRINGS_BONE_FLOATS;
            v8 noted[4];
            load_lanes((const void *const *)motion->states, (end - 4) * sizeof(float), 4, noted);
            weigh_rotation(lanes, group->bones[i].at.joint, (q8){noted[0], noted[1], noted[2], noted[3]},
                           v8_load(motion->weights));
        }
    }
}

static void solve_springs(const snw_lanes *lanes, const snw_spring_plan *plan, const snw_motion_lanes *motion) {
    spring_run s;
    s.lanes = lanes;
    s.motion = motion;
    s.is_weighed = m8_any(v8_less(v8_load(motion->weights), v8_set(1)));
    time_spring_run(&s);
    place_spring_run(&s);
    collider_set colliders;
    for (int32_t g = 0; g < plan->group_count; g++) {
        const snw_bone_group *group = &plan->groups[g];
        if (g == 0 || group->center != plan->groups[g - 1].center)
            enter_spring_space(&s, group->center);
        move_colliders(&s, group, &colliders);
        for (int32_t i = 0; i < group->bone_count; i++)
            swing_spring_bone(&s, &colliders, &group->bones[i]);
    }
    if (s.is_weighed)
        weigh_springs(lanes, plan, motion);
}
