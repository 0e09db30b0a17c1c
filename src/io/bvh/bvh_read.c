// Reading BVH: a hierarchy of joints that declare channels, then one row of numbers for each frame.
//
//     HIERARCHY
//     ROOT Hips {
//         OFFSET 0 1 0
//         CHANNELS 2 Yposition Zrotation
//         End Site { OFFSET 0 1 0 }
//     }
//     MOTION
//     Frames: 1
//     Frame Time: 0.033
//     1.2 45
//
// A "channel" here is BVH's: one column of the rows. Keywords may be in any case, and line ends matter only to names
// and rows.
#include "core/number.h"
#include "io/load/text.h"
#include "io/scene/scene.h"
#include "io/scene/tracks.h"

#include <string.h>

enum { MOST_CHANNELS_PER_JOINT = 9 };

typedef struct bvh_channel {
    snw_track_kind kind;
    int32_t axis;
} bvh_channel;

typedef struct bvh_joint {
    bvh_channel channels[MOST_CHANNELS_PER_JOINT];
    int32_t channel_count;
    float *values[SNW_JOINT_TRACK_KINDS]; // of each track; NULL without a channel of that kind
} bvh_joint;

typedef struct bvh_reader {
    snw_import *import;
    snw_scene *scene;
    const char *at, *end; // the text is terminated
    int64_t line;
    bvh_joint *joints; // one for each node of the scene
    int32_t joint_count, channel_count;
} bvh_reader;

// These are macros for the same reason as snw_fail.
#define fail_as(reader, status, ...) (snw_import_fail_at((reader)->import, (reader)->line, status, __VA_ARGS__), false)
#define fail(reader, ...) fail_as(reader, SNW_ERROR_DATA, __VA_ARGS__)
#define fail_memory(reader) (snw_import_fail_memory((reader)->import), false)

static bool is_blank(char c) {
    return c == ' ' || c == '\t' || c == '\f' || c == '\v';
}

static bool ends_word(char c) {
    return (unsigned char)c <= ' ' || c == '{' || c == '}' || c == ':';
}

static bool starts_comment(const char *text) {
    return text[0] == '#' || (text[0] == '/' && text[1] == '/');
}

// Where the word HIERARCHY is, or NULL. A notice above it need not be written as comments, but then the word must have
// its line to itself.
static const char *find_hierarchy(const uint8_t *bytes, size_t size) {
    static const char word[] = "hierarchy";
    snw_lines lines = {.bytes = bytes, .size = size};
    const char *first = NULL; // the first line that is no comment, if it begins with the word
    bool has_prose = false;
    while (snw_next_line(&lines)) {
        if (snw_line_starts_with(&lines, "#") || snw_line_starts_with(&lines, "//"))
            continue;
        bool has_word = snw_line_starts_with(&lines, word);
        if (has_word && lines.length == strlen(word))
            return lines.text;
        if (has_word && !has_prose)
            first = lines.text;
        bool is_other_format = snw_line_starts_with(&lines, "```") || memchr(lines.text, 0, lines.length);
        if (is_other_format || (first && memchr(lines.text, '{', lines.length)))
            break;
        has_prose = true;
    }
    return first;
}

bool snw_is_bvh(const uint8_t *bytes, size_t size) {
    return find_hierarchy(bytes, size) != NULL;
}

// JSON, XML and FBX end by closing what they opened, and so are spared the search.
bool snw_is_surely_bvh(const uint8_t *bytes, size_t size) {
    size_t end = size;
    while (end > 0 && bytes[end - 1] <= ' ')
        end--;
    bool ends_in_a_number = end > 0 && bytes[end - 1] >= '0' && bytes[end - 1] <= '9';
    return ends_in_a_number && snw_is_bvh(bytes, size);
}

static void skip_blanks(bvh_reader *reader) {
    while (is_blank(*reader->at))
        reader->at++;
}

// Also skips comments.
static void skip_space(bvh_reader *reader) {
    for (;; reader->at++) {
        if (starts_comment(reader->at))
            reader->at += strcspn(reader->at, "\n");
        if (reader->at == reader->end || (unsigned char)*reader->at > ' ')
            return;
        if (*reader->at == '\n')
            reader->line++;
    }
}

static bool accept_mark(bvh_reader *reader, char mark) {
    skip_space(reader);
    if (*reader->at != mark)
        return false;
    reader->at++;
    return true;
}

// `word` is in lower case.
static bool accept_word(bvh_reader *reader, const char *word) {
    skip_space(reader);
    size_t length = strlen(word);
    if (!snw_starts_with_any_case(reader->at, word) || !ends_word(reader->at[length]))
        return false;
    reader->at += length;
    return true;
}

static bool fail_expected(bvh_reader *reader, const char *what) {
    if (reader->at == reader->end)
        return fail(reader, "the file is cut short: expected %s", what);
    size_t length = strcspn(reader->at, " \t\n");
    return fail(reader, "expected %s, but found \"%.*s\"", what, (int)SNW_MIN(length, 40), reader->at);
}

// Only blanks separate numbers, so a comma inside one can only be its decimal point.
static bool read_number(bvh_reader *reader, const char *what, double *out) {
    const char *end = snw_parse_number(reader->at, reader->end, '.', out);
    bool may_have_comma = end ? *end == ',' : strchr("+-,", *reader->at) != NULL;
    if (may_have_comma)
        end = snw_parse_number(reader->at, reader->end, ',', out);
    if (!end || !ends_word(*end))
        return fail_expected(reader, what);
    if (!(fabs(*out) <= SNW_MAX_MAGNITUDE))
        return fail_as(reader, SNW_ERROR_LIMIT, "the number %g is too large", *out);
    reader->at = end;
    return true;
}

static bool read_offset(bvh_reader *reader, snw_vec3 *offset) {
    double numbers[3];
    for (int32_t i = 0; i < 3; i++) {
        skip_space(reader);
        if (!read_number(reader, "three numbers after OFFSET", &numbers[i]))
            return false;
    }
    *offset = snw_vec3_make((float)numbers[0], (float)numbers[1], (float)numbers[2]);
    return true;
}

static bool read_channel(bvh_reader *reader, bvh_joint *joint) {
    static const char *const names[SNW_JOINT_TRACK_KINDS][3] = {
        [SNW_TRACK_TRANSLATION] = {"xposition", "yposition", "zposition"},
        [SNW_TRACK_ROTATION] = {"xrotation", "yrotation", "zrotation"},
        [SNW_TRACK_SCALE] = {"xscale", "yscale", "zscale"},
    };
    SNW_ASSERT(joint->channel_count < MOST_CHANNELS_PER_JOINT);
    for (snw_track_kind kind = SNW_TRACK_TRANSLATION; kind <= SNW_TRACK_SCALE; kind++) {
        for (int32_t axis = 0; axis < 3; axis++) {
            if (accept_word(reader, names[kind][axis])) {
                joint->channels[joint->channel_count++] = (bvh_channel){.kind = kind, .axis = axis};
                reader->channel_count++;
                return true;
            }
        }
    }
    return fail_expected(reader, "a channel such as Xposition or Zrotation");
}

static bool read_channels(bvh_reader *reader, int32_t node) {
    const char *name = reader->scene->nodes[node].name;
    double count;
    skip_space(reader);
    if (!read_number(reader, "the number of channels", &count))
        return false;
    // Columns follow the order of the declarations, and are read in the order of the joints.
    if (node + 1 != reader->joint_count || reader->joints[node].channel_count)
        return fail(reader, "CHANNELS of \"%s\" must come once, before its children", name);
    if (count < 0 || count > MOST_CHANNELS_PER_JOINT || count != floor(count))
        return fail(reader, "joint \"%s\" has %g channels; it may have up to %d", name, count, MOST_CHANNELS_PER_JOINT);
    for (int32_t i = 0; i < count; i++)
        if (!read_channel(reader, &reader->joints[node]))
            return false;
    return true;
}

// A name may have spaces, so it runs to the end of its line or to the brace.
static const char *read_name(bvh_reader *reader) {
    skip_blanks(reader);
    const char *name = reader->at;
    size_t length = strcspn(name, "{\n");
    reader->at += length;
    while (length > 0 && is_blank(name[length - 1]))
        length--;
    return snw_arena_text(reader->import->arena, name, length);
}

static const char *end_site_name(bvh_reader *reader, int32_t parent) {
    const char *base = reader->scene->nodes[parent].name;
    size_t size = strlen(base) + sizeof "_End";
    char *name = SNW_NEW(reader->import->arena, char, size);
    if (name)
        snw_format(name, size, "%s_End", base);
    reader->at += strcspn(reader->at, "{\n");
    return name;
}

// Makes the new joint the open one.
static bool open_joint(bvh_reader *reader, const char *name, int32_t *open) {
    snw_arena *arena = reader->import->arena;
    if (reader->joint_count == SNW_MAX_JOINTS)
        return fail_as(reader, SNW_ERROR_LIMIT, "there are more than %d joints", SNW_MAX_JOINTS);
    snw_scene_node *node = SNW_PUSH(arena, snw_scene_node, reader->scene->nodes, reader->scene->node_count);
    const bvh_joint *joint = SNW_PUSH(arena, bvh_joint, reader->joints, reader->joint_count);
    if (!name || !node || !joint)
        return fail_memory(reader);
    SNW_ASSERT(reader->joint_count == reader->scene->node_count);
    *node = (snw_scene_node){.name = name, .parent = *open, .rest = snw_transform_identity()};
    *open = reader->joint_count - 1;
    if (!accept_mark(reader, '{'))
        return fail_expected(reader, "'{'");
    return true;
}

static bool read_statement(bvh_reader *reader, int32_t *open) {
    if (accept_word(reader, "root") || accept_word(reader, "joint"))
        return open_joint(reader, read_name(reader), open);
    if (*open == SNW_NONE) {
        if (accept_word(reader, "hierarchy"))
            return true;
        return fail_expected(reader, reader->joint_count ? "ROOT or MOTION" : "ROOT");
    }
    if (accept_word(reader, "offset"))
        return read_offset(reader, &reader->scene->nodes[*open].rest.translation);
    if (accept_word(reader, "channels"))
        return read_channels(reader, *open);
    if (accept_word(reader, "end") || accept_word(reader, "endsite"))
        return open_joint(reader, end_site_name(reader, *open), open);
    if (!accept_mark(reader, '}'))
        return fail_expected(reader, "OFFSET, CHANNELS, JOINT, End Site or '}'");
    *open = reader->scene->nodes[*open].parent;
    return true;
}

// Reads up to and including the word MOTION.
static bool read_hierarchy(bvh_reader *reader) {
    int32_t open = SNW_NONE;
    for (;;) {
        bool is_complete = open == SNW_NONE && reader->joint_count > 0;
        if (is_complete && accept_word(reader, "motion"))
            return true;
        if (!read_statement(reader, &open))
            return false;
    }
}

static bool read_setting(bvh_reader *reader, const char *what, double *out) {
    accept_mark(reader, ':');
    skip_space(reader);
    return read_number(reader, what, out);
}

// It takes a copy of the reader, and so leaves the caller's where it was.
static int64_t count_rows(bvh_reader scout) {
    int64_t count = 0;
    for (skip_space(&scout); scout.at < scout.end; skip_space(&scout)) {
        const char *end = memchr(scout.at, '\n', (size_t)(scout.end - scout.at));
        scout.at = end ? end : scout.end;
        count++;
    }
    return count;
}

// `row` holds one number for each channel, or is NULL to check the row without keeping it.
static bool read_row(bvh_reader *reader, int32_t frame, double *row) {
    int64_t count = 0;
    for (skip_space(reader); reader->at < reader->end && *reader->at != '\n'; count++) {
        double value;
        if (!read_number(reader, "a number", &value))
            return false;
        if (row && count < reader->channel_count)
            row[count] = value;
        skip_blanks(reader);
    }
    if (count != reader->channel_count)
        return fail(reader, "frame %d has %lld values, but the hierarchy has %d channels", frame + 1, (long long)count,
                    reader->channel_count);
    return true;
}

static snw_quat turn_about(int32_t axis, double degrees) {
    double wrapped = fabs(degrees) > 360 ? fmod(degrees, 360) : degrees;
    snw_vec3 direction = snw_vec3_make(axis == 0, axis == 1, axis == 2);
    return snw_quat_from_axis_angle(direction, (float)(wrapped * (3.14159265358979323846 / 180)));
}

// Position channels replace the offset, axis by axis. The first rotation listed is the outermost.
static void store_joint(const bvh_joint *joint, const snw_transform *rest, size_t frame, const double *numbers) {
    float translation[3] = {rest->translation.x, rest->translation.y, rest->translation.z};
    snw_quat rotation = snw_quat_identity();
    float scale[3] = {1, 1, 1};
    for (int32_t i = 0; i < joint->channel_count; i++) {
        bvh_channel channel = joint->channels[i];
        if (channel.kind == SNW_TRACK_TRANSLATION)
            translation[channel.axis] = (float)numbers[i];
        else if (channel.kind == SNW_TRACK_ROTATION)
            rotation = snw_quat_mul(rotation, turn_about(channel.axis, numbers[i]));
        else
            scale[channel.axis] = (float)numbers[i];
    }
    if (joint->values[SNW_TRACK_TRANSLATION])
        memcpy(joint->values[SNW_TRACK_TRANSLATION] + 3 * frame, translation, sizeof translation);
    if (joint->values[SNW_TRACK_ROTATION])
        memcpy(joint->values[SNW_TRACK_ROTATION] + 4 * frame, &rotation, sizeof rotation);
    if (joint->values[SNW_TRACK_SCALE])
        memcpy(joint->values[SNW_TRACK_SCALE] + 3 * frame, scale, sizeof scale);
}

static void store_row(const bvh_reader *reader, size_t frame, const double *row) {
    int32_t column = 0;
    for (int32_t node = 0; node < reader->joint_count; node++) {
        store_joint(&reader->joints[node], &reader->scene->nodes[node].rest, frame, row + column);
        column += reader->joints[node].channel_count;
    }
    SNW_ASSERT(column == reader->channel_count);
}

static bool add_tracks(bvh_reader *reader, snw_scene_clip *clip, const float *times, int32_t frame_count) {
    snw_arena *arena = reader->import->arena;
    for (int32_t node = 0; node < reader->joint_count; node++) {
        bvh_joint *joint = &reader->joints[node];
        for (int32_t i = 0; i < joint->channel_count; i++) {
            snw_track_kind kind = joint->channels[i].kind;
            if (joint->values[kind])
                continue;
            joint->values[kind] = snw_arena_allocate(arena, (size_t)frame_count * snw_kind_width(kind), sizeof(float));
            snw_track *track = SNW_PUSH(arena, snw_track, clip->tracks, clip->track_count);
            if (!joint->values[kind] || !track)
                return fail_memory(reader);
            *track = (snw_track){.kind = kind,
                                 .interpolation = SNW_LINEAR,
                                 .target = node,
                                 .key_count = frame_count,
                                 .times = times,
                                 .values = joint->values[kind]};
        }
    }
    return true;
}

static bool read_frames(bvh_reader *reader, int32_t frame_count, double frame_time) {
    enum { FRAMES_PER_REPORT = 4096 };
    snw_arena *arena = reader->import->arena;
    // Rows too short to be whole must be found before any memory is set aside for them.
    int64_t least_size = (int64_t)frame_count * reader->channel_count * 2 - 1; // single digits, with blanks between
    if (least_size > reader->end - reader->at)
        for (int32_t frame = 0; frame < frame_count; frame++)
            if (!read_row(reader, frame, NULL))
                return false;
    snw_scene_clip *clip = SNW_PUSH(arena, snw_scene_clip, reader->scene->clips, reader->scene->clip_count);
    float *times = SNW_NEW(arena, float, frame_count);
    double *row = SNW_NEW(arena, double, reader->channel_count);
    if (!clip || !times || !row)
        return fail_memory(reader);
    *clip = (snw_scene_clip){.name = "", .duration = (float)((frame_count - 1) * frame_time)};
    if (!add_tracks(reader, clip, times, frame_count))
        return false;
    for (int32_t frame = 0; frame < frame_count; frame++) {
        times[frame] = (float)(frame * frame_time);
        if (!read_row(reader, frame, row))
            return false;
        store_row(reader, (size_t)frame, row);
        if ((frame + 1) % FRAMES_PER_REPORT == 0 || frame + 1 == frame_count)
            snw_import_progress(reader->import, "reading frames", (float)(frame + 1) / (float)frame_count);
    }
    return true;
}

static bool check_length(bvh_reader *reader, int64_t rows, double frame_time) {
    if (rows > 1 && !(frame_time > 0))
        return fail(reader, "Frame Time is %g, but must be above zero", frame_time);
    if (rows > SNW_MAX_KEYS)
        return fail_as(reader, SNW_ERROR_LIMIT, "there are %lld frames; the limit is %d", (long long)rows,
                       SNW_MAX_KEYS);
    if (rows * reader->joint_count > SNW_MAX_SAMPLES)
        return fail_as(reader, SNW_ERROR_LIMIT, "there are %lld frames of %d joints; the limit is %d for their product",
                       (long long)rows, reader->joint_count, SNW_MAX_SAMPLES);
    if (rows > 1 && (double)(rows - 1) * frame_time > SNW_MAX_SECONDS)
        return fail_as(reader, SNW_ERROR_LIMIT, "the motion lasts %g seconds; the limit is %d",
                       (double)(rows - 1) * frame_time, SNW_MAX_SECONDS);
    return true;
}

static bool accept_frame_time(bvh_reader *reader) {
    if (accept_word(reader, "frametime"))
        return true;
    return accept_word(reader, "frame") && accept_word(reader, "time");
}

static bool read_motion(bvh_reader *reader) {
    double declared, frame_time;
    if (!accept_word(reader, "frames"))
        return fail_expected(reader, "\"Frames:\"");
    if (!read_setting(reader, "the number of frames", &declared))
        return false;
    if (!accept_frame_time(reader))
        return fail_expected(reader, "\"Frame Time:\"");
    if (!read_setting(reader, "the frame time in seconds", &frame_time))
        return false;
    int64_t rows = count_rows(*reader);
    if (rows == 0 && declared > 0 && reader->channel_count > 0)
        return fail(reader, "the file is cut short: Frames is %.0f, but there are none", declared);
    if (!check_length(reader, rows, frame_time))
        return false;
    bool has_clip = rows > 0 && !reader->import->desc->skip_clips;
    if (has_clip && !read_frames(reader, (int32_t)rows, frame_time))
        return false;
    if ((double)rows != declared)
        snw_import_warn(reader->import, "Frames is %.0f, but the file has %lld; using those", declared,
                        (long long)rows);
    return true;
}

bool snw_read_bvh(snw_import *import, snw_scene *scene) {
    if (!snw_import_decode_text(import))
        return false;
    const char *text = (const char *)import->bytes;
    bvh_reader reader = {.import = import, .scene = scene, .at = text, .end = text + import->size, .line = 1};
    for (const char *start = find_hierarchy(import->bytes, import->size); start && reader.at < start; reader.at++)
        reader.line += *reader.at == '\n';
    return read_hierarchy(&reader) && read_motion(&reader);
}
