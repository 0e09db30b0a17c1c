// What the SIMD loops work on, and the table through which they are called. They check nothing.
#ifndef SNW_KERNELS_KERNELS_H
#define SNW_KERNELS_KERNELS_H

#include "sinew/kernels.h"
#include "sinew/maths.h"

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "sinew's clip format needs a little-endian CPU"
#endif

#if defined(__x86_64__) || defined(_M_X64)
#define SNW_HAS_X86 1
#elif defined(__aarch64__) || defined(_M_ARM64)
#define SNW_HAS_NEON 1
#elif defined(__wasm_simd128__)
#define SNW_HAS_WASM 1
#endif

#if defined(__GNUC__)
#define SNW_INLINE static inline __attribute__((always_inline, unused))
#define SNW_UNROLL _Pragma("GCC unroll 12")
#define SNW_PREFETCH(address) __builtin_prefetch(address)
#else
#define SNW_INLINE static __forceinline
#define SNW_UNROLL
#define SNW_PREFETCH(address) ((void)(address))
#endif

// Eight is the format's constant, whatever the CPU's width.
enum { SNW_LANES = 8 };

// The local transforms of eight joints. A joint's place in a run of groups is its rank.
typedef struct snw_group {
    float rotation[4][SNW_LANES];
    float translation[3][SNW_LANES];
    float scale[3][SNW_LANES];
} snw_group;

struct snw_pose {
    snw_group *groups;
    float *channels;     // padded to whole vectors
    snw_matrix *scratch; // one for each joint; poses of one thread may share it
    const struct snw_skeleton *skeleton;
};

enum { SNW_PART_TRANSLATION = 1, SNW_PART_SCALE = 2 };

// What a kernel works on: the rotations of the first groups, and those other parts that something animates. The rest of
// a pose is neither read nor written, and does not move.
typedef struct snw_joint_set {
    const uint8_t *parts; // for each group
    const snw_group *rest;
    const snw_group *still; // what the groups past `group_count` hold
    int32_t group_count;
    int32_t channel_count; // padded to whole vectors
} snw_joint_set;

// A clip is a run of segments. Each is this header, a byte of kinds for each group padded to four, the constants and
// packed headers of its blocks in order, and its frames. A block is one group's rotations, translations or scales.
typedef struct snw_segment {
    uint32_t frames_offset;
    uint32_t frame_size;
} snw_segment;

// A kinds byte holds two bits each for rotation, translation and scale, from the lowest.
enum {
    SNW_BLOCK_REST = 0,     // nothing is stored
    SNW_BLOCK_CONSTANT = 1, // the floats of a snw_group part
    SNW_BLOCK_PACKED = 2,   // a snw_packed_block, and its bits in each frame
    SNW_BLOCK_RAW = 3,      // three vectors of floats in each frame
    SNW_BLOCK_ARC = 0x40,   // rotations follow the arc between frames, not the straight line between their parameters
};

// Three vectors of eight values, each `base + field * step`. A rotation is its stereographic parameters, xyz / (1 + w).
typedef struct snw_packed_block {
    float base[3][SNW_LANES];
    uint8_t step[3][SNW_LANES]; // see snw_step_value
    uint8_t bits[3]
                [SNW_LANES + 1]; // where each field starts, and the last ends; at most 128, with fields up to 24 wide
    uint8_t size;                // bytes in a frame; each vector starts in the byte where the one before ends
} snw_packed_block;

enum {
    SNW_STEP_BIAS = 348, // a step code plus this is the top of a float: four steps an octave, from 2^-40
    SNW_STEP_SHIFT = 21,
    SNW_WIDEST_FIELD = 24,
    SNW_VECTOR_BITS = 128,
    SNW_OVERREAD = 32, // how far past a segment the decoder may load
};

enum { SNW_NO_RANK = 0xFFFF };

// For eight characters at once: chains one joint onto its parent, writes the next skinning matrix, or both. Model
// matrices live in a few registers, reused so that they stay in the first-level cache. Register 0 is the identity.
typedef struct snw_chain_step {
    uint16_t rank; // or SNW_NO_RANK, to use `target` as it is
    uint16_t parent;
    uint16_t target;
    uint8_t emits;
    uint8_t scaled; // at rest
} snw_chain_step;

// For one character: a joint to chain. They come in pairs, of which neither is the other's parent.
typedef struct snw_link {
    int16_t joint;
    int16_t parent;
} snw_link;

// How to get from a pose to skinning matrices at one level of detail.
typedef struct snw_hierarchy_plan {
    const snw_chain_step *steps;
    const snw_link *links;
    const int16_t *ranked_joints; // SNW_NONE for padding
    const int16_t *bind_joints;   // the bind's own joint, or its nearest ancestor at this level
    const snw_matrix *inverse_binds;
    int32_t step_count;
    int32_t link_count;
    int32_t bind_count;
    int32_t register_count;
    int32_t group_count;
} snw_hierarchy_plan;

enum { SNW_GROUP_VECTORS = 10, SNW_MATRIX_VECTORS = 12 };

// Floats of scratch that `chain_eight` needs.
static inline size_t snw_hierarchy_scratch_floats(const snw_hierarchy_plan *plan) {
    return ((size_t)plan->group_count * SNW_LANES * SNW_GROUP_VECTORS +
            (size_t)plan->register_count * SNW_MATRIX_VECTORS) *
           SNW_LANES;
}

typedef struct snw_skin_job {
    const snw_matrix *matrices;
    size_t matrix_size; // as a variable it costs one instruction for each influence, and as a constant three
    const uint16_t *binds;
    const float *weights;
    const snw_vec3 *positions, *normals; // these may be the outputs
    snw_vec3 *out_positions, *out_normals;
    int32_t influence_count;
    int32_t vertex_count;
} snw_skin_job;

typedef struct snw_pose snw_pose;

typedef struct snw_kernels {
    const char *name;
    // Interpolates from `frame` of a segment to the next. It leaves channels alone.
    void (*sample)(const snw_segment *segment, int32_t groups_stored, int32_t frame, float u,
                   const snw_joint_set *joint_set, snw_group *out);
    // `scale` multiplies each weight, and must make them sum to 1.
    void (*blend)(const snw_pose *const *poses, const float *weights, float scale, int32_t count, int32_t heaviest,
                  const snw_joint_set *joint_set, snw_pose *out);
    // A mask is a float for each rank and then for each channel, or NULL. `mask_channels` is where the latter begin.
    void (*lerp)(snw_pose *pose, const snw_pose *other, float weight, const float *mask, const float *mask_channels,
                 const snw_joint_set *joint_set);
    void (*add)(snw_pose *pose, const snw_pose *difference, float weight, const float *mask, const float *mask_channels,
                const snw_joint_set *joint_set);
    void (*subtract)(snw_pose *pose, const snw_pose *reference, const snw_joint_set *joint_set);
    // Writes the model matrices of the plan's links, by joint. Other joints of its groups get their local matrices.
    void (*chain_one)(const snw_group *groups, const snw_joint_set *joint_set, const snw_hierarchy_plan *plan,
                      snw_matrix *models);
    void (*bind_one)(const snw_matrix *models, const snw_hierarchy_plan *plan, snw_matrix *out);
    // With `streams` it writes past the cache, and each `out` must be aligned to 16 bytes.
    void (*chain_eight)(const snw_group *const poses[SNW_LANES], const snw_joint_set *joint_set,
                        const snw_hierarchy_plan *plan, float *scratch, snw_matrix *const out[SNW_LANES], bool streams);
    // Copies past the cache, where the CPU can. `fence` makes such copies visible to other threads.
    void (*stream)(snw_matrix *out, const snw_matrix *matrices, size_t count);
    void (*fence)(void);
    void (*skin)(const snw_skin_job *job);
} snw_kernels;

// NULL if the set cannot run here. It asks the CPU, which is slow, so objects keep the answer.
const snw_kernels *snw_find_kernels(snw_kernel_set set);

extern const snw_kernels snw_kernels_plain, snw_kernels_sse2, snw_kernels_avx2, snw_kernels_neon, snw_kernels_wasm;

float snw_step_value(uint8_t code);

#endif
