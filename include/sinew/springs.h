/// Hair, skirts and tails that swing, may branch, and stay out of the body. The opening of sinew/ik.h holds here too.
///
/// Points and radii are in their joint's own space, so they follow its scale. A character swings through the same
/// angles at any size.
#ifndef SINEW_SPRINGS_H
#define SINEW_SPRINGS_H

#include "sinew/pose.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct snw_springs snw_springs;

typedef enum snw_collider_shape {
    SNW_COLLIDER_SPHERE = 0,
    SNW_COLLIDER_CAPSULE = 1,
    SNW_COLLIDER_PLANE = 2,
    SNW_COLLIDER_INSIDE_SPHERE = 3, ///< This and the next keep bones in, not out.
    SNW_COLLIDER_INSIDE_CAPSULE = 4,
} snw_collider_shape;

/// A shape that rides on a joint.
typedef struct snw_collider {
    snw_collider_shape shape;
    int32_t joint;
    snw_vec3 offset; ///< A sphere's centre, one end of a capsule, or a point on a plane.
    snw_vec3 end;    ///< A capsule's other end.
    snw_vec3 normal; ///< Of a plane, toward the side that bones stay on.
    float radius;
} snw_collider;

/// Every joint from `root` to the parent of `tip` turns. If `tip` is SNW_NONE, so does every joint below `root` that
/// has a child, each following its first. A joint that several strands have belongs to the first.
typedef struct snw_strand {
    int32_t root, tip;
    snw_vec3 end;     ///< If not zero, the tip turns too, or every leaf does, as a bone that ends at this point.
    float frequency;  ///< Of its swing, in hertz. By default 2.
    float damping;    ///< Slows its motion against the animation. 1 settles without overshoot. By default 0.4.
    float drag;       ///< Slows its motion through the air, so that it trails at a run. A rate, per second.
    float max_angle;  ///< The most that a bone leaves the animation's direction, unless a collider pushes it further.
    float radius;     ///< Of the ball at the end of each bone, which is what collides.
    snw_vec3 gravity; ///< Or wind: an acceleration along the world's axes, in the model's units.
} snw_strand;

/// Strands that share their colliders and their centre.
typedef struct snw_spring_group {
    const snw_strand *strands;
    int32_t strand_count;
    const snw_collider *colliders;
    int32_t collider_count; ///< Up to SNW_MAX_COLLIDERS.
    bool has_center;
    int32_t center; ///< The strands feel only motion relative to this joint, in place of motion through the world.
} snw_spring_group;

typedef struct snw_springs_desc {
    uint32_t size;
    const snw_allocator *allocator;
    const snw_skeleton *skeleton;
    const snw_spring_group *groups; ///< NULL for those of the skeleton's avatar, if it has any.
    int32_t group_count;
} snw_springs_desc;

/// The result never changes, so any number of characters and threads may share it.
SNW_API snw_springs *snw_springs_create(const snw_springs_desc *desc, snw_error *error);
SNW_API void snw_springs_destroy(snw_springs *springs);

/// How many floats of history each character needs. Zero them to start, and after a teleport. You may copy them.
SNW_API size_t snw_springs_history_count(const snw_springs *springs);

/// Advances by `dt` seconds, which may be zero or any length, and turns the joints of a freshly animated pose. `world`
/// places the character, or is NULL for the identity. It works in the pose's scratch memory.
SNW_API snw_status snw_springs_update(snw_pose *pose, const snw_springs *springs, const snw_matrix *world, float dt,
                                      float *history, float weight);

/// For a game that moves its origin, and adds `offset` to every position in its world.
SNW_API snw_status snw_springs_shift_origin(const snw_springs *springs, float *history, snw_vec3 offset);

#ifdef __cplusplus
}
#endif
#endif
