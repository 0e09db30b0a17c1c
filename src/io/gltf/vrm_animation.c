// The expressions of a VRMA clip. The file keys each as the X of a node's translation. Here it becomes a channel of the
// expression's name, which retargeting pairs with an avatar's.
#include "io/gltf/vrm.h"

static void add_keyed_expressions(vrm_reader *reader, const gltf_value *all, const char *key, int32_t *channels) {
    gltf_value table = snw_gltf_member(all, key);
    json_t *json = (json_t *)table.json;
    for (void *at = json_object_iter(json); at; at = json_object_iter_next(json, at)) {
        gltf_value item = snw_gltf_member(&table, json_object_iter_key(at));
        int32_t node = snw_vrm_node(reader, snw_gltf_member(&item, "node"));
        if (node != SNW_NONE && (channels[node] != SNW_NONE || reader->gltf->scene->nodes[node].role))
            snw_gltf_fail(reader->gltf, &item, SNW_ERROR_DATA,
                          "its node is a humanoid bone, or an earlier expression's");
        snw_vrm_check_expression(reader, &item, item.key);
        if (snw_vrm_accept(reader))
            channels[node] = snw_vrm_add_expression_channel(reader, item.key);
    }
}

static void turn_into_weights(gltf_reader *gltf, snw_track *track, int32_t channel) {
    size_t count = (size_t)track->key_count * snw_values_per_key(track->interpolation);
    float *weights = snw_gltf_allocate(gltf, count, sizeof *weights);
    if (!weights)
        return;
    for (size_t i = 0; i < count; i++)
        weights[i] = track->values[3 * i];
    track->kind = SNW_TRACK_CHANNEL;
    track->target = channel;
    track->values = weights;
}

static void convert_expression_tracks(gltf_reader *gltf, snw_scene_clip *clip, const int32_t *channels) {
    for (int32_t t = 0; t < clip->track_count; t++) {
        snw_track *track = &clip->tracks[t];
        if (track->kind == SNW_TRACK_TRANSLATION && channels[track->target] != SNW_NONE)
            turn_into_weights(gltf, track, channels[track->target]);
    }
}

void snw_vrm_read_animation(vrm_reader *reader) {
    gltf_reader *gltf = reader->gltf;
    snw_scene *scene = gltf->scene;
    gltf_value animation = snw_gltf_member(&reader->extensions, "VRMC_vrm_animation");
    if (snw_gltf_member(&animation, "lookAt").json)
        snw_scene_leave_out(gltf->import, scene, "where a clip's eyes look", "lookAt");
    gltf_value expressions = snw_gltf_member(&animation, "expressions");
    if (!expressions.json)
        return;
    int32_t *channels = snw_gltf_allocate(gltf, (size_t)scene->node_count, sizeof *channels); // by node
    if (!channels)
        return;
    for (int32_t i = 0; i < scene->node_count; i++)
        channels[i] = SNW_NONE;
    add_keyed_expressions(reader, &expressions, "preset", channels);
    add_keyed_expressions(reader, &expressions, "custom", channels);
    for (int32_t i = 0; i < scene->clip_count; i++)
        convert_expression_tracks(gltf, &scene->clips[i], channels);
}
