// A converter cannot find the rotation of a matrix that is scaled to 0, and writes NaN in that key. Nothing is seen of
// the node then, so any rotation will do.
#include "core/number.h"
#include "io/gltf/reader.h"

#include <string.h>

static bool is_flat_scale(const float *scale) {
    return scale[0] == 0 || scale[1] == 0 || scale[2] == 0;
}

static bool has_broken_rotations(const snw_track *track) {
    return track->kind == SNW_TRACK_ROTATION && track->interpolation != SNW_CUBIC &&
           !snw_are_usable(track->values, 4 * (size_t)track->key_count);
}

// `*key` is where to start looking, so that rising times take one pass.
static bool is_flat_at(const snw_track *scale, float time, int32_t *key) {
    while (*key + 1 < scale->key_count && scale->times[*key + 1] <= time)
        (*key)++;
    const float *value = scale->values + 3 * (size_t)*key;
    bool holds = scale->times[*key] >= time || scale->interpolation == SNW_STEP || *key + 1 == scale->key_count;
    return is_flat_scale(value) && (holds || is_flat_scale(value + 3));
}

// A key takes the rotation before it, or the first that is sound. Returns how many it mends.
static int32_t mend_rotations(const snw_track *track, const snw_track *scale, const snw_transform *rest) {
    snw_quat *keys = (snw_quat *)track->values;
    snw_quat stand_in = rest->rotation;
    for (int32_t k = track->key_count - 1; k >= 0; k--)
        if (snw_are_usable(&keys[k], 4))
            stand_in = keys[k];
    int32_t count = 0;
    for (int32_t k = 0, scale_key = 0; k < track->key_count; k++) {
        if (snw_are_usable(&keys[k], 4)) {
            stand_in = keys[k];
        } else if (is_flat_at(scale, track->times[k], &scale_key)) {
            keys[k] = stand_in;
            count++;
        }
    }
    return count;
}

// For each node, or NULL.
static const snw_track **find_scale_tracks(gltf_reader *reader, const snw_scene_clip *clip) {
    const snw_track **scales = snw_gltf_allocate(reader, (size_t)reader->scene->node_count, sizeof(snw_track *));
    for (int32_t i = 0; scales && i < clip->track_count; i++)
        if (clip->tracks[i].kind == SNW_TRACK_SCALE)
            scales[clip->tracks[i].target] = &clip->tracks[i];
    return scales;
}

void snw_gltf_mend_flat_keys(gltf_reader *reader, const snw_scene_clip *clip) {
    const snw_track **scales = NULL;
    for (int32_t i = 0; i < clip->track_count && !reader->failed; i++) {
        const snw_track *track = &clip->tracks[i];
        if (!has_broken_rotations(track))
            continue;
        if (!scales)
            scales = find_scale_tracks(reader, clip);
        if (!scales)
            return;
        const snw_scene_node *node = &reader->scene->nodes[track->target];
        float rest_scale[3];
        memcpy(rest_scale, &node->rest.scale, sizeof rest_scale);
        const snw_track at_rest = {.key_count = 1, .times = &(float){0}, .values = rest_scale};
        const snw_track *scale = scales[track->target] ? scales[track->target] : &at_rest;
        int32_t count = scale->interpolation == SNW_CUBIC ? 0 : mend_rotations(track, scale, &node->rest);
        if (count > 0)
            snw_import_warn(
                reader->import,
                "clip \"%s\": %d rotations of \"%s\" are not numbers while its scale is 0, and were replaced",
                clip->name, count, node->name);
    }
}
