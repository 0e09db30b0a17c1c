// Quantises one segment, a block at a time. kernels/segment.h gives the layout.
#include "cook/compress.h"

#include "core/assert.h"
#include "core/number.h"

#include <string.h>

enum { MOST_FRAMES = SNW_SEGMENT_FRAMES + 1 };

// A block counts as at rest if every joint stays within this share of its tolerance of there.
#define REST_SHARE 0.25f

// Rotations may take the straight line between frames while it strays from the arc by no more than this many
// tolerances, which the looser bound between keys allows, and no more than this many radians.
#define STRAYING_TOLERANCES 8
#define STRAYING_ANGLE ((float)SNW_HALF_DEGREE / 4)

// A clip that is made from this one samples every joint at the finer keys of a few. Joints that strayed there would
// seem to have such keys too.
#define STRAYING_TOLERANCES_AT_FINER_KEYS 0.125f

// Stereographic parameters grow without limit toward w = -1. Down to here they are at most the square root of 3.
#define LOWEST_W (-0.5f)

// One group's rotations, translations or scales over the segment.
typedef struct block {
    float values[MOST_FRAMES][3][SNW_LANES];
    float low[3][SNW_LANES];
    float high[3][SNW_LANES];
    float step[SNW_LANES]; // the coarsest that each lane can bear
    bool is_rest;
    bool needs_arc;
} block;

static snw_vec3 to_parameters(snw_quat q) {
    return snw_vec3_scale(snw_quat_xyz(q), 1 / (1 + q.w));
}

static snw_quat from_parameters(snw_vec3 p) {
    float scale = 2 / (1 + snw_length_squared(p));
    return (snw_quat){p.x * scale, p.y * scale, p.z * scale, scale - 1};
}

static void set_lane(block *b, int32_t frame, int lane, snw_vec3 v) {
    b->values[frame][0][lane] = v.x;
    b->values[frame][1][lane] = v.y;
    b->values[frame][2][lane] = v.z;
}

static float quat_distance(snw_quat a, snw_quat b) {
    return snw_track_distance(SNW_TRACK_ROTATION, (const float[]){a.x, a.y, a.z, a.w},
                              (const float[]){b.x, b.y, b.z, b.w});
}

static snw_quat negated(snw_quat q) {
    return (snw_quat){-q.x, -q.y, -q.z, -q.w};
}

// Each rotation has two quaternions. This picks a run that does not jump, and that keeps above LOWEST_W. A joint that
// spins right round has no such run: it then returns false, and only the arc can bridge the jumps.
static bool choose_quaternions(const snw_compressor *c, int32_t joint, snw_quat *run) {
    float lowest = 1;
    float highest = -1;
    bool is_negated = false;
    for (int32_t f = 0; f < c->frame_count; f++) {
        snw_quat q = snw_source_at(c, f, joint)->rotation;
        if (f > 0 && snw_quat_dot(q, snw_source_at(c, f - 1, joint)->rotation) < 0)
            is_negated = !is_negated;
        run[f] = is_negated ? negated(q) : q;
        lowest = SNW_MIN(lowest, run[f].w);
        highest = SNW_MAX(highest, run[f].w);
    }
    float lowest_if_negated = -highest;
    bool is_continuous = SNW_MAX(lowest, lowest_if_negated) > LOWEST_W;
    for (int32_t f = 0; f < c->frame_count; f++) {
        bool negates = is_continuous ? lowest_if_negated > lowest : run[f].w < 0;
        if (negates)
            run[f] = negated(run[f]);
    }
    return is_continuous;
}

// Half way between two frames, where it is worst.
static bool strays_from_arc(snw_quat from, snw_quat to, float allowed) {
    snw_quat on_arc = snw_quat_normalize((snw_quat){to.x + from.x, to.y + from.y, to.z + from.z, to.w + from.w});
    snw_quat on_line = from_parameters(snw_vec3_lerp(to_parameters(from), to_parameters(to), 0.5f));
    return quat_distance(on_arc, on_line) > SNW_MIN(allowed, STRAYING_ANGLE);
}

static void gather_rotations(const snw_compressor *c, int32_t joint, int lane, float tolerance, block *b) {
    snw_quat run[MOST_FRAMES];
    if (!choose_quaternions(c, joint, run))
        b->needs_arc = true;
    snw_quat rest = c->skeleton->data.joints[joint].rest.rotation;
    bool moves = !c->properties[joint][SNW_TRACK_ROTATION].is_constant;
    float straying = tolerance * (c->has_finer_keys ? STRAYING_TOLERANCES_AT_FINER_KEYS : STRAYING_TOLERANCES);
    float least_squared = 1e30f;
    for (int32_t f = 0; f < c->frame_count; f++) {
        snw_vec3 parameters = to_parameters(run[f]);
        set_lane(b, f, lane, parameters);
        float squared = snw_length_squared(parameters);
        least_squared = SNW_MIN(least_squared, squared);
        if (b->is_rest)
            b->is_rest = quat_distance(run[f], rest) <= tolerance * REST_SHARE;
        if (moves && f > 0 && !b->needs_arc)
            b->needs_arc = strays_from_arc(run[f - 1], run[f], straying);
    }
    b->step[lane] = tolerance * (1 + least_squared) / 4; // a parameter turns the joint by 4 / (1 + p.p) radians a unit
}

static snw_vec3 vector_of(const snw_transform *local, snw_track_kind kind) {
    return kind == SNW_TRACK_SCALE ? local->scale : local->translation;
}

static void gather_vectors(const snw_compressor *c, int32_t joint, snw_track_kind kind, int lane, float tolerance,
                           block *b) {
    snw_vec3 rest = vector_of(&c->skeleton->data.joints[joint].rest, kind);
    for (int32_t f = 0; f < c->frame_count; f++) {
        snw_vec3 value = vector_of(snw_source_at(c, f, joint), kind);
        set_lane(b, f, lane, value);
        if (b->is_rest)
            b->is_rest = snw_vec3_distance(value, rest) <= tolerance * REST_SHARE;
    }
    b->step[lane] = tolerance;
}

// A lane past the last joint holds the identity.
static void gather_padding(const snw_compressor *c, snw_track_kind kind, int lane, block *b) {
    float value = kind == SNW_TRACK_SCALE ? 1.0f : 0.0f;
    for (int32_t f = 0; f < c->frame_count; f++)
        set_lane(b, f, lane, (snw_vec3){value, value, value});
    b->step[lane] = 1;
}

static void find_ranges(block *b, int32_t frame_count) {
    memcpy(b->low, b->values[0], sizeof b->low);
    memcpy(b->high, b->values[0], sizeof b->high);
    for (int32_t f = 1; f < frame_count; f++) {
        for (int k = 0; k < 3; k++) {
            for (int lane = 0; lane < SNW_LANES; lane++) {
                b->low[k][lane] = SNW_MIN(b->low[k][lane], b->values[f][k][lane]);
                b->high[k][lane] = SNW_MAX(b->high[k][lane], b->values[f][k][lane]);
            }
        }
    }
}

static bool has_tracks_on_grid(const snw_compressor *c, int32_t group, snw_track_kind kind) {
    for (int lane = 0; lane < SNW_LANES; lane++) {
        int32_t joint = c->skeleton->ranked_joints[group * SNW_LANES + lane];
        if (joint == SNW_NONE)
            continue;
        const snw_property *property = &c->properties[joint][kind];
        if (property->track && !property->is_keyed)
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
            gather_padding(c, kind, lane, b);
            continue;
        }
        float tolerance = c->properties[joint][kind].tolerance * c->shares[joint];
        if (kind == SNW_TRACK_ROTATION)
            gather_rotations(c, joint, lane, tolerance, b);
        else
            gather_vectors(c, joint, kind, lane, tolerance, b);
    }
    find_ranges(b, c->frame_count);
}

// The code of the smallest step that is at least `step`. It is past UINT8_MAX if there is none.
static int step_code(float step) {
    uint32_t bits;
    memcpy(&bits, &step, sizeof bits);
    uint32_t rounded_up = (bits + (1U << SNW_STEP_SHIFT) - 1) >> SNW_STEP_SHIFT;
    int code = (int)rounded_up - SNW_STEP_BIAS;
    return SNW_MAX(code, 0);
}

// The fewest bits that cover a range in such steps. It is past SNW_WIDEST_FIELD if no field does.
static unsigned field_width(float range, float step) {
    unsigned width = 0;
    while (width <= SNW_WIDEST_FIELD && range > step * (float)(1U << width))
        width++;
    return width;
}

// Fills in a header, and returns the kind of block that can hold the values.
static snw_block_kind choose_fields(const block *b, snw_packed_block *header) {
    unsigned whole_bytes = 0; // before the vector in hand
    unsigned bit = 0;         // from there
    for (int k = 0; k < 3; k++) {
        whole_bytes += bit / 8;
        bit %= 8;
        for (int lane = 0; lane < SNW_LANES; lane++) {
            float range = b->high[k][lane] - b->low[k][lane];
            unsigned width = field_width(range, b->step[lane]);
            if (width > SNW_WIDEST_FIELD || bit + width > SNW_VECTOR_BITS)
                return SNW_BLOCK_RAW;
            // Whole bits usually leave room for a finer step than was asked for. The levels are centred on the range,
            // so a value at either end is half a step from one, as any other may be.
            int code = step_code(range / (float)(1U << width));
            if (code > UINT8_MAX)
                return SNW_BLOCK_RAW;
            float covered = snw_step_value((uint8_t)code) * (float)((1U << width) - 1);
            float base = snw_drop_dust(b->low[k][lane] + (range - covered) / 2, b->step[lane] / 1024);
            if (!snw_is_usable(base))
                return SNW_BLOCK_RAW;
            header->base[k][lane] = base;
            header->step[k][lane] = (uint8_t)code;
            header->bits[k][lane] = (uint8_t)bit;
            bit += width;
        }
        header->bits[k][SNW_LANES] = (uint8_t)bit;
    }
    header->size = (uint8_t)(whole_bytes + (bit + 7) / 8);
    return header->size > 0 ? SNW_BLOCK_PACKED : SNW_BLOCK_CONSTANT;
}

static uint64_t nearest_level(float value, float base, uint8_t code, unsigned width) {
    double level = ((double)value - base) / snw_step_value(code) + 0.5;
    double highest = (1U << width) - 1;
    level = SNW_MAX(level, 0);
    return (uint64_t)SNW_MIN(level, highest);
}

static void pack_frame(const snw_packed_block *header, const block *b, size_t frame, uint8_t *out) {
    uint64_t pending = 0;
    unsigned pending_bits = 0;
    size_t size = 0;
    for (int k = 0; k < 3; k++) {
        for (int lane = 0; lane < SNW_LANES; lane++) {
            unsigned width = (unsigned)(header->bits[k][lane + 1] - header->bits[k][lane]);
            if (width == 0)
                continue;
            uint64_t level =
                nearest_level(b->values[frame][k][lane], header->base[k][lane], header->step[k][lane], width);
            pending |= level << pending_bits;
            pending_bits += width;
            while (pending_bits >= 8) {
                out[size++] = (uint8_t)pending;
                pending >>= 8;
                pending_bits -= 8;
            }
        }
    }
    if (pending_bits > 0)
        out[size++] = (uint8_t)pending;
    SNW_ASSERT(size == header->size);
}

// The sizes of the headers and of a frame are known only at the end. So the frames are first written as far along and
// as far apart as they could be, and then closed up.
typedef struct segment_writer {
    uint8_t *bytes;
    size_t header_size; // so far
    uint8_t *frames;
    size_t frame_spacing;
    size_t frame_size; // so far
    size_t frame_count;
} segment_writer;

static void write_header(segment_writer *w, const void *header, size_t size) {
    SNW_ASSERT(w->bytes + w->header_size + size <= w->frames);
    memcpy(w->bytes + w->header_size, header, size);
    w->header_size += size;
}

// Where the next block's part of a frame goes.
static uint8_t *end_of_frame(const segment_writer *w, size_t frame) {
    return w->frames + frame * w->frame_spacing + w->frame_size;
}

// With no bits in any field, the bases are the values.
static void write_constant(segment_writer *w, const snw_packed_block *header, snw_block_part part) {
    if (part != SNW_BLOCK_ROTATIONS) {
        write_header(w, header->base, sizeof header->base);
        return;
    }
    snw_group group;
    for (size_t lane = 0; lane < SNW_LANES; lane++) {
        snw_vec3 parameters = {header->base[0][lane], header->base[1][lane], header->base[2][lane]};
        snw_set_rotation_at(&group, lane, from_parameters(parameters));
    }
    write_header(w, group.rotation, sizeof group.rotation);
}

static void write_packed(segment_writer *w, const snw_packed_block *header, const block *b) {
    write_header(w, header, sizeof *header);
    for (size_t f = 0; f < w->frame_count; f++)
        pack_frame(header, b, f, end_of_frame(w, f));
    w->frame_size += header->size;
}

static void write_raw(segment_writer *w, const block *b) {
    for (size_t f = 0; f < w->frame_count; f++)
        memcpy(end_of_frame(w, f), b->values[f], SNW_RAW_BLOCK_SIZE);
    w->frame_size += SNW_RAW_BLOCK_SIZE;
}

// Returns the block's bits of its group's kinds.
static unsigned encode_block(const snw_compressor *c, int32_t group, snw_block_part part, segment_writer *w) {
    static const snw_track_kind track_kinds[SNW_GROUP_BLOCKS] = {[SNW_BLOCK_ROTATIONS] = SNW_TRACK_ROTATION,
                                                                 [SNW_BLOCK_TRANSLATIONS] = SNW_TRACK_TRANSLATION,
                                                                 [SNW_BLOCK_SCALES] = SNW_TRACK_SCALE};
    if (!has_tracks_on_grid(c, group, track_kinds[part]))
        return SNW_BLOCK_REST;
    block b;
    gather_block(c, group, track_kinds[part], &b);
    if (b.is_rest)
        return SNW_BLOCK_REST;
    snw_packed_block header;
    snw_block_kind kind = choose_fields(&b, &header);
    if (kind == SNW_BLOCK_CONSTANT)
        write_constant(w, &header, part);
    else if (kind == SNW_BLOCK_PACKED)
        write_packed(w, &header, &b);
    else
        write_raw(w, &b);
    unsigned bits = (unsigned)kind << (part * SNW_KIND_BITS);
    if (b.needs_arc && snw_block_moves(kind))
        bits |= SNW_KINDS_ARC;
    return bits;
}

static size_t smallest_header(const snw_skeleton *skeleton) {
    return sizeof(snw_segment) + (size_t)snw_kinds_size(skeleton->group_count);
}

static size_t largest_header(const snw_skeleton *skeleton) {
    return smallest_header(skeleton) + (size_t)skeleton->group_count * SNW_GROUP_BLOCKS * sizeof(snw_packed_block);
}

static size_t largest_frame(const snw_skeleton *skeleton) {
    return (size_t)skeleton->group_count * SNW_GROUP_BLOCKS * SNW_RAW_BLOCK_SIZE;
}

size_t snw_largest_segment(const snw_skeleton *skeleton, int32_t frame_count) {
    return largest_header(skeleton) + (size_t)frame_count * largest_frame(skeleton) + SNW_OVERREAD;
}

size_t snw_encode_segment(const snw_compressor *c) {
    segment_writer w = {.bytes = c->encoded,
                        .header_size = smallest_header(c->skeleton),
                        .frames = c->encoded + largest_header(c->skeleton),
                        .frame_spacing = largest_frame(c->skeleton),
                        .frame_count = (size_t)c->frame_count};
    memset(w.bytes, 0, w.header_size);
    uint8_t *kinds = w.bytes + sizeof(snw_segment);
    for (int32_t g = 0; g < c->skeleton->group_count; g++)
        for (int part = 0; part < SNW_GROUP_BLOCKS; part++)
            kinds[g] |= (uint8_t)encode_block(c, g, (snw_block_part)part, &w);

    for (size_t f = 0; f < w.frame_count; f++)
        memmove(w.bytes + w.header_size + f * w.frame_size, w.frames + f * w.frame_spacing, w.frame_size);
    const snw_segment segment = {.frames_offset = (uint32_t)w.header_size, .frame_size = (uint32_t)w.frame_size};
    memcpy(w.bytes, &segment, sizeof segment);
    size_t size = w.header_size + w.frame_count * w.frame_size;
    memset(w.bytes + size, 0, SNW_SEGMENT_ALIGNMENT);
    return snw_round_up(size, SNW_SEGMENT_ALIGNMENT);
}
