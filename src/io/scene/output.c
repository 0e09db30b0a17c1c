#include "io/scene/output.h"

#include "core/number.h"
#include "sinew/clip_edit.h"

#include <string.h>

void snw_output_bytes(snw_output *out, const void *bytes, size_t size) {
    if (!size || out->arena->failed)
        return;
    if (size > out->capacity - out->size) {
        size_t capacity = 2 * (out->size + size);
        uint8_t *grown = SNW_NEW(out->arena, uint8_t, capacity);
        if (!grown)
            return;
        if (out->size)
            memcpy(grown, out->bytes, out->size);
        out->bytes = grown;
        out->capacity = capacity;
    }
    memcpy(out->bytes + out->size, bytes, size);
    out->size += size;
}

void snw_output_text(snw_output *out, const char *text) {
    snw_output_bytes(out, text, strlen(text));
}

void snw_output_format(snw_output *out, const char *format, ...) {
    char text[256];
    va_list arguments;
    va_start(arguments, format);
    snw_format_list(text, sizeof text, format, arguments);
    va_end(arguments);
    snw_output_text(out, text);
}

static void format_float(char text[48], float value, int digits) {
    snw_format(text, 48, "%.*g", digits, value);
    size_t point = strspn(text, "+-0123456789einfa"), length = strcspn(text + point, "0123456789");
    if (length) { // the locale's decimal point may take several bytes
        text[point] = '.';
        memmove(text + point + 1, text + point + length, strlen(text + point + length) + 1);
    }
}

void snw_output_floats(snw_output *out, const void *floats, int32_t count, const char *separator) {
    for (int32_t i = 0; i < count; i++) {
        char text[48];
        float value;
        double read = 0;
        memcpy(&value, (const uint8_t *)floats + (size_t)i * sizeof value, sizeof value);
        format_float(text, value, 6);
        if (!snw_parse_number(text, text + strlen(text), '.', &read) || (float)read != value)
            format_float(text, value, 9);
        snw_output_text(out, i ? separator : "");
        snw_output_text(out, text);
    }
}

snw_status snw_output_finish(snw_output *out, const char *path, snw_error *error) {
    snw_status status = out->arena->failed               ? SNW_ERROR_MEMORY
                        : out->size > SNW_MAX_FILE_BYTES ? SNW_ERROR_LIMIT
                                                         : SNW_OK;
    if (status == SNW_OK)
        status = snw_file_write(path, out->bytes, out->size, error);
    else
        snw_set_error(error, status, "%s: %s", path,
                      status == SNW_ERROR_MEMORY ? "out of memory" : "too large to write");
    snw_arena_free(out->arena);
    return status;
}

static uint8_t parts_that_differ(snw_transform a, snw_transform b) {
    const float rounding = 3e-7f;
    bool moved = snw_vec3_distance(a.translation, b.translation) > rounding * snw_vec3_length(b.translation);
    bool turned = snw_quat_angle(snw_quat_mul(a.rotation, snw_quat_inverse(b.rotation))) > 2 * rounding;
    bool scaled = snw_vec3_distance(a.scale, b.scale) > rounding * snw_vec3_length(b.scale);
    return (uint8_t)(moved << SNW_TRACK_TRANSLATION | turned << SNW_TRACK_ROTATION | scaled << SNW_TRACK_SCALE);
}

static void store_sample(snw_samples *out, const snw_clip *clip, snw_pose *pose, size_t key) {
    const snw_skeleton_desc *skeleton = snw_skeleton_data(snw_pose_skeleton(pose));
    snw_clip_sample(clip, out->times[key], pose);
    snw_transform root = snw_motion_transform(snw_clip_root_motion(clip, out->times[key]), skeleton->axes);
    for (int32_t i = 0; i < skeleton->joint_count; i++) {
        snw_transform local = snw_pose_joint(pose, i);
        if (skeleton->joints[i].parent == SNW_NONE) {
            local.translation = snw_vec3_add(root.translation, snw_quat_rotate(root.rotation, local.translation));
            local.rotation = snw_quat_mul(root.rotation, local.rotation);
        }
        local.rotation = snw_quat_normalize(local.rotation);
        out->locals[(size_t)i * (size_t)out->count + key] = local;
        out->moved[i] |= parts_that_differ(local, skeleton->joints[i].rest);
    }
    for (size_t i = 0; i < (size_t)skeleton->channel_count; i++)
        out->channels[i * (size_t)out->count + key] = snw_pose_channels(pose)[i];
}

bool snw_sample_clip(snw_arena *arena, const snw_clip *clip, bool only_frames, snw_samples *out) {
    const snw_clip_info *info = snw_clip_data(clip);
    const snw_skeleton_desc *skeleton = snw_skeleton_data(info->skeleton);
    out->count = only_frames ? SNW_MAX(info->frame_count, 1) : snw_clip_key_times(clip, NULL, 0);
    size_t count = (size_t)out->count;
    out->times = SNW_NEW(arena, float, count);
    out->locals = snw_arena_allocate(arena, count, (size_t)skeleton->joint_count * sizeof(snw_transform));
    out->channels = snw_arena_allocate(arena, count, (size_t)skeleton->channel_count * sizeof(float));
    out->moved = SNW_NEW(arena, uint8_t, skeleton->joint_count);
    bool has_times = count && !arena->failed && (only_frames || snw_clip_key_times(clip, out->times, out->count));
    snw_pose *pose = has_times ? snw_pose_create(info->skeleton, NULL) : NULL;
    if (!pose) {
        arena->failed = true;
        return false;
    }
    for (size_t key = 0; key < count; key++) {
        if (only_frames && key)
            out->times[key] = (float)(info->duration * (double)key / (double)(count - 1));
        store_sample(out, clip, pose, key);
    }
    snw_pose_destroy(pose);
    return true;
}

bool snw_samples_move_channels(const snw_samples *samples, const snw_skeleton_desc *skeleton) {
    for (int64_t i = 0; i < (int64_t)skeleton->channel_count * samples->count; i++)
        if (samples->channels[i] != skeleton->channels[i / samples->count].rest)
            return true;
    return false;
}
