#version 430
// Runs the pose programs of snw_world_write_programs, and fills the joint buffer as snw_world_evaluate would.
//
// One work group poses one instance, in passes of one joint or channel to a lane. Each lane runs the whole program on
// its own stack, and the lanes then chain their joints through shared memory. A channel is run as the X of a
// translation. All the lanes of a group take the same operations, so they all reach each barrier.
//
// It compiles as it is for OpenGL 4.3 and for Vulkan 1.0. sinew's manual, docs/gpu.md, has the layouts of its buffers.

#define LANES 64u
layout(local_size_x = 64) in;

#ifdef VULKAN
layout(std430, set = 0, binding = 0) readonly buffer Assets { uint assets[]; };
layout(std430, set = 0, binding = 1) readonly buffer Programs { uint programs[]; };
layout(std430, set = 1, binding = 0) writeonly buffer Joints { vec4 rows[]; };
layout(std430, set = 1, binding = 1) coherent buffer Channels { float channels[]; };
layout(std140, set = 2, binding = 0) uniform Dispatch { uvec4 dispatch; };
#else
layout(std430, binding = 0) readonly buffer Assets { uint assets[]; };
layout(std430, binding = 1) readonly buffer Programs { uint programs[]; };
layout(std430, binding = 2) writeonly buffer Joints { vec4 rows[]; };
layout(std430, binding = 3) coherent buffer Channels { float channels[]; };
layout(location = 0) uniform uvec4 dispatch;
#endif

// Every index into a buffer goes through this. A test defines it to check them.
#ifndef INDEX
#define INDEX(array, index) (index)
#endif

// The fields of each record, in words.
const uint LAYOUT = 1u, CLIP_TABLE = 1u;
const uint CLIP_SEGMENTS = 0u, CLIP_KEYED = 1u, CLIP_BANKS = 2u, CLIP_BANK_COUNT = 3u;
const uint BANK_FIRST_GROUP = 0u, BANK_GROUP_COUNT = 1u, BANK_FRAME_COUNT = 2u, BANK_TIMES = 3u, BANK_SEGMENTS = 4u;
const uint BANK_WORDS = 5u;
const uint RIG_GROUP_COUNT = 0u, RIG_BIND_COUNT = 1u, RIG_CHANNEL_COUNT = 2u, RIG_REST = 3u, RIG_MASKS = 4u;
const uint RIG_EXPRESSIONS = 5u, RIG_EXPRESSION_COUNT = 6u, RIG_PASSES = 7u;
const uint EXPRESSION_CHANNEL = 0u, EXPRESSION_KIND = 1u, EXPRESSION_IS_BINARY = 2u, EXPRESSION_OVERRIDES = 3u;
const uint EXPRESSION_MORPHS = 6u, EXPRESSION_MORPH_COUNT = 7u, EXPRESSION_WORDS = 8u;
const uint PASS_NEXT = 0u, PASS_DEPTH = 1u, PASS_BIND_COUNT = 2u, PASS_LANES = 3u, PASS_BINDS = 3u + 2u * LANES;
const uint BIND_MATRIX = 1u, BIND_STRETCH = 13u, BIND_AXIS = 14u, BIND_WORDS = 17u;
const uint FIGURE_PASSES = 0u, FIGURE_SUPPORT_COUNT = 4u, FIGURE_HIPS = 5u, FIGURE_FORK = 6u, FIGURE_PITCHED_COUNT = 7u;
const uint FIGURE_UP = 8u, FIGURE_PARENT_AXES = 11u, FIGURE_SUPPORTS = 12u, FIGURE_PITCHED = 13u;
const uint BODY_FLOATS = 1u;

// The same within a clip's compressed bytes.
const uint SEGMENT_FRAMES = 64u, GROUP_WORDS = 80u, PACKED_WORDS = 37u;
const uint PACKED_STEPS = 96u, PACKED_BITS = 120u, PACKED_SIZE = 147u, CHANNEL_BITS = 34u, CHANNEL_STEPPED = 43u; // bytes

const uint IS_POSED = 4u, HAS_BODY = 8u, HAS_GROWING = 16u;
const uint SAMPLE = 0u, REST = 1u, NEUTRAL = 2u, BOTTOM = 3u, BLEND = 4u, SUBTRACT = 5u, LERP = 6u, ADD = 7u, HOLD = 8u;
const uint MODEL_SPACE = 16u;
const uint IDLE = 0u, JOINT = 1u, CHANNEL = 2u;
const uint BLOCK_REST = 0u, BLOCK_CONSTANT = 1u, BLOCK_PACKED = 2u, BLOCK_RAW = 3u, KINDS_ARC = 64u;
const uint KEYS_LINEAR = 0u, KEYS_STEP = 1u, KEYS_CUBIC = 2u;
const uint OVERRIDE_BLOCK = 1u, OVERRIDE_BLEND = 2u;
const uint STACK = 12u;
const vec4 NO_TURN = vec4(0, 0, 0, 1);

struct Transform {
    vec4 rotation;
    vec3 translation;
    vec3 scale;
};

// The instance.
uint rig, group_count;
uint first_row, first_channel;

// This lane, in the pass in hand.
uint lane;
uint kind;
uint target; // its rank or its channel
uint parent; // a lane, or LANES
bool grows;  // out of nothing, so its differences of scale are gains and not ratios

Transform stack[STACK];

shared vec4 shared_rows[3][LANES];
shared uint shared_parents[LANES];

// Reading the buffers.

uint word(uint at) {
    return assets[INDEX(assets, at)];
}

float number(uint at) {
    return uintBitsToFloat(word(at));
}

vec3 vector3(uint at, uint stride) {
    return vec3(number(at), number(at + stride), number(at + 2u * stride));
}

vec4 vector4(uint at, uint stride) {
    return vec4(vector3(at, stride), number(at + 3u * stride));
}

// Its columns are the rows of an snw_matrix.
mat3x4 matrix(uint at) {
    return mat3x4(vector4(at, 1u), vector4(at + 4u, 1u), vector4(at + 8u, 1u));
}

uint byte_at(uint byte) {
    return word(byte / 4u) >> 8u * (byte % 4u) & 255u;
}

// The 32 bits that begin so many bits after a byte.
uint bits_at(uint byte, uint bit) {
    bit += 8u * (byte % 4u);
    uint at = byte / 4u + bit / 32u;
    return word(at) >> bit % 32u | word(at + 1u) << 1u << 31u - bit % 32u;
}

uint program_word(uint at) {
    return programs[INDEX(programs, dispatch.x + at)];
}

float program_number(uint at) {
    return uintBitsToFloat(program_word(at));
}

// This lane's part of a whole pose.
Transform read_pose(uint pose) {
    if (kind == CHANNEL)
        return Transform(NO_TURN, vec3(number(pose + group_count * GROUP_WORDS + target), 0, 0), vec3(1));
    uint at = pose + target / 8u * GROUP_WORDS + target % 8u;
    return Transform(vector4(at, 8u), vector3(at + 32u, 8u), vector3(at + 56u, 8u));
}

// Rotations and matrices.

vec4 turn_by(vec4 a, vec4 b) {
    return vec4(a.w * b.xyz + b.w * a.xyz + cross(a.xyz, b.xyz), a.w * b.w - dot(a.xyz, b.xyz));
}

vec4 opposite(vec4 q) {
    return vec4(-q.xyz, q.w);
}

vec4 unit(vec4 q) {
    float size = length(q);
    return size > 1e-18 ? q / size : NO_TURN;
}

// q and -q are the same rotation. This is the one nearer to `reference`.
vec4 aligned(vec4 q, vec4 reference) {
    return dot(q, reference) < 0.0 ? -q : q;
}

vec4 nlerp(vec4 a, vec4 b, float weight) {
    return unit(a * (1.0 - weight) + aligned(b, a) * weight);
}

// The series of sin(u * angle) / sin(angle) in x = cos(angle) - 1.
float arc_weight(float u, float x) {
    float squared = u * u;
    float second = u * (squared - 1.0) / 3.0;
    float third = second * (squared - 4.0) / 10.0;
    float fourth = third * (squared - 9.0) / 21.0;
    return (x * fourth + third) * x * x + (x * second + u);
}

vec4 follow_arc(vec4 a, vec4 b, float u) {
    float x = abs(dot(a, b)) - 1.0;
    return a * arc_weight(1.0 - u, x) + aligned(b, a) * arc_weight(u, x);
}

// Drivers may round sin and acos coarsely, so this halves the arc until the series is exact.
vec4 slerp(vec4 a, vec4 b, float u) {
    b = aligned(b, a);
    for (int i = 0; i < 3; i++) {
        vec4 middle = unit(a + b);
        bool is_early = u < 0.5;
        a = is_early ? a : middle;
        b = is_early ? middle : b;
        u = is_early ? 2.0 * u : 2.0 * u - 1.0;
    }
    return follow_arc(a, b, u);
}

mat3x4 matrix_of(Transform t) {
    vec4 q = t.rotation;
    vec3 squares = 2.0 * q.xyz * q.xyz;
    vec3 products = 2.0 * q.yxx * q.zzy;
    vec3 sines = 2.0 * q.w * q.xyz;
    vec3 x = vec3(1.0 - squares.y - squares.z, products.z - sines.z, products.y + sines.y);
    vec3 y = vec3(products.z + sines.z, 1.0 - squares.x - squares.z, products.x - sines.x);
    vec3 z = vec3(products.y - sines.y, products.x + sines.x, 1.0 - squares.x - squares.y);
    return mat3x4(vec4(x * t.scale, t.translation.x), vec4(y * t.scale, t.translation.y),
                  vec4(z * t.scale, t.translation.z));
}

// b, and then a.
mat3x4 compose(mat3x4 a, mat3x4 b) {
    return mat4(b[0], b[1], b[2], vec4(0, 0, 0, 1)) * a;
}

// Sampling a clip.

// Where a group's next block is, in a segment.
struct Cursor {
    uint header;
    uint frame; // in bytes, of the earlier frame
    uint frame_size;
    uint kinds;
};

Cursor find_group(uint segments, uint groups, uint group, uint frame) {
    uint segment = segments + frame / SEGMENT_FRAMES * (2u + 2u * groups);
    uint frame_size = word(segment + 1u);
    uint kinds_and_offset = word(segment + 3u + 2u * group);
    uint first_byte = word(segment) + frame % SEGMENT_FRAMES * frame_size + (kinds_and_offset >> 8u);
    return Cursor(word(segment + 2u + 2u * group), first_byte, frame_size, kinds_and_offset & 255u);
}

// This lane's field of a vector, in the two frames. `table` is the byte where the vector's bits are listed.
vec2 read_fields(uint table, uint frame, uint frame_size) {
    uint first = byte_at(table + target % 8u);
    uint mask = (1u << byte_at(table + target % 8u + 1u) - first) - 1u;
    return vec2(bits_at(frame, first) & mask, bits_at(frame + frame_size, first) & mask);
}

// Reads a block that moves, in the two frames, and steps past it.
void read_frames(inout Cursor cursor, uint block, out vec3 earlier, out vec3 later) {
    uint frame = cursor.frame;
    if (block == BLOCK_RAW) {
        for (uint c = 0u; c < 3u; c++) {
            uint byte = frame + 32u * c + 4u * (target % 8u);
            earlier[c] = uintBitsToFloat(bits_at(byte, 0u));
            later[c] = uintBitsToFloat(bits_at(byte + cursor.frame_size, 0u));
        }
        cursor.frame += 96u;
        return;
    }
    uint header = 4u * cursor.header;
    for (uint c = 0u; c < 3u; c++) {
        uint own = 8u * c + target % 8u;
        float spacing = uintBitsToFloat(byte_at(header + PACKED_STEPS + own) + 348u << 21u);
        uint table = header + PACKED_BITS + 9u * c;
        vec2 values = read_fields(table, frame, cursor.frame_size) * spacing + number(cursor.header + own);
        earlier[c] = values.x;
        later[c] = values.y;
        frame += byte_at(table + 8u) / 8u;
    }
    cursor.frame += byte_at(header + PACKED_SIZE);
    cursor.header += PACKED_WORDS;
}

vec4 from_stereographic(vec3 p) {
    float scale = 2.0 / (1.0 + dot(p, p));
    return vec4(p * scale, scale - 1.0);
}

// `parts` are the rotation, the translation and the scale. Those that are at rest stay as they are.
void sample_blocks(uint clip, uint frame, float u, inout vec4 parts[3]) {
    Cursor cursor = find_group(word(clip + CLIP_SEGMENTS), group_count, target / 8u, frame);
    for (uint part = 0u; part < 3u; part++) {
        uint block = cursor.kinds >> 2u * part & 3u;
        if (block == BLOCK_CONSTANT) {
            parts[part].xyz = vector3(cursor.header + target % 8u, 8u);
            if (part == 0u)
                parts[part].w = number(cursor.header + target % 8u + 24u);
            cursor.header += part == 0u ? 32u : 24u;
        } else if (block != BLOCK_REST) {
            vec3 earlier, later;
            read_frames(cursor, block, earlier, later);
            vec3 between = earlier + (later - earlier) * u;
            if (part > 0u)
                parts[part].xyz = between;
            else if ((cursor.kinds & KINDS_ARC) != 0u)
                parts[part] = follow_arc(from_stereographic(earlier), from_stereographic(later), u);
            else
                parts[part] = from_stereographic(between);
        }
    }
}

// The last of so many times that is at or before `seconds`, or else the first.
uint find_key(uint times, uint count, float seconds) {
    uint key = 0u;
    for (; count > 1u; count -= count / 2u) {
        if (number(times + key + count / 2u) <= seconds)
            key += count / 2u;
    }
    return key;
}

float sample_bank(uint bank, float seconds, float value) {
    uint group = target / 8u - word(bank + BANK_FIRST_GROUP);
    uint groups = word(bank + BANK_GROUP_COUNT);
    if (group >= groups)
        return value;
    uint times = word(bank + BANK_TIMES);
    uint frame = find_key(times, word(bank + BANK_FRAME_COUNT) - 1u, seconds);
    Cursor cursor = find_group(word(bank + BANK_SEGMENTS), groups, group, frame);
    if (cursor.header == 0u)
        return value;
    float span = number(times + frame + 1u) - number(times + frame);
    bool is_stepped = (byte_at(4u * cursor.header + CHANNEL_STEPPED) >> target % 8u & 1u) != 0u;
    float u = span > 0.0 && !is_stepped ? (seconds - number(times + frame)) / span : 0.0;
    vec2 fields = read_fields(4u * cursor.header + CHANNEL_BITS, cursor.frame, cursor.frame_size);
    return (fields.x + (fields.y - fields.x) * u) / 2048.0 + number(cursor.header + target % 8u);
}

vec4 read_value(uint at, uint width) {
    vec4 value = vec4(0);
    for (uint c = 0u; c < width; c++)
        value[c] = number(at + c);
    return value;
}

// A track with keys of its own. One of four floats is a rotation.
vec4 sample_track(uint track, uint width, float seconds) {
    uint count = word(track);
    uint interpolation = word(track + 1u);
    uint times = track + 2u;
    uint key = find_key(times, count, seconds);
    uint key_words = interpolation == KEYS_CUBIC ? 3u * width : width;
    uint at = times + count + key * key_words + (interpolation == KEYS_CUBIC ? width : 0u);
    vec4 value = read_value(at, width);
    float since = seconds - number(times + key);
    if (key + 1u < count && interpolation != KEYS_STEP && since > 0.0) {
        float span = number(times + key + 1u) - number(times + key);
        float u = since / span;
        vec4 next = read_value(at + key_words, width);
        vec4 rise = next - value;
        if (interpolation == KEYS_CUBIC) {
            vec4 leaving = read_value(at + width, width) * span - rise;
            vec4 arriving = read_value(at + key_words - width, width) * span - rise;
            value += rise * u + u * (1.0 - u) * (leaving * (1.0 - u) - arriving * u);
        } else if (width == 4u) {
            value = slerp(unit(value), unit(next), u);
        } else {
            value += rise * u;
        }
    }
    return width == 4u ? unit(value) : value;
}

Transform sample_clip(uint clip, uint frame, float u, float seconds, Transform rest) {
    vec4 parts[3] = vec4[3](rest.rotation, vec4(rest.translation, 0), vec4(rest.scale, 0));
    if (kind == JOINT)
        sample_blocks(clip, frame, u, parts);
    for (uint i = 0u; kind == CHANNEL && i < word(clip + CLIP_BANK_COUNT); i++)
        parts[1].x = sample_bank(word(clip + CLIP_BANKS) + i * BANK_WORDS, seconds, parts[1].x);

    uint keyed = word(clip + CLIP_KEYED);
    for (uint part = 0u; keyed != 0u && part < 3u; part++) {
        uint track = 0u;
        if (kind == JOINT)
            track = word(keyed + 3u * target + part);
        else if (kind == CHANNEL && part == 1u)
            track = word(keyed + 24u * group_count + target);
        uint width = part == 0u ? 4u : 3u;
        if (track != 0u)
            parts[part] = sample_track(track, kind == CHANNEL ? 1u : width, seconds);
    }
    return Transform(parts[0], parts[1].xyz, parts[2].xyz);
}

// Blending.

// So many poses from `first` on the stack. Rotations take their sign from the heaviest.
Transform blend(uint first, uint count, uint weights) {
    uint heaviest = 0u;
    for (uint i = 1u; i < count; i++) {
        if (program_number(weights + i) > program_number(weights + heaviest))
            heaviest = i;
    }
    vec4 reference = stack[first + heaviest].rotation;
    Transform sum = Transform(vec4(0), vec3(0), vec3(0));
    for (uint i = 0u; i < count; i++) {
        float weight = program_number(weights + i);
        Transform pose = stack[first + i];
        sum.rotation += aligned(pose.rotation, reference) * weight;
        sum.translation += pose.translation * weight;
        sum.scale += pose.scale * weight;
    }
    sum.rotation = unit(sum.rotation);
    return sum;
}

Transform lerp(Transform a, Transform b, float weight) {
    return Transform(nlerp(a.rotation, b.rotation, weight), a.translation + (b.translation - a.translation) * weight,
                     a.scale + (b.scale - a.scale) * weight);
}

Transform subtract(Transform a, Transform reference) {
    // A scale of 0 that no clip changes has no ratio to itself.
    vec3 ratio = mix(a.scale / reference.scale, vec3(1), equal(reference.scale, vec3(0)));
    return Transform(turn_by(opposite(reference.rotation), a.rotation), a.translation - reference.translation,
                     grows ? a.scale - reference.scale + 1.0 : ratio);
}

// A weight past 1 adds the difference several times, and a negative one takes it away.
Transform add(Transform a, Transform difference, float weight) {
    vec4 turn = weight < 0.0 ? opposite(difference.rotation) : difference.rotation;
    for (float done = 0.0; done < abs(weight); done++) {
        float part = min(abs(weight) - done, 1.0);
        vec3 gain = (difference.scale - 1.0) * part;
        a.rotation = turn_by(a.rotation, nlerp(NO_TURN, turn, part));
        if (grows)
            a.scale += weight < 0.0 ? -gain : gain;
        else
            a.scale = weight < 0.0 ? a.scale / max(gain + 1.0, 0.25) : a.scale * (gain + 1.0);
    }
    return Transform(unit(a.rotation), a.translation + difference.translation * weight, a.scale);
}

// Gives each lane a view of what all the others put here.
void share(vec4 first, vec4 second, vec4 third, uint above) {
    barrier(); // until the last values have been read
    shared_rows[0][lane] = first;
    shared_rows[1][lane] = second;
    shared_rows[2][lane] = third;
    shared_parents[lane] = above;
    memoryBarrierShared();
    barrier();
}

// The rotation that SUBTRACT, LERP or ADD gives in model space. A difference holds turns in that space already.
vec4 combine_in_model_space(uint code, vec4 own, vec4 other, float weight) {
    share(own, other, vec4(0), parent);
    vec4 base = own;
    vec4 chained = other;
    for (uint above = parent; above != LANES; above = shared_parents[above]) {
        base = turn_by(shared_rows[0][above], base);
        chained = turn_by(shared_rows[1][above], chained);
    }
    vec4 result = turn_by(base, opposite(chained));
    if (code == LERP)
        result = nlerp(base, chained, weight);
    if (code == ADD)
        result = turn_by(add(Transform(NO_TURN, vec3(0), vec3(1)), Transform(other, vec3(0), vec3(1)), weight).rotation,
                         base);

    // A joint outside the mask follows its parent, so a parent's result comes from the nearest that is inside.
    share(weight != 0.0 ? result : own, vec4(0), vec4(0), weight != 0.0 ? LANES : parent);
    if (code == SUBTRACT)
        return unit(result);
    vec4 parent_result = NO_TURN;
    for (uint above = parent; above != LANES; above = shared_parents[above])
        parent_result = turn_by(shared_rows[0][above], parent_result);
    return weight != 0.0 ? unit(turn_by(opposite(parent_result), result)) : own;
}

// `mask` is 1 more than its index, or 0 for none.
float masked(float weight, uint mask) {
    if (mask == 0u)
        return weight;
    uint weights = word(rig + RIG_MASKS) + (mask - 1u) * (8u * group_count + word(rig + RIG_CHANNEL_COUNT));
    return weight * number(weights + (kind == CHANNEL ? 8u * group_count : 0u) + target);
}

Transform combine(uint op, Transform pose, Transform other, float weight) {
    uint code = op & 15u;
    Transform result;
    if (code == SUBTRACT)
        result = subtract(pose, other);
    else if (code == LERP)
        result = lerp(pose, other, weight);
    else
        result = add(pose, other, weight);
    if ((op & MODEL_SPACE) != 0u)
        result.rotation = combine_in_model_space(code, pose.rotation, other.rotation, weight);
    return result;
}

// Runs the operations from `at` to `end`, and returns this lane's local transform.
Transform run_program(uint at, uint end) {
    Transform rest = read_pose(word(rig + RIG_REST));
    uint depth = 0u;
    while (at < end) {
        uint op = program_word(at++);
        uint code = op & 15u;
        uint index = op >> 5u;
        if (code == SAMPLE) {
            stack[depth++] = sample_clip(word(CLIP_TABLE + 2u * index), program_word(at), program_number(at + 1u),
                                         program_number(at + 2u), rest);
            at += 3u;
        } else if (code == REST) {
            stack[depth++] = rest;
        } else if (code == NEUTRAL) {
            stack[depth++] = Transform(NO_TURN, vec3(0), vec3(1));
        } else if (code == BOTTOM) {
            stack[depth++] = stack[0];
        } else if (code == BLEND) {
            depth -= index - 1u;
            stack[depth - 1u] = blend(depth - 1u, index, at);
            at += index;
        } else if (code == HOLD) {
            if (kind == CHANNEL && target == index)
                stack[0].translation.x = mix(stack[0].translation.x, program_number(at), program_number(at + 1u));
            at += 2u;
        } else {
            Transform other;
            float weight = 1.0;
            if (code == SUBTRACT) {
                other = read_pose(word(CLIP_TABLE + 2u * index + 1u));
            } else {
                other = stack[--depth];
                weight = masked(program_number(at++), index);
            }
            stack[depth - 1u] = combine(op, stack[depth - 1u], other, weight);
        }
    }
    return stack[0];
}

// The hierarchy.

mat3x4 shared_matrix(uint from) {
    return mat3x4(shared_rows[0][from], shared_rows[1][from], shared_rows[2][from]);
}

// Returns this lane's model matrix, and shares it. Each round takes in as many ancestors again as a lane has so far.
mat3x4 chain(Transform local, uint depth) {
    mat3x4 model = matrix_of(local);
    uint above = parent;
    for (uint reach = 1u; reach < depth; reach *= 2u) {
        share(model[0], model[1], model[2], above);
        if (above != LANES) {
            model = compose(shared_matrix(above), model);
            above = shared_parents[above];
        }
    }
    share(model[0], model[1], model[2], parent);
    return model;
}

// Proportions.

// A joint's are its parent's length less 1, its size, its width, and its length less its width.
vec4 factors_of(uint body, uint rank) {
    return vector4(body + BODY_FLOATS + 4u + 4u * rank, 1u);
}

// The size of a lane's joint, with those of its ancestors.
float whole_size(uint body, uint pass, uint from) {
    float size = 1.0;
    while (from != LANES) {
        uint its = word(pass + PASS_LANES + 2u * from);
        size *= factors_of(body, its & 65535u).y;
        from = its >> 16u & 255u;
    }
    return size;
}

// The height of the lowest sole. Each support gives the size of its own flesh.
float lowest_sole(uint figure, mat3x4 model, float size) {
    uint support_count = word(figure + FIGURE_SUPPORT_COUNT);
    uint support = word(figure + FIGURE_SUPPORTS) + 2u * lane;
    float height = 1e30;
    if (lane < support_count && word(support + 1u) != 0u)
        height = (model * vector3(figure + FIGURE_UP, 1u)).w - number(support) * size;
    share(vec4(height), vec4(0), vec4(0), parent);
    for (uint i = 0u; i < support_count; i++)
        height = min(height, shared_rows[0][i].x);
    return height;
}

Transform resize(uint body, Transform local) {
    if (kind != JOINT)
        return local;
    vec4 factors = factors_of(body, target);
    vec3 axis = vector3(word(word(body) + FIGURE_PARENT_AXES) + 3u * target, 1u);
    return Transform(local.rotation, local.translation + axis * dot(axis, local.translation) * factors.x,
                     local.scale * factors.y);
}

// The hips turn by the body's pitch, and each leg turns back by as much.
vec4 pitch(uint body, vec4 rotation) {
    uint figure = word(body);
    for (uint i = 0u; kind == JOINT && i < word(figure + FIGURE_PITCHED_COUNT); i++) {
        uint pitched = word(figure + FIGURE_PITCHED) + 5u * i;
        vec4 turn = vec4(vector3(pitched + 2u, 1u) * number(body + BODY_FLOATS + 1u), number(body + BODY_FLOATS + 2u));
        if (word(pitched) == target)
            rotation = word(pitched + 1u) != 0u ? turn_by(rotation, turn) : turn_by(turn, rotation);
    }
    return rotation;
}

// Gives a pose its proportions, and then raises the hips until the lowest sole is as high as it was.
Transform fit(uint body, uint pass, Transform local) {
    uint figure = word(body);
    if (word(figure + FIGURE_SUPPORT_COUNT) == 0u)
        return resize(body, local);
    uint depth = word(pass + PASS_DEPTH);
    uint hips = word(figure + FIGURE_HIPS);
    float wanted = lowest_sole(figure, chain(local, depth), 1.0) * whole_size(body, pass, word(figure + FIGURE_FORK));

    if (lane <= hips) { // its sway and its travel follow the legs
        vec3 travel = local.translation - read_pose(word(rig + RIG_REST)).translation;
        local.translation += travel * (number(body + BODY_FLOATS) / whole_size(body, pass, parent) - 1.0);
    }
    local = resize(body, local);
    local.rotation = pitch(body, local.rotation);

    mat3x4 model = chain(local, depth);
    vec3 up = vector3(figure + FIGURE_UP, 1u);
    if (parent != LANES)
        up = (shared_matrix(parent) * up).xyz;
    float lift = wanted - lowest_sole(figure, model, kind == JOINT ? whole_size(body, pass, lane) : 1.0);
    if (lane == hips)
        local.translation += up / max(dot(up, up), 1e-20) * lift;
    return local;
}

// A bind's inverse matrix, with its joint's length and width.
mat3x4 stretch_bind(uint body, uint bind, mat3x4 inverse_bind) {
    uint stretch = word(bind + BIND_STRETCH);
    uint at = body + BODY_FLOATS + stretch / 2u;
    if (stretch % 2u != 0u)
        return matrix(at);
    vec3 axis = vector3(bind + BIND_AXIS, 1u);
    vec4 along = inverse_bind * axis * number(at + 3u);
    return inverse_bind * number(at + 2u) + mat3x4(along * axis.x, along * axis.y, along * axis.z);
}

// Writing the results.

void write_binds(uint pass, uint body) {
    for (uint i = lane; i < word(pass + PASS_BIND_COUNT); i += LANES) {
        uint bind = pass + PASS_BINDS + i * BIND_WORDS;
        mat3x4 inverse_bind = matrix(bind + BIND_MATRIX);
        if (body != 0u)
            inverse_bind = stretch_bind(body, bind, inverse_bind);
        mat3x4 skinning = compose(shared_matrix(word(bind) >> 16u), inverse_bind);
        for (uint r = 0u; r < 3u; r++)
            rows[INDEX(rows, first_row + 3u * (word(bind) & 65535u) + r)] = skinning[r];
    }
}

#define OWN_CHANNEL(channel) channels[INDEX(channels, first_channel + (channel))]

float asked_weight(uint expression) {
    float weight = OWN_CHANNEL(word(expression + EXPRESSION_CHANNEL));
    if (word(expression + EXPRESSION_IS_BINARY) != 0u)
        return weight > 0.5 ? 1.0 : 0.0;
    return clamp(weight, 0.0, 1.0);
}

// An avatar's expressions hold one another back, and then add to their morphs. One lane does it, in their order.
void apply_expressions() {
    uint first = word(rig + RIG_EXPRESSIONS);
    uint end = first + word(rig + RIG_EXPRESSION_COUNT) * EXPRESSION_WORDS;
    vec4 held_back = vec4(0); // by kind
    for (uint expression = first; expression < end; expression += EXPRESSION_WORDS) {
        float weight = asked_weight(expression);
        for (uint other = 0u; weight > 0.0 && other < 3u; other++) {
            uint how = word(expression + EXPRESSION_OVERRIDES + other);
            if (how == OVERRIDE_BLOCK)
                held_back[other] += 1.0;
            if (how == OVERRIDE_BLEND)
                held_back[other] += weight;
        }
    }
    for (uint expression = first; expression < end; expression += EXPRESSION_WORDS) {
        float held = min(held_back[word(expression + EXPRESSION_KIND)], 1.0);
        if (word(expression + EXPRESSION_IS_BINARY) != 0u && held > 0.0)
            held = 1.0;
        float weight = asked_weight(expression) * (1.0 - held);
        OWN_CHANNEL(word(expression + EXPRESSION_CHANNEL)) = weight;
        for (uint i = 0u; weight > 0.0 && i < word(expression + EXPRESSION_MORPH_COUNT); i++) {
            uint morph = word(expression + EXPRESSION_MORPHS) + 2u * i;
            OWN_CHANNEL(word(morph)) += weight * number(morph + 1u);
        }
    }
}

// For an instance that was posed on the CPU.
void copy_pose(uint at) {
    uint row_count = 3u * word(rig + RIG_BIND_COUNT);
    for (uint i = lane; i < row_count; i += LANES) {
        uint row = at + 4u * i;
        rows[INDEX(rows, first_row + i)] =
            vec4(program_number(row), program_number(row + 1u), program_number(row + 2u), program_number(row + 3u));
    }
    for (uint i = lane; i < word(rig + RIG_CHANNEL_COUNT); i += LANES)
        OWN_CHANNEL(i) = program_number(at + 4u * row_count + i);
}

void pose_instance(uint program, uint header) {
    uint ops = program + 1u;
    uint body = (header & HAS_BODY) != 0u ? program_word(ops++) : 0u;
    uint growing = ops;
    if ((header & HAS_GROWING) != 0u)
        ops += (group_count + 3u) / 4u;

    uint passes = body != 0u ? word(body) + FIGURE_PASSES : rig + RIG_PASSES;
    for (uint pass = word(passes + (header & 3u)); pass != 0u; pass = word(pass + PASS_NEXT)) {
        uint own = word(pass + PASS_LANES + 2u * lane);
        uint still = word(pass + PASS_LANES + 2u * lane + 1u);
        target = own & 65535u;
        parent = own >> 16u & 255u;
        kind = own >> 24u & 3u;
        grows = (own >> 26u & 1u) != 0u;
        if ((header & HAS_GROWING) != 0u && kind == JOINT)
            grows = (program_word(growing + target / 32u) >> target % 32u & 1u) != 0u;

        Transform local = run_program(ops, program + (header >> 16u));
        if (still != 0u)
            local = read_pose(still);
        if (kind == CHANNEL)
            OWN_CHANNEL(target) = local.translation.x;
        if (word(pass + PASS_BIND_COUNT) == 0u)
            continue;
        if (body != 0u)
            local = fit(body, pass, local);
        chain(local, word(pass + PASS_DEPTH));
        write_binds(pass, body);
    }
    if (word(rig + RIG_EXPRESSION_COUNT) > 0u) {
        memoryBarrierBuffer();
        barrier();
        if (lane == 0u)
            apply_expressions();
    }
}

void main() {
    uint instance = gl_WorkGroupID.x;
    uint program = word(0u) == LAYOUT && instance < dispatch.y ? program_word(instance) : 0u;
    if (program == 0u)
        return;
    uint header = program_word(program);
    uint range = dispatch.y + 3u * (header >> 5u & 2047u);
    lane = gl_LocalInvocationID.x;
    rig = program_word(range);
    group_count = word(rig + RIG_GROUP_COUNT);
    first_row = program_word(range + 1u) + instance * 3u * word(rig + RIG_BIND_COUNT);
    first_channel = program_word(range + 2u) + instance * word(rig + RIG_CHANNEL_COUNT);
    if ((header & IS_POSED) != 0u)
        copy_pose(program + 4u);
    else
        pose_instance(program, header);
}
