/// A graph is the template that instances are spawned from: a rig, its clips, and layers of state machines over them.
/// Load one with snw_graph_load or snw_graph_unpack, or make one with sinew/graph_builder.h.
///
/// Look names up once, and keep the indices for the calls that run every frame. A search that finds nothing returns
/// SNW_NONE, and a name for an index that does not exist is NULL.
#ifndef SINEW_GRAPH_H
#define SINEW_GRAPH_H

#include "sinew/model.h"
#include "sinew/pose.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct snw_graph snw_graph;

typedef enum snw_param_type {
    SNW_PARAM_FLOAT = 0,
    SNW_PARAM_BOOL = 1,
    SNW_PARAM_TRIGGER = 2, ///< True for one update, or for as long as it is held.
    SNW_PARAM_VEC3 = 3,
} snw_param_type;

/// A blend of your own, which changes `pose` by `other`. `mask` may be NULL. It runs during evaluate, on any worker.
typedef void snw_blend_fn(void *user, snw_pose *pose, const snw_pose *other, float weight, const snw_mask *mask);

typedef struct snw_blend_op {
    const char *name; ///< What a graph calls it.
    snw_blend_fn *blend;
    void *user;
} snw_blend_op;

/// What every way of making a graph takes.
typedef struct snw_graph_desc {
    uint32_t size;
    const snw_allocator *allocator;
    snw_report *report; ///< Receives every fault and warning. The error holds only the first fault.
    const char *name;   ///< What messages call the graph.
    const snw_blend_op *ops;
    int32_t op_count;
} snw_graph_desc;

typedef struct snw_graph_info {
    const snw_model *model; ///< The rig's skeleton, meshes and images, and the graph's clips as they are played.
    int32_t param_count;
    int32_t layer_count; ///< 0 for a library, which has only clips, and cannot be spawned.
    int32_t state_count; ///< Of all layers, nested states included.
    int32_t transition_count;
    uint32_t instance_bytes; ///< What a world spends on each instance, unless it keeps matrices.
    uint64_t fingerprint;    ///< Differs between graphs whose snapshots do not fit each other.
    /// Holds the meshes in any blend of the clips, whatever scales and morph weights those key. That is with additive
    /// weights from -1 to 1, and before modifiers. For an instance with proportions, see snw_get_proportions.
    snw_box bounds;
    int32_t record_count; ///< See snw_graph_record_data.
    int32_t socket_count;
    int32_t slot_count;
    int32_t curve_count;
} snw_graph_info;

typedef struct snw_param_info {
    const char *name;
    snw_param_type type;
    float low, high; ///< A range that covers the graph's uses of it, for a slider.
} snw_param_info;

typedef struct snw_state_info {
    const char *name; ///< A nested state's is "outer/inner".
    int32_t layer;
    int32_t parent; ///< The state that it is nested in, or SNW_NONE.
    bool is_start;
} snw_state_info;

/// A transition, as it was written.
typedef struct snw_transition_info {
    int32_t layer;
    int32_t parent;   ///< The state that its machine is nested in, or SNW_NONE.
    int32_t from;     ///< SNW_NONE for any state.
    int32_t to;       ///< SNW_NONE for the previous state.
    const char *when; ///< Or NULL.
    float at;         ///< Or negative.
    float fade;
    bool is_inertial;
} snw_transition_info;

/// A graph of one layer, "base", with a looping state for each clip. It starts in the first that has tracks.
/// `desc` may be NULL.
SNW_API snw_graph *snw_graph_from_model(const snw_model *model, const snw_graph_desc *desc, snw_error *error);
SNW_API void snw_graph_destroy(snw_graph *graph);

/// Takes another reference to a graph, to be given back with snw_graph_destroy.
SNW_API snw_graph *snw_graph_retain(const snw_graph *graph);

/// These are valid while the graph lives. All but the first are NULL for an index that does not exist.
SNW_API const snw_graph_info *snw_graph_data(const snw_graph *graph);
SNW_API const snw_param_info *snw_graph_param_data(const snw_graph *graph, int32_t param);
SNW_API const snw_state_info *snw_graph_state_data(const snw_graph *graph, int32_t state);
SNW_API const snw_transition_info *snw_graph_transition_data(const snw_graph *graph, int32_t transition);
SNW_API const char *snw_graph_layer_name(const snw_graph *graph, int32_t layer);

SNW_API int32_t snw_graph_find_param(const snw_graph *graph, const char *name);
SNW_API int32_t snw_graph_find_socket(const snw_graph *graph, const char *name);
SNW_API int32_t snw_graph_find_layer(const snw_graph *graph, const char *name);

/// A state of the layer of that name. A NULL layer means the first that has such a state.
SNW_API int32_t snw_graph_find_state(const snw_graph *graph, const char *layer, const char *name);

/// Like snw_model_prune, for a graph. It also keeps the joints that the graph's masks, modifiers, sockets and root
/// motion name. `desc` may be NULL.
SNW_API snw_graph *snw_graph_prune(const snw_graph *graph, const char *const *keep, int32_t keep_count,
                                   const snw_graph_desc *desc, snw_error *error);

/// The same graph on another rig, with the same indices. Its clips are retargeted, and the joints that its masks,
/// modifiers and sockets name become their counterparts. Their lengths and axes follow, but parameters keep their
/// meaning. A chain or a spring that comes to a single joint is left out, with a warning. Differences from the rest
/// pose stay differences from the old rig's, which becomes a last clip, "(rest)". `map` is as in snw_retarget_desc. It
/// and `desc` may be NULL.
SNW_API snw_graph *snw_graph_retarget(const snw_graph *graph, const snw_model *onto, const char *map,
                                      const snw_graph_desc *desc, snw_error *error);

/// Writes a graph and all that it uses as a pack. It is called like snw_model_pack.
SNW_API size_t snw_graph_pack(const snw_graph *graph, void *out, size_t capacity);

/// Validates a pack and builds its graph. A pack of a bare model gives that of snw_graph_from_model. The bytes are not
/// needed afterwards. `desc` may be NULL.
SNW_API snw_graph *snw_graph_unpack(const void *bytes, size_t size, const snw_graph_desc *desc, snw_error *error);

#ifdef __cplusplus
}
#endif
#endif
