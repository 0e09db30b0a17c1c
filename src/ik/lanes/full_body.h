// Full-body IK: measuring a humanoid, giving its trunk a posture, and then solving each limb in closed form.
//
// The weight takes the trunk and the arms back toward the animation before the legs are solved. Legs that were blended
// like the rest would take the feet through the floor half way into a crouch.

typedef struct given_goal {
    bool is_given;
    p8 point;
    v8 weight; // 0 if it is not given
} given_goal;

// The joints above the legs that are turned, to be weighed when all of them have been.
typedef struct turned_joints {
    int32_t count;
    int32_t joints[SNW_MOST_TRUNK_JOINTS + 8]; // with a neck, a head, and three for each arm
    q8 animated[SNW_MOST_TRUNK_JOINTS + 8];
} turned_joints;

// What a leg must remember from before the pelvis moves.
typedef struct leg_memory {
    end_axes foot; // in model space
    p8 own_lower;  // as for measure_limb
} leg_memory;

static given_goal read_goal(const snw_full_body_plan *plan, const snw_body_goals *goals, int32_t goal) {
    if (plan->goal_joints[goal] == SNW_NONE)
        return (given_goal){.is_given = false, .point = p8_zero(), .weight = v8_set(0)};
    return (given_goal){
        .is_given = true, .point = p8_load(&goals->points[goal]), .weight = v8_load(goals->goal_weights[goal])};
}

// A far target would be gone by the time that its weight had left 0, so it is brought within `most` first.
static p8 weigh_target(p8 animated, const given_goal *goal, v8 most) {
    return p8_add_scaled(animated, p8_at_most(p8_sub(goal->point, animated), most), goal->weight);
}

static void note_joint(const snw_lanes *lanes, turned_joints *turned, int32_t joint) {
    SNW_ASSERT(turned->count < SNW_COUNT_OF(turned->joints));
    turned->joints[turned->count] = joint;
    turned->animated[turned->count++] = rotation_of(lanes, joint);
}

// Measuring

// An arm ends at the joint that has its target, which may be a finger or a prop.
static snw_two_bone reaching_bones(const snw_full_body_plan *plan, int side) {
    snw_two_bone bones = plan->arms[side].bones;
    if (plan->goal_joints[SNW_GOAL_HAND + side] != SNW_NONE)
        bones.end = plan->goal_joints[SNW_GOAL_HAND + side];
    return bones;
}

static void measure_body_arm(const snw_lanes *lanes, const snw_full_body_plan *plan, const trunk_shape *trunk, int side,
                             limb_measure *arm) {
    snw_two_bone bones = reaching_bones(plan, side);
    arm->root = place_below(lanes, &trunk->chest, plan->chest.joint, bones.root);
    arm->middle = place_below(lanes, &trunk->chest, plan->chest.joint, bones.middle);
    arm->end = place_below(lanes, &trunk->chest, plan->chest.joint, bones.end);
    finish_limb_measure(&arm_range, arm);
}

static void measure_body_leg(const snw_lanes *lanes, const snw_full_body_plan *plan, const trunk_shape *trunk, int side,
                             limb_measure *leg, leg_memory *memory) {
    const snw_two_bone *bones = &plan->legs[side].bones;
    int32_t above_knee = snw_parent_of(lanes->skeleton, bones->middle);
    x8 thigh;
    descend(lanes, &trunk->hips, plan->hips.joint, above_knee, &thigh);
    local_transform knee = transform_of(lanes, bones->middle);
    leg->root = place_below(lanes, &trunk->hips, plan->hips.joint, bones->root);
    leg->middle = x8_point(&thigh, knee.translation);
    if (plan->legs[side].has_loose_end) {
        x8 to_thigh;
        x8_invert(&thigh, &to_thigh);
        leg->end = position_under(lanes, bones->end, SNW_NONE);
        memory->own_lower = p8_bounded(x8_vector(&to_thigh, p8_sub(leg->end, leg->middle)));
    } else {
        x8 above_foot;
        descend(lanes, &thigh, above_knee, snw_parent_of(lanes->skeleton, bones->end), &above_foot);
        leg->end = x8_point(&above_foot, translation_of(lanes, bones->end));
        memory->own_lower = vector_out_of(&knee, position_under(lanes, bones->end, bones->middle));
        v8 m[3][4];
        rotation_matrix(rotation_of(lanes, bones->end), m);
        memory->foot.x = x8_vector(&above_foot, (p8){m[0][0], m[1][0], m[2][0]});
        memory->foot.y = x8_vector(&above_foot, (p8){m[0][1], m[1][1], m[2][1]});
    }
    finish_limb_measure(&leg_range, leg);
}

// A thigh that is already raised leaves the pelvis less room to tip toward it.
static void spare_the_hips(const snw_full_body_plan *plan, body_task *task) {
    const float tightest = 0.6f, free_from = 0.8f; // as cosines: none at 127 degrees, and all of it up to 78
    p8 up = direction_of(&task->trunk.hips, plan->hips.up);
    v8 openness = v8_set(1);
    for (int side = 0; side < 2; side++) {
        const limb_measure *leg = &task->feet[side].leg;
        openness = v8_min(openness, p8_dot(p8_normalize(p8_sub(leg->root, leg->middle)), up));
    }
    angle_room *room = &task->trunk.pelvis[PITCH];
    room->high = v8_mul(room->high, v8_fraction(v8_add(openness, v8_set(tightest)), v8_set(free_from)));
}

static void measure_body(const snw_lanes *lanes, const snw_full_body_plan *plan, body_task *task,
                         leg_memory memories[2]) {
    trunk_shape *trunk = &task->trunk;
    measure_trunk_joints(lanes, plan, trunk);
    const x8 *hips = &trunk->hips;
    v8 handedness = p8_dot(hips->axes[0], p8_cross(hips->axes[1], hips->axes[2]));
    p8 shoulders = p8_zero();
    for (int side = 0; side < 2; side++) {
        limb_measure *arm = &task->hands[side].arm;
        arm->root = trunk->chest.origin;
        if (plan->arms[side].bones.root != SNW_NONE)
            measure_body_arm(lanes, plan, trunk, side, arm);
        if (plan->has_legs)
            measure_body_leg(lanes, plan, trunk, side, &task->feet[side].leg, &memories[side]);
        arm->side = v8_flip(v8_set(side == 0 ? plan->left_sign : -plan->left_sign), handedness);
        task->feet[side].leg.side = arm->side;
        shoulders = p8_add_scaled(shoulders, arm->root, v8_set(0.5f));
    }
    task->has_legs = plan->has_legs;
    task->leg_length = v8_set(0);
    trunk->pivot = hips->origin;
    if (plan->has_legs) {
        task->leg_length = v8_scale(v8_add(task->feet[0].leg.length, task->feet[1].leg.length), 0.5f);
        trunk->pivot = p8_lerp(task->feet[0].leg.root, task->feet[1].leg.root, v8_set(0.5f));
    }
    orient_trunk(lanes, plan, shoulders, trunk);
    if (plan->has_legs)
        spare_the_hips(plan, task);
}

// Goals

static void set_trunk_goals(const snw_lanes *lanes, const snw_full_body_plan *plan, const snw_body_goals *goals,
                            v8 furthest, body_task *task) {
    task->has_trunk_goal = false;
    for (int32_t i = SNW_GOAL_HIPS; i <= SNW_GOAL_HEAD; i++) {
        given_goal given = read_goal(plan, goals, i);
        trunk_goal *goal = &task->on_trunk[i];
        goal->weight = given.weight;
        goal->carrier = SNW_NONE;
        if (!given.is_given)
            continue;
        int32_t joint = plan->goal_joints[i];
        task->has_trunk_goal = true;
        goal->carrier = plan->trunk_count - 1;
        while (plan->trunk[goal->carrier] > joint) // parents come before their children
            goal->carrier--;
        goal->animated = place_below(lanes, &task->trunk.hips, plan->hips.joint, joint);
        goal->target = weigh_target(goal->animated, &given, furthest);
    }
}

static void set_hand_goal(const given_goal *given, v8 furthest, hand_goal *hand) {
    hand->is_given = given->is_given;
    if (!given->is_given)
        return;
    limb_measure *arm = &hand->arm;
    hand->weight = given->weight;
    hand->target = weigh_target(arm->end, given, furthest);
    // An arm that the animation holds straight may stay so only near there.
    v8 strayed = distance_from_animation(arm->end, hand->target, arm->length);
    arm->extension = v8_mul_add(v8_sub(v8_set(arm_range.comfortable), arm->extension), strayed, arm->extension);
}

static void set_foot_goals(const snw_lanes *lanes, const snw_full_body_plan *plan, const snw_body_goals *goals,
                           v8 furthest, body_task *task) {
    const trunk_shape *trunk = &task->trunk;
    v8 sent[2];
    v8 height = v8_set(0); // of the hip joints over the lowest that an ankle is or goes
    for (int side = 0; side < 2; side++) {
        foot_goal *foot = &task->feet[side];
        given_goal given = read_goal(plan, goals, SNW_GOAL_FOOT + side);
        foot->target = foot->leg.end;
        if (given.is_given) {
            int32_t joint = plan->goal_joints[SNW_GOAL_FOOT + side];
            if (joint != plan->legs[side].bones.end)
                given.point = p8_add(given.point, p8_sub(foot->leg.end, position_under(lanes, joint, SNW_NONE)));
            foot->target = weigh_target(foot->leg.end, &given, furthest);
        }
        p8 span = p8_at_most(p8_sub(foot->target, foot->leg.root), v8_scale(foot->leg.length, FOOT_PULL));
        foot->anchor = p8_add(foot->leg.root, span);
        sent[side] = p8_distance(foot->anchor, foot->leg.end);
        p8 animated = p8_sub(foot->leg.end, foot->leg.root);
        foot->line = p8_normalize(animated);
        foot->shortest = v8_min(p8_length(animated), v8_scale(foot->leg.length, SHORTEST_STANDING_LEG));
        foot->standing = v8_rest_of(distance_from_animation(foot->leg.end, foot->target, foot->leg.length));
        height = v8_max(height, p8_dot(p8_sub(trunk->pivot, foot->leg.end), trunk->up));
        height = v8_max(height, p8_dot(p8_sub(trunk->pivot, foot->anchor), trunk->up));
    }
    for (int side = 0; side < 2; side++)
        task->feet[side].firmness =
            v8_rest_of(v8_fraction(v8_sub(sent[side], sent[1 - side]), v8_scale(task->leg_length, 0.2f)));
    task->deepest = v8_at_least(v8_sub(height, v8_scale(task->leg_length, LOWEST_CROUCH)), 0);
}

// Turning joints

// By a turn's vector in model space. `chest` is that joint's matrix as it now is.
static void turn_above_chest(const snw_lanes *lanes, const snw_full_body_plan *plan, const x8 *chest, int32_t joint,
                             p8 turn) {
    m8 turns = p8_has_length(turn);
    if (!m8_any(turns))
        return;
    x8 parent;
    descend(lanes, chest, plan->chest.joint, snw_parent_of(lanes->skeleton, joint), &parent);
    q8 old = rotation_of(lanes, joint);
    store_rotation(lanes, joint,
                   q8_select(turns, q8_unit_or(q8_mul(turn_within(&parent, q8_from_turn(turn)), old), old), old));
}

// The head stays a little more level than the chest, and the neck takes it the rest of the way to a target.
static void turn_head(const snw_lanes *lanes, const snw_full_body_plan *plan, const body_task *task, const x8 *chest,
                      p8 lean, turned_joints *turned) {
    const float levelling = 0.45f, neck_limit = 40 * DEGREE;
    const trunk_goal *goal = &task->on_trunk[SNW_GOAL_HEAD];
    if (plan->neck != SNW_NONE && plan->goal_joints[SNW_GOAL_HEAD] > plan->neck) {
        p8 neck = place_below(lanes, chest, plan->chest.joint, plan->neck);
        p8 bone = p8_sub(place_below(lanes, chest, plan->chest.joint, plan->goal_joints[SNW_GOAL_HEAD]), neck);
        p8 turn = p8_cross(p8_normalize(bone), soft_direction(p8_sub(goal->target, neck), p8_length(bone)));
        note_joint(lanes, turned, plan->neck);
        turn_above_chest(lanes, plan, chest, plan->neck, p8_scale(p8_at_most(turn, v8_set(neck_limit)), goal->weight));
    }
    note_joint(lanes, turned, plan->head);
    turn_above_chest(lanes, plan, chest, plan->head, p8_scale(lean, v8_set(-levelling)));
}

// The collar bone follows the arm as that leaves the animation, and gives a little more when the arm is too short.
static void turn_collar(const snw_lanes *lanes, const snw_full_body_plan *plan, const x8 *chest, int side,
                        const hand_goal *hand, p8 animated_span) {
    const float following = 0.15f, straining = 0.15f, limit = 25 * DEGREE;
    const snw_body_limb *arm = &plan->arms[side];
    p8 shoulder = place_below(lanes, chest, plan->chest.joint, arm->bones.root);
    p8 bone = p8_normalize(p8_sub(shoulder, place_below(lanes, chest, plan->chest.joint, arm->collar)));
    p8 span = p8_sub(hand->target, shoulder);
    p8 toward = soft_direction(span, hand->arm.length);
    v8 excess = v8_sub(p8_length(span), comfortable_reach(hand));
    v8 strain = v8_fraction(excess, v8_scale(hand->arm.length, 0.1f));
    p8 pull = p8_scale(p8_sub(toward, soft_direction(animated_span, hand->arm.length)), v8_set(following));
    pull = p8_add_scaled(pull, toward, v8_scale(strain, straining));
    turn_above_chest(lanes, plan, chest, arm->collar,
                     p8_scale(p8_at_most(p8_cross(bone, pull), v8_set(limit)), hand->weight));
}

// An arm that hangs goes on hanging as the trunk stoops.
static void let_arm_hang(const snw_lanes *lanes, const snw_full_body_plan *plan, const body_task *task, const x8 *chest,
                         int side, v8 stoop) {
    const float share = 0.6f;
    const limb_measure *arm = &task->hands[side].arm;
    v8 hanging = v8_at_least(p8_dot(p8_normalize(p8_sub(arm->root, arm->middle)), task->trunk.up), 0);
    p8 left = axes_of_part(chest, &plan->chest, v8_set(1)).outward;
    turn_above_chest(lanes, plan, chest, plan->arms[side].bones.root,
                     p8_scale(left, v8_scale(v8_mul(stoop, hanging), -share)));
}

static void solve_body_arm(const snw_lanes *lanes, const snw_full_body_plan *plan, const snw_body_goals *goals,
                           const body_task *task, const x8 *chest, int side) {
    const hand_goal *hand = &task->hands[side];
    given_goal given = read_goal(plan, goals, SNW_GOAL_HAND + side);
    given_goal elbow = read_goal(plan, goals, SNW_GOAL_ELBOW + side);
    snw_two_bone bones = reaching_bones(plan, side);
    x8 parent, to_parent;
    descend(lanes, chest, plan->chest.joint, snw_parent_of(lanes->skeleton, bones.root), &parent);
    m8 is_visible = x8_invert(&parent, &to_parent);
    body_axes axes = axes_of_part(chest, &plan->chest, hand->arm.side);
    limb_order order = {.target = given.point,
                        .middle = along_axes(&axes, arm_range.middle),
                        .bend = along_axes(&axes, arm_range.bend),
                        .slope = v8_set(ARM_SLOPE),
                        .extension = hand->arm.extension,
                        .naturalness = v8_set(1),
                        .pole = elbow.is_given ? &elbow.point : NULL,
                        .pole_weight = elbow.weight};
    v8 weight = given.weight;
    if (!given.is_given) { // the elbow turns about a hand that stays
        order.target = place_below(lanes, chest, plan->chest.joint, bones.end);
        order.pole_weight = v8_set(1);
        weight = elbow.weight;
    }
    q8 root = rotation_of(lanes, bones.root);
    local_transform middle = transform_of(lanes, bones.middle);
    p8 own_lower = vector_out_of(&middle, position_under(lanes, bones.end, bones.middle));
    reach_within_range(lanes, &bones, &to_parent, own_lower, &arm_range, &order);
    weigh_rotation(lanes, bones.root, root, v8_zero_unless(is_visible, weight));
    weigh_rotation(lanes, bones.middle, middle.rotation, v8_zero_unless(is_visible, weight));
}

static void turn_upper_body(const snw_lanes *lanes, const snw_full_body_plan *plan, const snw_body_goals *goals,
                            const body_task *task, const body_posture *posture, const bent_trunk *bent,
                            turned_joints *turned) {
    const trunk_shape *trunk = &task->trunk;
    x8 chest;
    descend(lanes, &trunk->parents[0], snw_parent_of(lanes->skeleton, plan->hips.joint), plan->chest.joint, &chest);
    v8 angles[TRUNK_ANGLES];
    for (int i = 0; i < TRUNK_ANGLES; i++)
        angles[i] = within_trunk_room(trunk, i, posture->angles[i]);
    if (plan->head != SNW_NONE)
        turn_head(lanes, plan, task, &chest, lean_axis(trunk, angles), turned);
    for (int side = 0; side < 2; side++) {
        const snw_body_limb *arm = &plan->arms[side];
        const hand_goal *hand = &task->hands[side];
        if (arm->bones.root == SNW_NONE)
            continue;
        note_joint(lanes, turned, arm->bones.root);
        note_joint(lanes, turned, arm->bones.middle);
        if (hand->is_given && arm->collar != SNW_NONE) {
            note_joint(lanes, turned, arm->collar);
            p8 span = q8_rotate(bent->turns[trunk->count - 1], p8_sub(hand->arm.end, hand->arm.root));
            turn_collar(lanes, plan, &chest, side, hand, span);
        }
        v8 freedom = hand->is_given ? v8_rest_of(hand->weight) : v8_set(1);
        v8 stoop = v8_mul(v8_at_least(angles[PITCH], 0), freedom);
        if (m8_any(v8_is_positive(stoop)))
            let_arm_hang(lanes, plan, task, &chest, side, stoop);
        if (hand->is_given || plan->goal_joints[SNW_GOAL_ELBOW + side] != SNW_NONE)
            solve_body_arm(lanes, plan, goals, task, &chest, side);
    }
}

// Adds a move in model space to a translation, given the way into its parent's space.
static p8 moved_translation(p8 translation, const x8 *to_parent, p8 move, m8 wanted) {
    p8 moved = p8_add(translation, x8_vector(to_parent, move));
    return p8_select(m8_and(wanted, p8_is_usable(moved)), moved, translation);
}

// A foot keeps its rotation in model space. One that is sent away does so only as far as an ankle turns.
static void keep_foot_level(const snw_lanes *lanes, const snw_two_bone *bones, const x8 *to_parent,
                            const leg_memory *memory, v8 sent) {
    // Sines of half the turn from the animation: 100 degrees for a foot that stays, and 50 for one that is sent far.
    const float planted_limit = 0.77f, sent_limit = 0.42f;
    q8 animated = rotation_of(lanes, bones->end);
    end_axes axes = {.x = x8_vector(to_parent, memory->foot.x), .y = x8_vector(to_parent, memory->foot.y)};
    turn_end(lanes, bones, &axes, m8_set(true));
    q8 level = rotation_of(lanes, bones->end);
    q8 turn = q8_mul(level, q8_inverse(animated));
    // Half a turn could be taken either way round, so the limit closes as that nears.
    v8 limit = v8_min(v8_lerp(v8_set(planted_limit), v8_set(sent_limit), sent), v8_scale(v8_abs(turn.w), 1.25f));
    m8 exceeds = v8_less(v8_mul(limit, limit), p8_dot(q8_xyz(turn), q8_xyz(turn)));
    if (!m8_any(exceeds))
        return;
    turn = q8_make(p8_scale(p8_normalize(q8_xyz(turn)), v8_flip(limit, turn.w)),
                   v8_root(v8_rest_of(v8_mul(limit, limit))));
    store_rotation(lanes, bones->end, q8_select(exceeds, q8_unit_or(q8_mul(turn, animated), level), level));
}

static void solve_body_leg(const snw_lanes *lanes, const snw_full_body_plan *plan, const snw_body_goals *goals,
                           const foot_goal *foot, const leg_memory *memory, const x8 *hips, int side, v8 weight) {
    const snw_two_bone *bones = &plan->legs[side].bones;
    given_goal knee = read_goal(plan, goals, SNW_GOAL_KNEE + side);
    x8 parent, to_parent;
    descend(lanes, hips, plan->hips.joint, snw_parent_of(lanes->skeleton, bones->root), &parent);
    m8 is_visible = x8_invert(&parent, &to_parent);
    body_axes axes = axes_of_part(hips, &plan->hips, foot->leg.side);
    p8 target = p8_lerp(foot->leg.end, foot->target, weight);
    v8 sent = distance_from_animation(foot->leg.end, target, foot->leg.length);
    // The range of a leg that stands lies about the way that it stands, and the pelvis keeps it there.
    limb_order order = {.target = target,
                        .middle = p8_lerp(foot->line, along_axes(&axes, leg_range.middle), sent),
                        .bend = along_axes(&axes, leg_range.bend),
                        .slope = v8_scale(v8_rest_of(sent), PLANTED_LEG_SLOPE),
                        .extension = foot->leg.extension,
                        .naturalness = sent,
                        .pole = knee.is_given ? &knee.point : NULL,
                        .pole_weight = v8_mul(knee.weight, weight)};
    const int32_t joints[] = {bones->root, bones->middle, bones->end};
    const q8 animated[] = {rotation_of(lanes, joints[0]), rotation_of(lanes, joints[1]), rotation_of(lanes, joints[2])};
    p8 span = reach_within_range(lanes, bones, &to_parent, memory->own_lower, &leg_range, &order);

    // Solving a nearly straight leg squares up its knee even if nothing has moved, which must not show as a pop.
    const float fade_in = 0.02f;
    v8 strength = v8_zero_unless(is_visible, v8_fraction(weight, v8_set(fade_in)));
    if (!plan->legs[side].has_loose_end) {
        keep_foot_level(lanes, bones, &to_parent, memory, sent);
    } else if (plan->goal_joints[SNW_GOAL_FOOT + side] != SNW_NONE) {
        x8 holder, to_holder;
        matrix_under(lanes, snw_parent_of(lanes->skeleton, bones->end), SNW_NONE, &holder);
        m8 moves = m8_and(x8_invert(&holder, &to_holder), v8_is_positive(strength));
        p8 move = p8_sub(x8_point(&parent, p8_add(translation_of(lanes, bones->root), span)), foot->leg.end);
        store_translation(
            lanes, bones->end,
            moved_translation(translation_of(lanes, bones->end), &to_holder, p8_scale(move, strength), moves));
    }
    for (int i = 0; i < SNW_COUNT_OF(joints); i++)
        weigh_rotation(lanes, joints[i], animated[i], strength);
}

static void solve_full_body(const snw_lanes *lanes, const snw_full_body_plan *plan, const snw_body_goals *goals) {
    body_task task;
    leg_memory memories[2];
    measure_body(lanes, plan, &task, memories);
    const trunk_shape *trunk = &task.trunk;
    v8 furthest = v8_scale(v8_add(task.leg_length, trunk->length), 4);
    set_trunk_goals(lanes, plan, goals, furthest, &task);
    for (int side = 0; side < 2; side++) {
        given_goal given = read_goal(plan, goals, SNW_GOAL_HAND + side);
        set_hand_goal(&given, furthest, &task.hands[side]);
    }
    if (plan->has_legs)
        set_foot_goals(lanes, plan, goals, furthest, &task);
    body_posture posture;
    bent_trunk bent;
    choose_posture(plan, &task, &posture, &bent);

    x8 to_parent, unused;
    m8 is_visible = m8_and(x8_invert(&trunk->parents[0], &to_parent), x8_invert(&trunk->chest, &unused));
    v8 weight = v8_zero_unless(is_visible, v8_load(goals->weights));
    int32_t hips = plan->hips.joint;
    p8 translation = translation_of(lanes, hips);
    p8 move = p8_add(p8_sub(bent.places[0], trunk->places[0]), posture.shift);
    turned_joints turned;
    turned.count = 0;
    for (int32_t i = 0; i < trunk->count; i++)
        note_joint(lanes, &turned, plan->trunk[i]);
    turn_trunk(lanes, plan, trunk, &bent);
    store_translation(lanes, hips, moved_translation(translation, &to_parent, move, is_visible));
    turn_upper_body(lanes, plan, goals, &task, &posture, &bent, &turned);

    for (int32_t i = 0; i < turned.count; i++)
        weigh_rotation(lanes, turned.joints[i], turned.animated[i], weight);
    store_translation(lanes, hips,
                      moved_translation(translation, &to_parent, p8_scale(move, weight), v8_is_positive(weight)));
    if (!plan->has_legs)
        return;
    x8 pelvis;
    descend(lanes, &trunk->parents[0], snw_parent_of(lanes->skeleton, hips), hips, &pelvis);
    for (int side = 0; side < 2; side++)
        solve_body_leg(lanes, plan, goals, &task.feet[side], &memories[side], &pelvis, side, weight);
}
