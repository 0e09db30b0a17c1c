// Quantises one segment. kernels/kernels.h gives the layout.
#include "cook/compress.h"

#include "asset/track.h"
#include "core/number.h"

#include <string.h>

enum { MOST_FRAMES = SNW_SEGMENT_FRAMES + 1, RAW_SIZE = sizeof(float[3][SNW_LANES]) };

// One group's rotations, translations or scales over the segment.
typedef struct block {
    float values[MOST_FRAMES][3][SNW_LANES];
    float low[3][SNW_LANES], high[3][SNW_LANES];
    float step[SNW_LANES]; // the coarsest that each lane can bear
    bool is_rest;
    bool needs_arc;
} block;

static snw_quat from_parameters(snw_vec3 p) {
    float scale = 2 / (1 + snw_vec3_dot(p, p));
    return (snw_quat){p.x * scale, p.y * scale, p.z * scale, scale - 1};
}

static snw_vec3 lane_value(const block *b, int32_t frame, int lane) {
    return (snw_vec3){b->values[frame][0][lane], b->values[frame][1][lane], b->values[frame][2][lane]};
}

static void set_lane(block *b, int32_t frame, int lane, snw_vec3 v) {
    b->values[frame][0][lane] = v.x, b->values[frame][1][lane] = v.y, b->values[frame][2][lane] = v.z;
}

static float quat_distance(snw_quat a, snw_quat b) {
    return snw_track_distance(SNW_TRACK_ROTATION, (const float[]){a.x, a.y, a.z, a.w},
                              (const float[]){b.x, b.y, b.z, b.w});
}

// Each rotation has two quaternions. This picks a run that does not jump, and that keeps away from w = -1, where the
// parameters are infinite. A joint that spins right round has no such run, and needs the arc to bridge the jump.
static bool choose_signs(const snw_transform *frames, size_t stride, int32_t count, float *signs) {
    float lowest = 1, highest = -1;
    for (int32_t f = 0; f < count; f++) {
        const snw_quat q = frames[(size_t)f * stride].rotation;
        signs[f] = f == 0                                                           ? 1
                   : snw_quat_dot(q, frames[(size_t)(f - 1) * stride].rotation) < 0 ? -signs[f - 1]
                                                                                    : signs[f - 1];
        lowest = SNW_MIN(lowest, q.w * signs[f]);
        highest = SNW_MAX(highest, q.w * signs[f]);
    }
    bool is_continuous = SNW_MAX(lowest, -highest) > -0.5f;
    for (int32_t f = 0; f < count; f++) {
        bool flip = is_continuous ? -highest > lowest : frames[(size_t)f * stride].rotation.w * signs[f] < 0;
        signs[f] = flip ? -signs[f] : signs[f];
    }
    return is_continuous;
}

static void gather_rotations(const snw_compressor *c, int32_t joint, int lane, float tolerance, block *b) {
    size_t stride = (size_t)c->skeleton->data.joint_count;
    const snw_transform *frames = c->frames + joint;
    snw_quat rest = c->skeleton->data.joints[joint].rest.rotation, previous = rest;
    float signs[MOST_FRAMES], nearest = 1e30f;
    b->needs_arc |= !choose_signs(frames, stride, c->frame_count, signs);
    for (int32_t f = 0; f < c->frame_count; f++) {
        snw_quat q = frames[(size_t)f * stride].rotation;
        q = (snw_quat){q.x * signs[f], q.y * signs[f], q.z * signs[f], q.w * signs[f]};
        snw_vec3 p = snw_vec3_scale((snw_vec3){q.x, q.y, q.z}, 1 / (1 + q.w));
        set_lane(b, f, lane, p);
        nearest = SNW_MIN(nearest, snw_vec3_dot(p, p));
        b->is_rest = b->is_rest && quat_distance(q, rest) <= tolerance / 4;
        if (f > 0 && !b->needs_arc && !c->sources[joint][SNW_TRACK_ROTATION].is_constant) {
            snw_quat middle =
                snw_quat_normalize((snw_quat){q.x + previous.x, q.y + previous.y, q.z + previous.z, q.w + previous.w});
            snw_quat straight = from_parameters(snw_vec3_lerp(lane_value(b, f - 1, lane), p, 0.5f));
            b->needs_arc = quat_distance(middle, straight) > SNW_MIN(tolerance * 8, (float)SNW_HALF_DEGREE / 4);
        }
        previous = q;
    }
    b->step[lane] = tolerance * (1 + nearest) / 4; // a parameter turns the joint by 4 / (1 + p.p) radians a unit
}

static void gather_vectors(const snw_compressor *c, int32_t joint, snw_track_kind kind, int lane, float tolerance,
                           block *b) {
    const snw_transform *rest = &c->skeleton->data.joints[joint].rest;
    for (int32_t f = 0; f < c->frame_count; f++) {
        const snw_transform *local = &c->frames[(size_t)f * (size_t)c->skeleton->data.joint_count + (size_t)joint];
        snw_vec3 v = kind == SNW_TRACK_SCALE ? local->scale : local->translation;
        set_lane(b, f, lane, v);
        b->is_rest = b->is_rest &&
                     snw_vec3_distance(v, kind == SNW_TRACK_SCALE ? rest->scale : rest->translation) <= tolerance / 4;
    }
    b->step[lane] = tolerance;
}

static bool has_tracks(const snw_compressor *c, int32_t group, snw_track_kind kind) {
    for (int lane = 0; lane < SNW_LANES; lane++) {
        int32_t joint = c->skeleton->ranked_joints[group * SNW_LANES + lane];
        if (joint != SNW_NONE && c->sources[joint][kind].track && !c->sources[joint][kind].is_keyed)
            return true;
    }
    return false;
}

static void gather_block(const snw_compressor *c, int32_t group, snw_track_kind kind, block *b) {
    b->is_rest = true;
    b->needs_arc = false;
    for (int lane = 0; lane < SNW_LANES; lane++) {
        int32_t joint = c->skeleton->ranked_joints[group * SNW_LANES + lane];
        if (joint == SNW_NONE) {
            float value = kind == SNW_TRACK_SCALE ? 1.0f : 0.0f;
            for (int32_t f = 0; f < c->frame_count; f++)
                set_lane(b, f, lane, (snw_vec3){value, value, value});
            b->step[lane] = 1;
        } else if (kind == SNW_TRACK_ROTATION) {
            gather_rotations(c, joint, lane, c->sources[joint][kind].tolerance * c->share[joint], b);
        } else {
            gather_vectors(c, joint, kind, lane, c->sources[joint][kind].tolerance * c->share[joint], b);
        }
    }
    memcpy(b->low, b->values[0], sizeof b->low);
    memcpy(b->high, b->values[0], sizeof b->high);
    for (int32_t f = 1; f < c->frame_count; f++) {
        for (int k = 0; k < 3; k++) {
            for (int lane = 0; lane < SNW_LANES; lane++) {
                b->low[k][lane] = SNW_MIN(b->low[k][lane], b->values[f][k][lane]);
                b->high[k][lane] = SNW_MAX(b->high[k][lane], b->values[f][k][lane]);
            }
        }
    }
}

// The code of the smallest step that is at least `step`, or -1.
static int step_code(float step) {
    uint32_t bits;
    memcpy(&bits, &step, sizeof bits);
    int code = (int)((bits + (1U << SNW_STEP_SHIFT) - 1) >> SNW_STEP_SHIFT) - SNW_STEP_BIAS;
    return code > UINT8_MAX ? -1 : SNW_MAX(code, 0);
}

// Fills in a header, and returns the kind of block that can hold the values.
static unsigned plan_block(const block *b, snw_packed_block *header) {
    unsigned position = 0, bytes = 0;
    for (int k = 0; k < 3; k++) {
        bytes += position / 8;
        position %= 8;
        for (int lane = 0; lane < SNW_LANES; lane++) {
            float range = b->high[k][lane] - b->low[k][lane];
            unsigned width = 0;
            while (width <= SNW_WIDEST_FIELD && range > b->step[lane] * (float)(1U << width))
                width++;
            int code = step_code(range / (float)(1U << width));
            if (width > SNW_WIDEST_FIELD || position + width > SNW_VECTOR_BITS || code < 0)
                return SNW_BLOCK_RAW;
            float covered = snw_step_value((uint8_t)code) * (float)((1U << width) - 1);
            header->base[k][lane] = snw_drop_dust(b->low[k][lane] + (range - covered) / 2, b->step[lane] / 1024);
            header->step[k][lane] = (uint8_t)code;
            header->bits[k][lane] = (uint8_t)position;
            position += width;
            if (!snw_is_usable(header->base[k][lane]))
                return SNW_BLOCK_RAW;
        }
        header->bits[k][SNW_LANES] = (uint8_t)position;
    }
    header->size = (uint8_t)(bytes + (position + 7) / 8);
    return header->size ? SNW_BLOCK_PACKED : SNW_BLOCK_CONSTANT;
}

static void pack_frame(const snw_packed_block *header, const float (*values)[SNW_LANES], uint8_t *out) {
    uint64_t pending = 0;
    unsigned count = 0;
    for (int k = 0; k < 3; k++) {
        for (int lane = 0; lane < SNW_LANES; lane++) {
            unsigned width = (unsigned)(header->bits[k][lane + 1] - header->bits[k][lane]);
            if (width == 0)
                continue;
            double level =
                ((double)values[k][lane] - header->base[k][lane]) / snw_step_value(header->step[k][lane]) + 0.5;
            pending |= (uint64_t)SNW_MIN(SNW_MAX(level, 0), (double)((1U << width) - 1)) << count;
            for (count += width; count >= 8; count -= 8, pending >>= 8)
                *out++ = (uint8_t)pending;
        }
    }
    if (count)
        *out = (uint8_t)pending;
}

static size_t write_constant(const snw_packed_block *header, snw_track_kind kind, uint8_t *out) {
    if (kind != SNW_TRACK_ROTATION)
        return memcpy(out, header->base, sizeof header->base), sizeof header->base;
    snw_group group;
    for (size_t i = 0; i < SNW_LANES; i++)
        snw_set_rotation_at(&group, i,
                            from_parameters((snw_vec3){header->base[0][i], header->base[1][i], header->base[2][i]}));
    return memcpy(out, group.rotation, sizeof group.rotation), sizeof group.rotation;
}

static size_t largest_header(const snw_skeleton *skeleton) {
    size_t groups = (size_t)skeleton->group_count;
    return sizeof(snw_segment) + snw_round_up(groups, 4) + groups * 3 * sizeof(snw_packed_block);
}

size_t snw_largest_segment(const snw_skeleton *skeleton, int32_t frame_count) {
    return largest_header(skeleton) + (size_t)frame_count * (size_t)skeleton->group_count * 3 * RAW_SIZE + SNW_OVERREAD;
}

size_t snw_encode_segment(const snw_compressor *c) {
    static const snw_track_kind order[3] = {SNW_TRACK_ROTATION, SNW_TRACK_TRANSLATION, SNW_TRACK_SCALE};
    // A frame's size is known only at the end, so frames start as far apart as they could be, and are closed up later.
    size_t groups = (size_t)c->skeleton->group_count, spacing = groups * 3 * RAW_SIZE;
    size_t header_size = sizeof(snw_segment) + snw_round_up(groups, 4), frame_size = 0;
    uint8_t *kinds = c->encoded + sizeof(snw_segment), *frames = c->encoded + largest_header(c->skeleton);
    memset(c->encoded, 0, header_size);
    block b;
    for (size_t i = 0; i < groups * 3; i++) {
        if (!has_tracks(c, (int32_t)(i / 3), order[i % 3]))
            continue;
        gather_block(c, (int32_t)(i / 3), order[i % 3], &b);
        snw_packed_block header;
        unsigned kind = b.is_rest ? SNW_BLOCK_REST : plan_block(&b, &header);
        kinds[i / 3] |= (uint8_t)(kind << (i % 3 * 2) | (kind >= SNW_BLOCK_PACKED && b.needs_arc ? SNW_KINDS_ARC : 0));
        if (kind == SNW_BLOCK_CONSTANT) {
            header_size += write_constant(&header, order[i % 3], c->encoded + header_size);
        } else if (kind == SNW_BLOCK_PACKED) {
            memcpy(c->encoded + header_size, &header, sizeof header);
            header_size += sizeof header;
            for (size_t f = 0; f < (size_t)c->frame_count; f++)
                pack_frame(&header, (const float(*)[SNW_LANES])b.values[f], frames + f * spacing + frame_size);
            frame_size += header.size;
        } else if (kind == SNW_BLOCK_RAW) {
            for (size_t f = 0; f < (size_t)c->frame_count; f++)
                memcpy(frames + f * spacing + frame_size, b.values[f], RAW_SIZE);
            frame_size += RAW_SIZE;
        }
    }
    for (size_t f = 0; f < (size_t)c->frame_count; f++)
        memmove(c->encoded + header_size + f * frame_size, frames + f * spacing, frame_size);
    memcpy(c->encoded, &(snw_segment){(uint32_t)header_size, (uint32_t)frame_size}, sizeof(snw_segment));
    size_t size = header_size + (size_t)c->frame_count * frame_size;
    memset(c->encoded + size, 0, 4);
    return snw_round_up(size, 4);
}
