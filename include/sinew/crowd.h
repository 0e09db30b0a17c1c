/// Paying only for what is seen: visibility, sleep, levels of detail, and all that a renderer can ask of a frame.
/// None of this changes an instance's states, events or root motion, except that a sleeping one has no updates.
#ifndef SINEW_CROWD_H
#define SINEW_CROWD_H

#include "sinew/world.h"

#ifdef __cplusplus
extern "C" {
#endif

/// A hidden instance is updated, but has no pose and no place in the joint buffer. It is right on the frame it returns.
SNW_API snw_status snw_set_visible(snw_world *world, snw_instance instance, bool is_visible);

/// A sleeping instance is neither updated nor drawn, and costs nothing.
SNW_API snw_status snw_set_asleep(snw_world *world, snw_instance instance, bool is_asleep);

/// Puts an instance in a group of your choosing, such as a room. It starts in group 0.
SNW_API snw_status snw_set_group(snw_world *world, snw_instance instance, uint16_t group);
SNW_API void snw_world_set_group_asleep(snw_world *world, uint16_t group, bool is_asleep);

/// Zeroed, it is full detail.
typedef struct snw_detail {
    uint8_t joint_level; ///< 1 holds joints as small as fingers still, and 2 those as small as hands and feet.
    uint8_t interval;    ///< A new pose in one evaluation of so many, staggered. Past 1 it needs a world with
                         ///< `keep_matrices` or `caller_keeps_matrices`.
    bool skip_modifiers;
} snw_detail;

SNW_API snw_status snw_set_detail(snw_world *world, snw_instance instance, snw_detail detail);
SNW_API snw_status snw_get_detail(const snw_world *world, snw_instance instance, snw_detail *out);

/// How much an instance matters to snw_world_apply_budget, such as its size on screen. It is not negative, and 1 at
/// first.
SNW_API snw_status snw_set_priority(snw_world *world, snw_instance instance, float priority);

typedef struct snw_tier {
    int32_t count; ///< Of the instances that get this detail. The last tier takes all that are left.
    snw_detail detail;
} snw_tier;

/// Shares out up to 16 tiers, best first, among the visible instances in order of priority. An instance keeps its tier
/// until another passes it by a fifth, and each has a new pose at least once in its interval, so none is starved.
SNW_API snw_status snw_world_apply_budget(snw_world *world, const snw_tier *tiers, int32_t tier_count);

typedef enum snw_store_mode {
    SNW_STORE_AUTO = 0, ///< Past the cache, once the buffer is too large to stay in it.
    SNW_STORE_CACHED = 1,
    SNW_STORE_STREAM = 2, ///< Past the cache and in whole lines, which suits write-combined GPU memory.
} snw_store_mode;

/// Any output may be NULL. Each is written in full, in the layout's order, whichever instances had a new pose, unless
/// `buffer_age` says that `joints` need not be.
typedef struct snw_frame_desc {
    uint32_t size;
    snw_matrix *joints;
    snw_matrix *previous_joints; ///< What each instance had at the last evaluation, or has now if it had nothing. It
                                 ///< needs `keep_matrices`.
    size_t joint_capacity;
    float *channels; ///< Morph weights and other floats.
    size_t channel_capacity;
    snw_box *bounds; ///< Around each instance's meshes, in model space. For one without a pose, see snw_graph_info.
    size_t bounds_capacity;
    float ahead; ///< Poses instances so many seconds after the last update, without changing them. It is for drawing
                 ///< between fixed ticks, and follows only the transitions that wait for a phase.
    snw_store_mode stores;
    snw_matrix
        *sockets; ///< The model matrix of each socket, in the pose that is drawn. See `first_sockets` in snw_layout.
    size_t socket_capacity;

    // The rest are for a world with `caller_keeps_matrices` or `keep_matrices`.

    /// For motion vectors: where each instance's matrices began in the last evaluation's `joints`, or SNW_NONE if it
    /// was not drawn then. Keep that buffer, and draw with both.
    int32_t *last_places;
    size_t last_place_capacity;
    /// That buffer, if it can be read and is as the last evaluation left it. An instance that needs no new pose is
    /// copied from there. It may be `joints` itself. Without it or `keep_matrices`, every instance gets a new pose.
    const snw_matrix *last_joints;
    /// How many evaluations ago `joints` was filled, if it has not changed since: 1 for one buffer, 2 for two that take
    /// turns. An instance whose matrices and place are still the same is then not written at all. 0 writes them all.
    int32_t buffer_age;
} snw_frame_desc;

/// snw_world_evaluate, with more outputs.
SNW_API snw_status snw_world_evaluate_frame(snw_world *world, const snw_frame_desc *desc);

/// What the last update and the last evaluation did.
typedef struct snw_counters {
    int32_t instances; ///< Alive now.
    int32_t updated;
    int32_t drawn;       ///< Written to the joint buffer.
    int32_t never_drawn; ///< Awake, but hidden.
    int32_t posed;       ///< Drawn with a new pose.
    int32_t reduced;     ///< Posed with fewer joints.
    int32_t modified;    ///< Posed with modifiers.
    int32_t clips_sampled;
} snw_counters;

SNW_API const snw_counters *snw_world_counters(snw_world *world);

/// The kernel set that the world runs, such as "avx2".
SNW_API const char *snw_world_kernels(const snw_world *world);

#ifdef __cplusplus
}
#endif
#endif
