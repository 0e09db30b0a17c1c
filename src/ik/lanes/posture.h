// Choosing how a trunk leans, twists and shifts, so that the limbs can do the rest.
//
// A search for the best posture would jump wherever two are equally good, as for a target between the feet. So nothing
// is searched for. Each hand's target gives one *stretch*, a smooth function of where it is: the posture in which a
// person would strain toward it. The only unknown is how much of that the hand needs. A fixed number of passes finds
// it, and a shift of the pelvis makes up what is left. Every step is continuous, so the whole is.

// In leg lengths.
#define LOWEST_CROUCH 0.4f         // from the lower ankle up to the hip joints
#define WIDEST_SHIFT 0.55f         // of the pelvis, along the ground
#define SHORTEST_STANDING_LEG 0.3f // along its line in the animation
#define FOOT_PULL 1.6f             // a foot's target that is further from its hip pulls no harder

// The line of the back turns by about this share of the chest's angle, since the bend is spread along it.
#define BACK_PER_CHEST 0.74f

// A goal on the trunk.
typedef struct trunk_goal {
    int32_t carrier; // which of the trunk's joints, or SNW_NONE if there is no such goal
    p8 animated, target;
    v8 weight;
} trunk_goal;

typedef struct hand_goal {
    bool is_given;
    limb_measure arm;
    p8 target; // as far from the animated hand as its weight takes it
    v8 weight;
    body_posture stretch;
    v8 gain;   // how much nearer that brings the shoulder
    v8 effort; // how much of that gain is taken
    v8 hope;   // 1, falling toward 0 for a target that is far out of reach
} hand_goal;

typedef struct foot_goal {
    limb_measure leg;
    p8 target;
    p8 anchor;   // the same, but near enough to pull the pelvis by
    v8 firmness; // 1 unless it has been sent further than the other, which then has the last word
    p8 line;     // unit, from the hip to the ankle in the animation
    v8 shortest; // that the leg may become along that...
    v8 standing; // ...which holds the less, the further the foot is sent
} foot_goal;

// All that a posture is chosen from.
typedef struct body_task {
    trunk_shape trunk;
    bool has_legs, has_trunk_goal;
    v8 leg_length;
    v8 deepest; // that the pelvis may drop
    trunk_goal on_trunk[SNW_GOAL_HAND];
    hand_goal hands[2];
    foot_goal feet[2];
} body_task;

static LANE_INLINE v8 v8_rest_of(v8 share) {
    return v8_sub(v8_set(1), share);
}

// No longer than 1, and shorter within `near`, where a direction would turn too fast.
static LANE_INLINE p8 soft_direction(p8 v, v8 near) {
    return p8_scale(p8_normalize(v), v8_fraction(p8_length(v), near));
}

// From a point to the nearest within `radius` of `center`.
static LANE_INLINE p8 way_into_ball(p8 point, p8 center, v8 radius) {
    p8 way = p8_sub(center, point);
    return p8_sub(way, p8_at_most(way, radius));
}

// One move for two pulls, which is either of them if they agree or the other is nothing.
static LANE_INLINE p8 merge_pulls(const p8 pulls[2], v8 first, v8 second) {
    return p8_lerp(pulls[0], pulls[1], v8_fraction(second, v8_add(first, second)));
}

// Legs

// How the hip must move for a leg to span that: away from a foot that it would pass, and toward one that is too far.
static LANE_INLINE p8 pull_of_leg(const foot_goal *foot, p8 span) {
    v8 lacking = v8_at_least(v8_sub(foot->shortest, p8_dot(span, foot->line)), 0);
    p8 allowed = p8_add_scaled(span, foot->line, v8_mul(lacking, foot->standing));
    return p8_sub(span, p8_at_most(allowed, v8_mul(foot->leg.length, foot->leg.extension)));
}

static void shift_within_legs(const body_task *task, const bent_trunk *bent, p8 *shift) {
    if (!task->has_legs) {
        *shift = p8_zero();
        return;
    }
    const trunk_shape *trunk = &task->trunk;
    v8 rise = v8_clamp(p8_dot(*shift, trunk->up), v8_negate(task->deepest), task->leg_length);
    p8 along_ground = p8_at_most(p8_across(*shift, trunk->up), v8_scale(task->leg_length, WIDEST_SHIFT));
    p8 moved = p8_add_scaled(along_ground, trunk->up, rise);

    // From each hip to its foot, before any shift. Both legs pull together, and then each has its way in turn.
    p8 spans[2], pulls[2];
    for (int side = 0; side < 2; side++)
        spans[side] = p8_sub(task->feet[side].anchor, carry_point(trunk, bent, 0, task->feet[side].leg.root));
    for (int pass = 0; pass < 2; pass++) {
        for (int side = 0; side < 2; side++)
            pulls[side] = pull_of_leg(&task->feet[side], p8_sub(spans[side], moved));
        moved = p8_add(moved, merge_pulls(pulls, p8_length(pulls[0]), p8_length(pulls[1])));
    }
    for (int side = 0; side < 2; side++)
        moved =
            p8_add_scaled(moved, pull_of_leg(&task->feet[side], p8_sub(spans[side], moved)), task->feet[side].firmness);
    *shift = moved;
}

// The lowest goal on the trunk has the last word, and then the legs.
static void settle_shift(const body_task *task, const bent_trunk *bent, p8 *shift) {
    for (int i = SNW_GOAL_HEAD; i >= SNW_GOAL_HIPS; i--) {
        const trunk_goal *goal = &task->on_trunk[i];
        if (goal->carrier == SNW_NONE)
            continue;
        p8 place = carry_point(&task->trunk, bent, goal->carrier, goal->animated);
        *shift = p8_lerp(*shift, p8_sub(goal->target, place), goal->weight);
    }
    shift_within_legs(task, bent, shift);
}

// Hands

static LANE_INLINE p8 shoulder_in(const body_task *task, const hand_goal *hand, const bent_trunk *bent, p8 shift) {
    return p8_add(carry_point(&task->trunk, bent, task->trunk.count - 1, hand->arm.root), shift);
}

static LANE_INLINE v8 comfortable_reach(const hand_goal *hand) {
    return v8_mul(hand->arm.length, hand->arm.extension);
}

static LANE_INLINE v8 within_trunk_room(const trunk_shape *trunk, int angle, v8 value) {
    return v8_clamp(value, v8_add(trunk->pelvis[angle].low, trunk->spine[angle].low),
                    v8_add(trunk->pelvis[angle].high, trunk->spine[angle].high));
}

// The shoulder goes forward for a target in front or across the body, and back for one behind. Between across and
// behind it changes over, where the arm's own range does.
static v8 twist_toward(v8 outward, v8 front, v8 side) {
    const float across_gain = 1.4f;
    v8 forward = v8_sub(front, v8_scale(v8_min(outward, v8_set(0)), across_gain));
    return v8_mul(v8_negate(side), forward);
}

static void choose_stretch(const body_task *task, hand_goal *hand) {
    const float stoop = 1.3f;       // radians forward for a target straight below, where any lean would do
    const float crouch = 0.45f;     // in leg lengths, as are the next two
    const float step = 0.12f;       // toward a high target
    const float balance = 0.17f;    // back from a low one, which keeps the weight over the feet
    const float least_gain = 0.25f; // of the trunk's length
    const trunk_shape *trunk = &task->trunk;
    p8 from = p8_add_scaled(trunk->pivot, trunk->left, p8_dot(p8_sub(hand->arm.root, trunk->pivot), trunk->left));
    p8 way = p8_sub(hand->target, from);
    p8 toward = soft_direction(way, trunk->length);
    v8 left = p8_dot(toward, trunk->left), up = p8_dot(toward, trunk->up), front = p8_dot(toward, trunk->front);
    v8 down = v8_at_least(v8_negate(up), 0);

    // This times the sine of the angle from the vertical is nearly that angle.
    v8 steepness = v8_mul_add(v8_rest_of(up), v8_set(0.6f), v8_set(1));
    v8 pitch =
        v8_sub(v8_mul_add(front, steepness, v8_scale(down, stoop)), rough_angle(p8_dot(trunk->line, trunk->front)));
    v8 roll = v8_sub(v8_mul(left, steepness), rough_angle(p8_dot(trunk->line, trunk->left)));
    roll = v8_sub(roll, v8_scale(v8_mul(hand->arm.side, v8_at_least(up, 0)), 0.2f)); // which lifts that shoulder
    body_posture *stretch = &hand->stretch;
    // The chest turns to the target, and the back less. The little reach that is lost keeps the arm before the chest.
    stretch->angles[PITCH] = within_trunk_room(trunk, PITCH, pitch);
    stretch->angles[ROLL] = within_trunk_room(trunk, ROLL, roll);
    v8 twist = twist_toward(v8_mul(left, hand->arm.side), v8_mul_add(down, v8_set(0.3f), front), hand->arm.side);
    stretch->angles[TWIST] = within_trunk_room(trunk, TWIST, v8_scale(twist, 0.6f));

    v8 lowness = v8_mul(down, v8_fraction(v8_negate(p8_dot(way, trunk->up)), v8_scale(task->leg_length, 0.7f)));
    v8 backward = v8_scale(v8_mul(lowness, stretch->angles[PITCH]), balance / (SNW_PI / 2));
    p8 shift = p8_scale(p8_across(toward, trunk->up), v8_scale(v8_rest_of(lowness), step));
    shift = p8_sub(shift, p8_add_scaled(p8_scale(trunk->front, backward), trunk->up, v8_scale(lowness, crouch)));
    stretch->shift = p8_scale(shift, task->leg_length);

    bent_trunk bent;
    bend_trunk(trunk, stretch, &bent);
    v8 nearest = p8_distance(hand->target, shoulder_in(task, hand, &bent, stretch->shift));
    hand->gain =
        v8_max(v8_sub(p8_distance(hand->target, hand->arm.root), nearest), v8_scale(trunk->length, least_gain));
    v8 hopeless = v8_fraction(v8_sub(nearest, comfortable_reach(hand)), v8_scale(hand->arm.length, 0.5f));
    hand->hope = v8_rest_of(v8_scale(hopeless, 0.95f));
}

// A target that is near enough may still be behind the shoulder, or too far across. The trunk turns to bring it round.
static v8 twist_into_range(const snw_full_body_plan *plan, const trunk_shape *trunk, const hand_goal *hand) {
    const float easy_slope = 0.25f; // a wider cone than the limit, so that the trunk starts in good time
    const float full_depth = 0.6f;  // of the arm's length
    const limb_measure *arm = &hand->arm;
    body_axes axes = axes_of_part(&trunk->chest, &plan->chest, arm->side);
    p8 span = p8_at_most(p8_sub(hand->target, arm->root), arm->length);
    p8 animated = p8_sub(arm->end, arm->root);
    v8 depth = way_into_range(span, animated, distance_from_animation(animated, span, arm->length),
                              along_axes(&axes, arm_range.middle), v8_set(0), v8_set(easy_slope));
    p8 toward = soft_direction(span, v8_scale(arm->length, 0.5f));
    v8 twist = twist_toward(p8_dot(toward, axes.outward), p8_dot(toward, axes.front), arm->side);
    return v8_mul(v8_mul(twist, v8_fraction(depth, v8_scale(arm->length, full_depth))), hand->weight);
}

// Two hands that pull share the step, since either's stretch mostly serves the other too.
static void adjust_efforts(body_task *task, const bent_trunk *bent, p8 shift, float damping) {
    v8 steps[2] = {v8_set(0), v8_set(0)}, demands[2] = {v8_set(0), v8_set(0)};
    for (int side = 0; side < 2; side++) {
        const hand_goal *hand = &task->hands[side];
        if (!hand->is_given)
            continue;
        v8 need = v8_sub(p8_distance(hand->target, shoulder_in(task, hand, bent, shift)), comfortable_reach(hand));
        steps[side] = v8_flip(v8_scale(v8_fraction(v8_abs(need), hand->gain), damping), need);
        demands[side] = v8_mul(v8_at_least(v8_add(hand->effort, steps[side]), 0), hand->weight);
    }
    // The floor keeps the shares from changing fast while both demands are tiny.
    v8 total = v8_add(v8_add(demands[0], demands[1]), v8_set(0.05f));
    for (int side = 0; side < 2; side++) {
        hand_goal *hand = &task->hands[side];
        if (!hand->is_given)
            continue;
        v8 share = v8_rest_of(v8_fraction(demands[1 - side], total));
        hand->effort = v8_clamp(v8_mul_add(steps[side], share, hand->effort), v8_set(0), hand->weight);
    }
}

// `freedom` is how far the hands may lean the trunk, which a goal for the chest or the head takes from them.
static void add_stretches(const body_task *task, v8 freedom, body_posture *posture) {
    v8 total = v8_at_least(v8_add(task->hands[0].effort, task->hands[1].effort), 1);
    for (int side = 0; side < 2; side++) {
        const hand_goal *hand = &task->hands[side];
        if (!hand->is_given)
            continue;
        // A stretch gains most at its start.
        v8 share = v8_div(v8_mul(hand->effort, v8_mul_add(hand->effort, v8_set(0.3f), v8_set(0.7f))), total);
        posture->angles[TWIST] = v8_mul_add(hand->stretch.angles[TWIST], share, posture->angles[TWIST]);
        share = v8_mul(share, freedom);
        posture->angles[PITCH] = v8_mul_add(hand->stretch.angles[PITCH], share, posture->angles[PITCH]);
        posture->angles[ROLL] = v8_mul_add(hand->stretch.angles[ROLL], share, posture->angles[ROLL]);
        posture->shift = p8_add_scaled(posture->shift, hand->stretch.shift, share);
    }
}

// Each pass moves the pelvis only a little, so a target out of reach does not drag it from over the feet. A hand that
// has a hope of its target counts for more than one that has none.
static void shift_for_hands(const body_task *task, const bent_trunk *bent, p8 *shift) {
    enum { PASSES = 2 };
    const float longest_pull = 0.1f; // in leg lengths
    for (int pass = 0; pass < PASSES; pass++) {
        p8 pulls[2] = {p8_zero(), p8_zero()};
        v8 strengths[2] = {v8_set(0), v8_set(0)};
        for (int side = 0; side < 2; side++) {
            const hand_goal *hand = &task->hands[side];
            if (!hand->is_given)
                continue;
            p8 pull = way_into_ball(shoulder_in(task, hand, bent, *shift), hand->target, comfortable_reach(hand));
            pulls[side] = p8_at_most(pull, v8_scale(v8_mul(task->leg_length, hand->weight), longest_pull));
            strengths[side] = v8_mul(p8_length(pulls[side]), hand->hope);
        }
        *shift = p8_add(*shift, merge_pulls(pulls, strengths[0], strengths[1]));
        settle_shift(task, bent, shift);
    }
}

// The chest and the head

// Where a goal should be from the pivot. Unless the hips are held, they come a part of the way, and go back in a
// crouch.
static p8 wanted_lever(const body_task *task, const trunk_goal *goal, p8 shift, v8 length) {
    const float hips_share = 0.3f, back_per_drop = 0.4f;
    const trunk_shape *trunk = &task->trunk;
    p8 way = p8_sub(goal->target, goal->animated);
    p8 animated = p8_sub(goal->animated, trunk->pivot);
    v8 drop = v8_clamp(v8_negate(p8_dot(way, trunk->up)), v8_set(0), task->leg_length);
    p8 level = p8_add_scaled(animated, way, v8_set(task->has_legs ? 1 - hips_share : 1));
    level = p8_add_scaled(p8_across(level, trunk->up), trunk->front, v8_scale(drop, back_per_drop));
    p8 held = p8_across(p8_sub(goal->target, p8_add(trunk->pivot, shift)), trunk->up);
    level = p8_lerp(level, held, task->on_trunk[SNW_GOAL_HIPS].weight);
    const float lowest = 0.97f; // the sine of a lean, short of where the root below is steep
    level = p8_at_most(level, v8_max(v8_scale(length, lowest), p8_length(p8_across(animated, trunk->up))));
    return p8_add_scaled(level, trunk->up, v8_root(v8_sub(v8_mul(length, length), p8_dot(level, level))));
}

// The chest's goal leads the spine if there is one, and the neck then sees to the head's.
static void lean_for_trunk_goals(const body_task *task, const bent_trunk *bent, p8 shift, body_posture *base) {
    const trunk_shape *trunk = &task->trunk;
    v8 say = v8_set(1);
    for (int i = SNW_GOAL_CHEST; i <= SNW_GOAL_HEAD; i++) {
        const trunk_goal *goal = &task->on_trunk[i];
        if (goal->carrier == SNW_NONE)
            continue;
        p8 lever = p8_sub(carry_point(trunk, bent, goal->carrier, goal->animated), trunk->pivot);
        p8 wanted = wanted_lever(task, goal, shift, p8_length(lever));
        p8 turn = p8_cross(p8_normalize(lever), p8_normalize(wanted));
        turn = p8_scale(turn, v8_scale(v8_mul(say, goal->weight), 1 / BACK_PER_CHEST));
        base->angles[PITCH] = within_trunk_room(trunk, PITCH, v8_add(base->angles[PITCH], p8_dot(turn, trunk->left)));
        base->angles[ROLL] = within_trunk_room(trunk, ROLL, v8_sub(base->angles[ROLL], p8_dot(turn, trunk->front)));
        say = v8_rest_of(goal->weight);
    }
}

static void choose_posture(const snw_full_body_plan *plan, body_task *task, body_posture *posture, bent_trunk *bent) {
    enum { PASSES = 3 };
    body_posture base = {.angles = {v8_set(0), v8_set(0), v8_set(0)}, .shift = p8_zero()};
    for (int side = 0; side < 2; side++) {
        hand_goal *hand = &task->hands[side];
        hand->effort = v8_set(0);
        if (!hand->is_given)
            continue;
        choose_stretch(task, hand);
        base.angles[TWIST] = v8_add(base.angles[TWIST], twist_into_range(plan, &task->trunk, hand));
    }
    v8 freedom = v8_rest_of(v8_max(task->on_trunk[SNW_GOAL_CHEST].weight, task->on_trunk[SNW_GOAL_HEAD].weight));
    for (int pass = 0; pass <= PASSES; pass++) {
        *posture = base;
        add_stretches(task, freedom, posture);
        bend_trunk(&task->trunk, posture, bent);
        if (pass > 0 || task->has_trunk_goal)
            settle_shift(task, bent, &posture->shift);
        if (pass == PASSES)
            break;
        // Whole steps after the first would swing to and fro.
        adjust_efforts(task, bent, posture->shift, pass == 0 ? 1 : 0.7f);
        lean_for_trunk_goals(task, bent, posture->shift, &base);
    }
    if (task->hands[0].is_given || task->hands[1].is_given)
        shift_for_hands(task, bent, &posture->shift);
}
