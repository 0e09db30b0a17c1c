// Reading BVH: a hierarchy of joints that declare channels, then one row of numbers for each frame.
#include "core/number.h"
#include "io/load/text.h"
#include "io/scene/scene.h"

#include <string.h>

enum { MOST_CHANNELS_PER_JOINT = 9 };

typedef struct bvh_joint {
    struct {
        snw_track_kind kind;
        int32_t axis;
    } channels[MOST_CHANNELS_PER_JOINT];
    int32_t channel_count;
    float *values[3]; // by kind of track; NULL without a channel of that kind
} bvh_joint;

typedef struct bvh_reader {
    snw_import *import;
    snw_scene *scene;
    const char *at, *end; // the text is terminated
    int64_t line;
    bvh_joint *joints; // one for each node of the scene
    int32_t joint_count, channel_count;
} bvh_reader;

#define fail_as(reader, status, ...) (snw_import_fail_at((reader)->import, (reader)->line, status, __VA_ARGS__), false)
#define fail(reader, ...) fail_as(reader, SNW_ERROR_DATA, __VA_ARGS__)
#define fail_memory(reader) (snw_import_fail_memory((reader)->import), false)

static char lower(char c) {
    return c >= 'A' && c <= 'Z' ? (char)(c - 'A' + 'a') : c;
}

static bool is_blank(char c) {
    return c == ' ' || c == '\t' || c == '\f' || c == '\v';
}

static bool ends_word(char c) {
    return (unsigned char)c <= ' ' || c == '{' || c == '}' || c == ':';
}

// `word` is in lower case.
static bool starts_with(const char *text, const char *word) {
    for (; *word; word++, text++)
        if (lower(*text) != *word)
            return false;
    return true;
}

bool snw_is_bvh(const uint8_t *bytes, size_t size) {
    char start[2048];
    snw_peek_ascii(bytes, size, start, sizeof start);
    const char *c = start + strspn(start, " \t\r\n");
    while (*c == '#' || starts_with(c, "//")) {
        c += strcspn(c, "\r\n");
        c += strspn(c, " \t\r\n");
    }
    return starts_with(c, "hierarchy");
}

static void skip_blanks(bvh_reader *reader) {
    while (is_blank(*reader->at))
        reader->at++;
}

// Also skips comments.
static void skip_space(bvh_reader *reader) {
    for (;; reader->at++) {
        if (*reader->at == '#' || starts_with(reader->at, "//"))
            reader->at += strcspn(reader->at, "\n");
        if (reader->at == reader->end || (unsigned char)*reader->at > ' ')
            return;
        reader->line += *reader->at == '\n';
    }
}

static bool accept_mark(bvh_reader *reader, char mark) {
    skip_space(reader);
    bool found = *reader->at == mark;
    reader->at += found;
    return found;
}

static bool accept_word(bvh_reader *reader, const char *word) {
    skip_space(reader);
    bool found = starts_with(reader->at, word) && ends_word(reader->at[strlen(word)]);
    reader->at += found ? strlen(word) : 0;
    return found;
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
    if (end ? *end == ',' : strchr("+-,", *reader->at) != NULL)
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
    static const char *const names[3][3] = {
        [SNW_TRACK_TRANSLATION] = {"xposition", "yposition", "zposition"},
        [SNW_TRACK_ROTATION] = {"xrotation", "yrotation", "zrotation"},
        [SNW_TRACK_SCALE] = {"xscale", "yscale", "zscale"},
    };
    for (int32_t kind = 0; kind < 3; kind++) {
        for (int32_t axis = 0; axis < 3; axis++) {
            if (accept_word(reader, names[kind][axis])) {
                joint->channels[joint->channel_count].kind = (snw_track_kind)kind;
                joint->channels[joint->channel_count++].axis = axis;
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
    if (!name || !node || !SNW_PUSH(arena, bvh_joint, reader->joints, reader->joint_count))
        return fail_memory(reader);
    *node = (snw_scene_node){.name = name, .parent = *open, .rest = snw_transform_identity()};
    *open = reader->joint_count - 1;
    return accept_mark(reader, '{') || fail_expected(reader, "'{'");
}

static bool read_statement(bvh_reader *reader, int32_t *open) {
    if (accept_word(reader, "root") || accept_word(reader, "joint"))
        return open_joint(reader, read_name(reader), open);
    if (*open == SNW_NONE)
        return accept_word(reader, "hierarchy") ||
               fail_expected(reader, reader->joint_count ? "ROOT or MOTION" : "ROOT");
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

static bool read_hierarchy(bvh_reader *reader) {
    int32_t open = SNW_NONE;
    while (open != SNW_NONE || reader->joint_count == 0 || !accept_word(reader, "motion"))
        if (!read_statement(reader, &open))
            return false;
    return true;
}

static bool read_setting(bvh_reader *reader, const char *what, double *out) {
    accept_mark(reader, ':');
    skip_space(reader);
    return read_number(reader, what, out);
}

static int64_t count_rows(bvh_reader scout) {
    int64_t count = 0;
    for (skip_space(&scout); scout.at < scout.end; skip_space(&scout), count++) {
        const char *end = memchr(scout.at, '\n', (size_t)(scout.end - scout.at));
        scout.at = end ? end : scout.end;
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
    return count == reader->channel_count || fail(reader, "frame %d has %lld values, but the hierarchy has %d channels",
                                                  frame + 1, (long long)count, reader->channel_count);
}

static snw_quat turn_about(int32_t axis, double degrees) {
    double wrapped = fabs(degrees) > 360 ? fmod(degrees, 360) : degrees;
    snw_vec3 direction = snw_vec3_make(axis == 0, axis == 1, axis == 2);
    return snw_quat_from_axis_angle(direction, (float)(wrapped * (3.14159265358979323846 / 180)));
}

// Position channels replace the offset, axis by axis. The first rotation listed is the outermost.
static void store_frame(const bvh_joint *joint, const snw_transform *rest, size_t frame, const double *numbers) {
    float vectors[3][3] = {
        [SNW_TRACK_TRANSLATION] = {rest->translation.x, rest->translation.y, rest->translation.z},
        [SNW_TRACK_SCALE] = {1, 1, 1},
    };
    snw_quat rotation = snw_quat_identity();
    for (int32_t i = 0; i < joint->channel_count; i++) {
        if (joint->channels[i].kind == SNW_TRACK_ROTATION)
            rotation = snw_quat_mul(rotation, turn_about(joint->channels[i].axis, numbers[i]));
        else
            vectors[joint->channels[i].kind][joint->channels[i].axis] = (float)numbers[i];
    }
    for (int32_t kind = 0; kind < 3; kind++) {
        if (joint->values[kind] && kind == SNW_TRACK_ROTATION)
            memcpy(joint->values[kind] + 4 * frame, &rotation, sizeof rotation);
        else if (joint->values[kind])
            memcpy(joint->values[kind] + 3 * frame, vectors[kind], sizeof vectors[kind]);
    }
}

static bool add_tracks(bvh_reader *reader, snw_scene_clip *clip, const float *times, int32_t frame_count) {
    snw_arena *arena = reader->import->arena;
    for (int32_t node = 0; node < reader->joint_count; node++) {
        bvh_joint *joint = &reader->joints[node];
        for (int32_t i = 0; i < joint->channel_count; i++) {
            snw_track_kind kind = joint->channels[i].kind;
            if (joint->values[kind])
                continue;
            joint->values[kind] = SNW_NEW(arena, float, (kind == SNW_TRACK_ROTATION ? 4 : 3) * frame_count);
            snw_track *track = SNW_PUSH(arena, snw_track, clip->tracks, clip->track_count);
            if (!joint->values[kind] || !track)
                return fail_memory(reader);
            *track = (snw_track){kind, SNW_LINEAR, node, frame_count, times, joint->values[kind]};
        }
    }
    return true;
}

static bool read_frames(bvh_reader *reader, int32_t frame_count, double frame_time) {
    enum { FRAMES_PER_REPORT = 4096 };
    snw_arena *arena = reader->import->arena;
    // Rows too short to be whole must be found before any memory is set aside for them.
    if ((int64_t)frame_count * reader->channel_count * 2 > reader->end - reader->at + 1)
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
        for (int32_t node = 0, column = 0; node < reader->joint_count; column += reader->joints[node++].channel_count)
            store_frame(&reader->joints[node], &reader->scene->nodes[node].rest, (size_t)frame, row + column);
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

static bool read_motion(bvh_reader *reader) {
    double declared, frame_time;
    if (!accept_word(reader, "frames"))
        return fail_expected(reader, "\"Frames:\"");
    if (!read_setting(reader, "the number of frames", &declared))
        return false;
    if (!accept_word(reader, "frametime") && !(accept_word(reader, "frame") && accept_word(reader, "time")))
        return fail_expected(reader, "\"Frame Time:\"");
    if (!read_setting(reader, "the frame time in seconds", &frame_time))
        return false;
    int64_t rows = count_rows(*reader);
    if (rows == 0 && declared > 0 && reader->channel_count > 0)
        return fail(reader, "the file is cut short: Frames is %.0f, but there are none", declared);
    if (!check_length(reader, rows, frame_time))
        return false;
    if (rows > 0 && !reader->import->desc->skip_clips && !read_frames(reader, (int32_t)rows, frame_time))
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
    return read_hierarchy(&reader) && read_motion(&reader);
}
