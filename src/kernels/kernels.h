// The table through which the SIMD loops are called. They check nothing.
//
// Each loop is written once, in a loops_*.h file, over a thin layer of vector operations. A vector_*.h file defines
// that layer for one instruction set. Each set_*.c file includes one of those and the loops, and so makes one table.
#ifndef SNW_KERNELS_KERNELS_H
#define SNW_KERNELS_KERNELS_H

#include "core/memory.h"
#include "kernels/body_plan.h"
#include "kernels/expanded_segment.h"
#include "kernels/group.h"
#include "kernels/hierarchy_plan.h"
#include "kernels/search_tree.h"
#include "kernels/segment.h"
#include "sinew/kernels.h"

// ARM64EC poses as x86-64, but has no AVX2.
#if defined(_M_ARM64EC)
#define SNW_HAS_NEON 1
#elif defined(__x86_64__) || defined(_M_X64)
#define SNW_HAS_X86 1
#elif defined(__aarch64__) || defined(_M_ARM64)
#define SNW_HAS_NEON 1
#elif defined(__wasm_simd128__)
#define SNW_HAS_WASM 1
#endif

#if defined(__GNUC__) || defined(__clang__)
// Without the optimiser, each inlined copy would keep its own variables, and together they would overflow a small
// stack.
#ifdef __OPTIMIZE__
#define SNW_INLINE static inline __attribute__((always_inline, unused))
#else
#define SNW_INLINE static inline __attribute__((unused))
#endif
#define SNW_NOINLINE static __attribute__((noinline))
#define SNW_PURE __attribute__((pure))
#define SNW_UNROLL _Pragma("GCC unroll 12")
#define SNW_PREFETCH(address) __builtin_prefetch(address)
#else
#define SNW_INLINE static __forceinline
#define SNW_NOINLINE static __declspec(noinline)
#define SNW_PURE
#define SNW_UNROLL
#define SNW_PREFETCH(address) ((void)(address))
#endif

// A mesh pads each vertex's influences to a multiple of this.
enum { SNW_INFLUENCE_MULTIPLE = 4 };

// One attribute of every vertex. Strides are in floats.
typedef struct snw_skin_stream {
    const float *in; // this may be `out`
    float *out;      // NULL to skip normals or tangents
    size_t in_stride, out_stride;
} snw_skin_stream;

typedef struct snw_skin_job {
    const snw_matrix *matrices;
    size_t matrix_size; // as a variable it costs one instruction for each influence, and as a constant three
    const uint16_t *binds;
    const float *weights;
    snw_skin_stream positions, normals, tangents;
    int32_t influence_count;
    int32_t vertex_count;
    bool distorts; // some matrix is more than a rotation and an even scale
} snw_skin_job;

// The poses that an inertial fade's offset is measured from. "After" and "before" are one step of time away.
enum { SNW_TARGET_START, SNW_TARGET_AFTER, SNW_SOURCE_END, SNW_SOURCE_BEFORE, SNW_MEASURED_POSES };

// What an inertial fade decays, for eight joints.
typedef struct snw_offset_group {
    // Of the source from the target. For scales, it is the source's own.
    snw_group offset;
    // The source's less the target's, in a step. For scales it is the source's own, and for rotations its step back.
    snw_group velocity;
    float target_turn[4][SNW_LANES]; // in a step ahead
} snw_offset_group;

typedef struct snw_offset {
    snw_offset_group *groups;
    float *channels; // for each eight, their offsets and then their velocities
} snw_offset;

// It holds the vertices of a bind, in the space of the meshes.
typedef struct snw_sphere {
    snw_vec3 centre;
    float radius; // negative for a bind that bounds leave out
} snw_sphere;

// Where the hierarchy of eight characters goes.
typedef struct snw_batch_outputs {
    snw_matrix *binds[SNW_LANES];
    snw_matrix *sockets[SNW_LANES];
    const snw_sphere *spheres; // or NULL, for no bounds
    snw_box *bounds;           // eight
    bool streams;              // `binds` go past the cache, and each must be aligned to 16 bytes

    // NULL, or eight poses to fetch meanwhile, a little with each bind. In one burst they would stall the CPU.
    const snw_group *const *upcoming;

    // Only for `chain_bodies`.
    const snw_body_lanes *bodies;
    const snw_bind_stretch *stretches;
} snw_batch_outputs;

typedef struct snw_kernels {
    snw_kernel_set set;
    const char *name;

    // Interpolates `u` of the way from `frame` of a segment to the next. It leaves channels alone. `joint_set` must
    // have every part that the segment stores for the set's groups.
    void (*sample)(const snw_segment *segment, int32_t groups_stored, int32_t frame, float u,
                   const snw_joint_set *joint_set, snw_group *out);

    // The same for a segment of channels. It writes only those that the segment stores, of the first `count`.
    void (*sample_channels)(const snw_segment *segment, int32_t frame, float u, int32_t count, float *out);

    // Fills the floats that `out` points to, and samples those as `sample` would have the segment.
    void (*expand)(const snw_segment *segment, int32_t group_count, int32_t frame_count,
                   const snw_expanded_segment *out);
    void (*sample_expanded)(const snw_expanded_segment *segment, int32_t frame, float u, const snw_joint_set *joint_set,
                            snw_group *out);

    // These two leave channels alone. The second fills in what `wide` covers and `narrow` does not.
    void (*copy)(const snw_group *from, const snw_joint_set *joint_set, snw_group *out);
    void (*widen)(snw_group *groups, const snw_joint_set *narrow, const snw_joint_set *wide);

    // `scale` multiplies each weight, and must make them sum to 1. Rotations take their sign from pose `heaviest`.
    void (*blend)(const snw_pose *const *poses, const float *weights, float scale, int32_t count, int32_t heaviest,
                  const snw_joint_set *joint_set, snw_pose *out);

    // `mask` has a weight for each rank, and `mask_channels` one for each channel. Both are NULL for no mask.
    void (*lerp)(snw_pose *pose, const snw_pose *other, float weight, const float *mask, const float *mask_channels,
                 const snw_joint_set *joint_set);
    void (*add)(snw_pose *pose, const snw_pose *difference, float weight, const float *mask, const float *mask_channels,
                const snw_joint_set *joint_set);
    void (*subtract)(snw_pose *pose, const snw_pose *reference, const snw_joint_set *joint_set);

    // `steps` is the length of the fade, and `velocity_weight` how many steps of the velocity to add.
    void (*measure_offset)(const snw_pose *poses, float steps, const snw_joint_set *joint_set, snw_offset out);
    void (*add_offset)(snw_pose *pose, snw_offset offset, float weight, float velocity_weight,
                       const snw_joint_set *joint_set);

    // Writes the model matrices of the plan's links, by joint. Other joints of its groups get their local matrices.
    void (*chain_one)(const snw_group *groups, const snw_joint_set *joint_set, const snw_hierarchy_plan *plan,
                      snw_matrix *models);

    // Makes skinning matrices from those: `count` of the plan's, from the `first`.
    void (*bind_one)(const snw_matrix *models, const snw_hierarchy_plan *plan, int32_t first, int32_t count,
                     snw_matrix *out);

    // The box around the spheres of skinning matrices.
    snw_box (*bound_one)(const snw_matrix *matrices, const snw_sphere *spheres, int32_t count);

    // Turns the first groups of eight poses into `locals`, which has a group for each rank, whose lanes are characters.
    // It writes only the parts that the joint set has. Groups past the set's are still.
    void (*gather)(const snw_group *const poses[SNW_LANES], const snw_joint_set *joint_set, int32_t group_count,
                   snw_group *locals);

    // Does what the three above it do, for those eight. `registers` has room for the plan's.
    void (*chain_eight)(const snw_group *locals, const snw_joint_set *joint_set, const snw_hierarchy_plan *plan,
                        float *registers, const snw_batch_outputs *out);

    // Gives the first groups of gathered poses their proportions, after which they have every part. Those groups must
    // include the plan's. `notes` has room for one more than its supports.
    void (*fit)(snw_group *locals, const snw_joint_set *joint_set, int32_t group_count, const snw_body_plan *plan,
                const snw_body_lanes *bodies, snw_support_notes *notes);

    // Undoes `gather`, with every part.
    void (*scatter)(const snw_group *locals, int32_t group_count, snw_group *const poses[SNW_LANES]);

    // `chain_eight` for poses that have been fitted. It stretches their binds.
    void (*chain_bodies)(const snw_group *locals, const snw_joint_set *joint_set, const snw_hierarchy_plan *plan,
                         float *registers, const snw_batch_outputs *out);

    // Copies past the cache, where the CPU can. `fence` makes such copies visible to other threads.
    void (*stream)(snw_matrix *out, const snw_matrix *matrices, size_t count);
    void (*fence)(void);

    // The point that is nearest to `query`, if any costs less than `cost_to_beat`.
    snw_nearest (*search)(const snw_search_tree *tree, const float *query, float cost_to_beat);

    void (*skin)(const snw_skin_job *job);
} snw_kernels;

// NULL if the set cannot run here. It asks the CPU, which is slow, so objects keep the answer.
const snw_kernels *snw_find_kernels(snw_kernel_set set);

extern const snw_kernels snw_kernels_plain, snw_kernels_sse2, snw_kernels_avx2, snw_kernels_neon, snw_kernels_wasm;

#endif
