// Keeping the end of a bone out of shapes that move.
//
// Each shape comes down to a plane that the end must stay in front of, and the bone is turned onto that plane without
// changing its length. For a sphere, the plane touches it where the end first met it during the step:
//
//       from o--__  |  .--.
//                 -*|_(    )        The end cannot pass through, however far it would have gone.
//                   | `--'--o to
//
// A capsule is the sphere about the nearest point of its axis.

enum { PLACE_FLOATS = SNW_SPRINGS_COLLIDER_FLOATS / 2 };

// Where a collider is at one time. A sphere's two points are the same, and a plane's second is its unit normal.
typedef union collider_place {
    struct {
        p8 first, second;
        v8 is_visible, radius;
    };
    v8 floats[PLACE_FLOATS];
} collider_place;

// In the last pose, and in this one.
typedef struct moving_collider {
    collider_place before, now;
} moving_collider;

// Those of one group. A frame must fit a small stack, so any past the first few are read back from the histories.
enum { COLLIDERS_AT_HAND = 16 };

typedef struct collider_set {
    const snw_bone_group *group;
    const void *const *histories;
    size_t offset; // of the first in each, in bytes
    moving_collider at_hand[COLLIDERS_AT_HAND];
} collider_set;

static LANE_INLINE const moving_collider *find_collider(const collider_set *set, int32_t index,
                                                        moving_collider *spare) {
    if (index < COLLIDERS_AT_HAND)
        return &set->at_hand[index];
    size_t offset = set->offset + (size_t)index * SNW_SPRINGS_COLLIDER_FLOATS * sizeof(float);
    load_lanes(set->histories, offset, PLACE_FLOATS, spare->now.floats);
    load_lanes(set->histories, offset + PLACE_FLOATS * sizeof(float), PLACE_FLOATS, spare->before.floats);
    return spare;
}

// A part of the time between two poses, and a bone's motion in it.
typedef struct bone_sweep {
    v8 start, finish; // from 0 to 1
    v8 per_second;    // over the whole of that time
    p8 old_head, old_bone;
    p8 head; // at the finish, as the rest are
    p8 bone;
    p8 velocity; // of the end
    v8 length, radius;
} bone_sweep;

static LANE_INLINE v8 x8_scale_of(const x8 *m) {
    v8 squared = v8_max(p8_dot(m->axes[0], m->axes[0]), p8_dot(m->axes[1], m->axes[1]));
    return v8_sqrt(v8_max(squared, p8_dot(m->axes[2], m->axes[2])));
}

static LANE_INLINE p8 stretch_point(snw_vec3 point, snw_vec3 axis, v8 length, v8 width) {
    snw_vec3 along = snw_vec3_scale(axis, snw_vec3_dot(point, axis));
    return p8_add_scaled(p8_scale(p8_set(along), length), p8_set(snw_vec3_sub(point, along)), width);
}

// Proportions stretch it as they do the mesh around its joint.
static void place_collider(joint_path *path, const snw_spring_collider *collider, const snw_motion_lanes *motion,
                           collider_place *out) {
    const snw_collider *given = &collider->given;
    x8 joint;
    matrix_on_path(path, given->joint, collider->level, &joint);
    v8 scale = x8_scale_of(&joint);
    p8 first = p8_set(given->offset);
    p8 second = p8_set(given->end);
    v8 radius = v8_scale(scale, given->radius);
    if (motion->measures[0]) {
        float lengths[SNW_LANES], widths[SNW_LANES];
        for (int lane = 0; lane < SNW_LANES; lane++) {
            lengths[lane] = motion->measures[lane][given->joint].length;
            widths[lane] = motion->measures[lane][given->joint].width;
        }
        first = stretch_point(given->offset, collider->bone_axis, v8_load(lengths), v8_load(widths));
        second = stretch_point(given->end, collider->bone_axis, v8_load(lengths), v8_load(widths));
        radius = v8_mul(radius, v8_load(widths));
    }
    out->first = p8_bounded(x8_point(&joint, first));
    out->second = out->first;
    out->radius = v8_min(radius, v8_set(SNW_MAX_MAGNITUDE));
    out->is_visible = v8_zero_unless(v8_less(v8_set(1 / MOST_MAGNIFIED), scale), v8_set(1));
    if (given->shape == SNW_COLLIDER_CAPSULE || given->shape == SNW_COLLIDER_INSIDE_CAPSULE) {
        out->second = p8_bounded(x8_point(&joint, second));
    } else if (given->shape == SNW_COLLIDER_PLANE) {
        p8 normal = p8_cross(p8_normalize(x8_vector(&joint, p8_set(collider->tangents[0]))),
                             p8_normalize(x8_vector(&joint, p8_set(collider->tangents[1]))));
        v8 side = p8_dot(normal, x8_vector(&joint, p8_set(given->normal))); // negative under a mirror
        out->second = p8_scale(p8_normalize(normal), v8_flip(v8_set(1), side));
    }
}

// Turns a bone the least that gives it a component of `least` along a unit `normal`, or as much as it can have.
static LANE_INLINE p8 turn_onto_plane(p8 bone, v8 length, p8 normal, v8 least) {
    v8 along = v8_min(least, length);
    v8 across = v8_root(v8_mul(v8_sub(length, along), v8_add(length, along)));
    return p8_add_scaled(p8_scale(normal, along), p8_perpendicular(normal, bone), across);
}

// The end does not bounce. Returns the lanes that were pushed by more than rounding.
static m8 push_bone(bone_sweep *sweep, m8 may_touch, p8 normal, v8 least, p8 surface_velocity) {
    const float rounding = 1e-4f;
    v8 depth = v8_sub(least, p8_dot(normal, sweep->bone));
    m8 touches = m8_and(m8_and(may_touch, p8_has_length(normal)), v8_is_positive(depth));
    if (!m8_any(touches))
        return touches;
    sweep->bone = p8_select(touches, turn_onto_plane(sweep->bone, sweep->length, normal, least), sweep->bone);
    v8 closing = v8_at_least(p8_dot(normal, p8_sub(surface_velocity, sweep->velocity)), 0);
    sweep->velocity = p8_select(touches, p8_add_scaled(sweep->velocity, normal, closing), sweep->velocity);
    return m8_and(touches, v8_less(v8_scale(sweep->length, rounding), depth));
}

// The point of a sphere's or a capsule's axis that is nearest to `point` at a time, and how far it goes in all.
static LANE_INLINE p8 nearest_on_axis(const moving_collider *collider, bool is_capsule, v8 time, p8 point, p8 *moved) {
    *moved = p8_sub(collider->now.first, collider->before.first);
    p8 first = p8_add_scaled(collider->before.first, *moved, time);
    if (!is_capsule)
        return first;
    p8 second_moved = p8_sub(collider->now.second, collider->before.second);
    p8 axis = p8_sub(p8_add_scaled(collider->before.second, second_moved, time), first);
    v8 share = v8_fraction(p8_dot(p8_sub(point, first), axis), p8_dot(axis, axis));
    *moved = p8_lerp(*moved, second_moved, share);
    return p8_add_scaled(first, axis, share);
}

static LANE_INLINE m8 keep_outside(bone_sweep *sweep, m8 is_active, const moving_collider *collider, bool is_capsule) {
    p8 moved;
    p8 end = p8_add(sweep->head, sweep->bone);
    p8 old_end = p8_add(sweep->old_head, sweep->old_bone);
    p8 from = p8_sub(old_end, nearest_on_axis(collider, is_capsule, sweep->start, old_end, &moved));
    p8 center = nearest_on_axis(collider, is_capsule, sweep->finish, end, &moved);
    p8 way = p8_sub(p8_sub(end, center), from);
    v8 reach = v8_add(collider->now.radius, sweep->radius);
    v8 way_squared = p8_dot(way, way);
    v8 approach = v8_sub(v8_set(0), p8_dot(from, way));
    p8 nearest = p8_add_scaled(from, way, v8_fraction(approach, way_squared));
    m8 meets = m8_and(is_active, v8_less(p8_dot(nearest, nearest), v8_mul(reach, reach)));
    if (!m8_any(meets))
        return meets;

    v8 distance = v8_sqrt(way_squared);
    p8 direction = p8_normalize(way);
    p8 aside = p8_across(from, direction);
    v8 half_chord = v8_root(v8_sub(v8_mul(reach, reach), p8_dot(aside, aside)));
    v8 until_contact = v8_sub(v8_sub(v8_set(0), p8_dot(from, direction)), half_chord);
    p8 normal = p8_normalize(p8_add_scaled(from, direction, v8_min(v8_at_least(until_contact, 0), distance)));
    v8 least = v8_add(p8_dot(normal, p8_sub(center, sweep->head)), reach);
    return push_bone(sweep, meets, normal, least, p8_scale(moved, sweep->per_second));
}

static m8 keep_inside(bone_sweep *sweep, m8 is_active, const moving_collider *collider, bool is_capsule) {
    p8 moved;
    p8 end = p8_add(sweep->head, sweep->bone);
    p8 center = nearest_on_axis(collider, is_capsule, sweep->finish, end, &moved);
    p8 normal = p8_normalize(p8_sub(center, end));
    v8 room = v8_at_least(v8_sub(collider->now.radius, sweep->radius), 0);
    v8 least = v8_sub(p8_dot(normal, p8_sub(center, sweep->head)), room);
    return push_bone(sweep, is_active, normal, least, p8_scale(moved, sweep->per_second));
}

static m8 keep_in_front(bone_sweep *sweep, m8 is_active, const moving_collider *plane) {
    p8 moved;
    p8 point = nearest_on_axis(plane, false, sweep->finish, sweep->head, &moved);
    p8 normal = p8_normalize(p8_lerp(plane->before.second, plane->now.second, sweep->finish));
    v8 least = v8_add(p8_dot(normal, p8_sub(point, sweep->head)), sweep->radius);
    return push_bone(sweep, is_active, normal, least, p8_scale(moved, sweep->per_second));
}

static LANE_INLINE m8 meet_collider(bone_sweep *sweep, m8 is_active, snw_collider_shape shape,
                                    const moving_collider *collider) {
    is_active = m8_and(is_active, v8_is_positive(collider->now.is_visible));
    if (shape == SNW_COLLIDER_SPHERE || shape == SNW_COLLIDER_CAPSULE)
        return keep_outside(sweep, is_active, collider, shape == SNW_COLLIDER_CAPSULE);
    if (shape == SNW_COLLIDER_PLANE)
        return keep_in_front(sweep, is_active, collider);
    return keep_inside(sweep, is_active, collider, shape == SNW_COLLIDER_INSIDE_CAPSULE);
}

// One collider may push the end into another, so a lane that was pushed goes round again.
static void meet_colliders(bone_sweep *sweep, m8 is_active, const collider_set *colliders) {
    enum { MOST_PASSES = 4 };
    for (int pass = 0; pass < MOST_PASSES && m8_any(is_active); pass++) {
        m8 was_pushed = m8_set(false);
        for (int32_t i = 0; i < colliders->group->collider_count; i++) {
            moving_collider spare;
            snw_collider_shape shape = colliders->group->colliders[i].given.shape;
            was_pushed = m8_or(was_pushed, meet_collider(sweep, is_active, shape, find_collider(colliders, i, &spare)));
        }
        is_active = was_pushed;
    }
}

// The end moves on an arc, and a straight sweep across a wide one could miss a thin collider. So a turn is taken in
// pieces of about 8 degrees, which stray from the arc by a 400th of the bone's length. A push carries over to the next.
static void collide_bone(bone_sweep *sweep, m8 is_active, const collider_set *colliders) {
    enum { MOST_PIECES = 15 };
    const float longest_piece = 0.14f; // of the bone's length
    const v8 one = v8_set(1);
    v8 turned = p8_distance(sweep->bone, sweep->old_bone);
    v8 piece = v8_scale(sweep->length, longest_piece);
    m8 is_wide = m8_and(is_active, v8_less(piece, turned));
    if (m8_any(m8_and_not(is_active, is_wide)))
        meet_colliders(sweep, m8_and_not(is_active, is_wide), colliders);
    if (!m8_any(is_wide))
        return;

    v8 share = v8_fraction(piece, turned);
    bone_sweep part = *sweep;
    part.finish = sweep->start;
    part.head = sweep->old_head;
    part.bone = sweep->old_bone;
    p8 unhindered = sweep->old_bone;
    m8 goes_on = is_wide;
    for (int i = 1; i <= MOST_PIECES && m8_any(goes_on); i++) {
        v8 done = i < MOST_PIECES ? v8_min(v8_scale(share, (float)i), one) : one;
        p8 pushed = p8_sub(part.bone, unhindered);
        unhindered = p8_scale(p8_normalize(p8_lerp(sweep->old_bone, sweep->bone, done)), sweep->length);
        part.start = part.finish;
        part.finish = v8_mul_add(v8_sub(sweep->finish, sweep->start), done, sweep->start);
        part.old_head = part.head;
        part.old_bone = part.bone;
        part.head = p8_lerp(sweep->old_head, sweep->head, done);
        part.bone = p8_select(goes_on, p8_scale(p8_normalize(p8_add(unhindered, pushed)), sweep->length), part.bone);
        meet_colliders(&part, goes_on, colliders);
        goes_on = m8_and(goes_on, v8_less(done, one));
    }
    sweep->bone = p8_select(is_wide, part.bone, sweep->bone);
    sweep->velocity = p8_select(is_wide, part.velocity, sweep->velocity);
}
