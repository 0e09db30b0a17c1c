/// Where an instance meets the rest of a game: its joints and sockets, its place in the world, and the ground.
#ifndef SINEW_ATTACH_H
#define SINEW_ATTACH_H

#include "sinew/ik.h"
#include "sinew/world.h"

#ifdef __cplusplus
extern "C" {
#endif

/// These three compute a pose on demand, at full detail, for any instance: hidden and sleeping ones too. They change
/// nothing, and include modifiers and the hook. Asking about one instance several times running poses it once, unless
/// it has the hook or a blend of your own. To draw a prop, take `sockets` from snw_world_evaluate_frame instead: those
/// follow the detail, the interval and `ahead`, as the hand that holds it does.
SNW_API snw_status snw_get_pose(snw_world *world, snw_instance instance, snw_pose *out);

/// The model matrices of some joints. Without a hook it samples only as far through the skeleton's groups of eight as
/// they and the modifiers' joints lie.
SNW_API snw_status snw_get_joints(snw_world *world, snw_instance instance, const int32_t *joints, int32_t count,
                                  snw_matrix *out);

/// snw_get_joints for many instances, on the world's workers, as a server's hit boxes need. Instance `i` has joint `j`
/// at `out[i * joint_count + j]`. It is quickest when those of one graph come together. If any handle or joint is
/// refused, nothing is written.
SNW_API snw_status snw_get_many_joints(snw_world *world, const snw_instance *instances, int32_t instance_count,
                                       const int32_t *joints, int32_t joint_count, snw_matrix *out);

/// A socket's model matrix. `socket` is from snw_graph_find_socket.
SNW_API snw_status snw_get_socket(snw_world *world, snw_instance instance, int32_t socket, snw_matrix *out);

/// The pose of the layers alone, before modifiers and the hook. It is for working out their targets.
SNW_API snw_status snw_get_animated_pose(snw_world *world, snw_instance instance, snw_pose *out);

/// Whether the world's hook gets this instance's poses.
SNW_API snw_status snw_set_hooked(snw_world *world, snw_instance instance, bool is_hooked);

/// Holds a morph or another channel at `value`, over what the clips give it. `channel` is a channel's name, or a
/// morph's own, which stands for that morph in every mesh. An avatar's expressions, such as "happy", are channels. An
/// `amount` of 1 replaces the clips' value, less mixes with it, and 0 gives the channel back. It is not in snapshots.
SNW_API snw_status snw_set_channel(snw_world *world, snw_instance instance, snw_name_id channel, float value,
                                   float amount);

/// A pointer of your own for each instance, NULL at first. It is not in snapshots.
SNW_API snw_status snw_set_user(snw_world *world, snw_instance instance, void *user);

/// NULL if the handle is stale.
SNW_API void *snw_get_user(const snw_world *world, snw_instance instance);

/// The same inside a hook or a blend of your own, from the pose that it is to change. NULL for a pose that you made.
SNW_API void *snw_pose_user(const snw_pose *pose);

/// Tells springs, foot planting and targets in world space where the character is. Without those it does nothing. A
/// graph that has a target in world space keeps its placement in snapshots, and each update moves that by root motion.
SNW_API snw_status snw_set_placement(snw_world *world, snw_instance instance, const snw_matrix *model_to_world);

/// The placement, which is the identity for a graph that has no use for one.
SNW_API snw_status snw_get_placement(const snw_world *world, snw_instance instance, snw_matrix *out);

/// Forgets the motion of springs and the places of locked feet, after a teleport.
SNW_API snw_status snw_reset_history(snw_world *world, snw_instance instance);

/// For a game that moves its origin: `offset` is what it adds to every position in its world. This adds the same to
/// each instance's placement, springs and locked feet, and to ground probes that are still valid, so that no pose
/// changes. Call it at any point in a frame, and give placements in the new space from then on. Parameters that
/// hold points in world space are yours to move.
SNW_API snw_status snw_world_shift_origin(snw_world *world, snw_vec3 offset);

/// A ray for each foot of each visible instance that plants its feet. Call it after the update and the placements, fill
/// in the hits, and then evaluate. They are valid until the next update or change of layout; without them, feet follow
/// the animation. A probe has a length of 0, and needs no answer, if its instance will have no new pose
/// or its modifier has no weight. `owners`, if not NULL, gets an array of each probe's instance.
SNW_API snw_ground_probe *snw_world_ground_probes(snw_world *world, int32_t *count, const snw_instance **owners);

#ifdef __cplusplus
}
#endif
#endif
