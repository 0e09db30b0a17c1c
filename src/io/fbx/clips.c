// Turning each take into a clip: which properties feed which track. One property can feed several, as a rotation about
// a pivot also moves its node. While a take is baked its bindings hang on the properties, so the functions that give a
// node's rest pose give its animated pose too.
#include "io/fbx/bake.h"

#include "io/fbx/takes.h"
#include "io/scene/tracks.h"
#include "sinew/limits.h"

static fbx_sample from_vec3(snw_vec3 v) {
    return (fbx_sample){{v.x, v.y, v.z, 0}};
}

static fbx_sample sample_translation(const void *node, double time) {
    return from_vec3(snw_fbx_translation(node, time));
}

static fbx_sample sample_rotation(const void *node, double time) {
    snw_quat q = snw_fbx_rotation(node, time);
    return (fbx_sample){{q.x, q.y, q.z, q.w}};
}

static fbx_sample sample_scale(const void *node, double time) {
    return from_vec3(snw_fbx_scale(node, time));
}

static fbx_sample sample_net_scale(const void *node, double time) {
    return from_vec3(snw_fbx_net_scale(node, time));
}

static fbx_sample sample_helper_scale(const void *node, double time) {
    return from_vec3(snw_fbx_helper_scale(node, time));
}

static fbx_sample sample_weight(const void *target, double time) {
    return (fbx_sample){{snw_fbx_morph_weight(target, time), 0, 0, 0}};
}

static bool is_keyed(const fbx_property *property) {
    for (const fbx_binding *binding = property->bindings; binding; binding = binding->next)
        if (binding->curves[0] || binding->curves[1] || binding->curves[2])
            return true;
    return false;
}

static bool stays_at(const snw_track *track, const void *rest) {
    return track->key_count == 1 && memcmp(track->values, rest, snw_value_size(track->kind)) == 0;
}

typedef struct track_recipe {
    snw_track_kind kind;
    int32_t target;
    fbx_sample_fn *sample;
    const void *subject, *rest;
    bool is_keyed; // such a track is kept even at rest, since the clip may play on a rig that rests elsewhere
} track_recipe;

// Bakes the inputs that have been added since the last track.
static bool add_track(fbx_baker *baker, snw_scene_clip *clip, track_recipe recipe) {
    if (baker->input_count == 0)
        return true;
    snw_track track;
    if (!snw_fbx_bake(baker, recipe.kind, recipe.sample, recipe.subject, &track))
        return false;
    if (!recipe.is_keyed && stays_at(&track, recipe.rest))
        return true;
    snw_track *added = SNW_PUSH(baker->reader->file->arena, snw_track, clip->tracks, clip->track_count);
    if (!added)
        return snw_fbx_fail_memory(baker->reader->file);
    *added = track;
    added->target = recipe.target;
    return true;
}

static bool add_net_scale_inputs(fbx_baker *baker, const fbx_node *node) {
    if (!snw_fbx_add_input(baker, &node->properties[FBX_SCALING]))
        return false;
    return !node->scale_source || snw_fbx_add_input(baker, &node->scale_source->net_scale);
}

// A float's rounding would move a jump off the instant at which other curves have it, so a frame gets its exact time.
static double exact_time(float time, double frame_rate) {
    double frame_time = floor(time * frame_rate + 0.5) / frame_rate;
    return (float)frame_time == time ? frame_time : time;
}

static fbx_curve *curve_from_track(fbx_baker *baker, const snw_track *track, int32_t component) {
    fbx_curve *curve = SNW_NEW(baker->reader->file->arena, fbx_curve, 1);
    fbx_key *keys = SNW_NEW(baker->reader->file->arena, fbx_key, track->key_count);
    if (!curve || !keys)
        return NULL;
    for (int32_t i = 0; i < track->key_count; i++) {
        keys[i].time = baker->take->start + exact_time(track->times[i], baker->reader->document->frame_rate);
        keys[i].value = track->values[3 * i + component];
    }
    *curve =
        (fbx_curve){.keys = keys, .key_count = track->key_count, .varies = track->key_count > 1, .is_derived = true};
    return curve;
}

// Descendants read the net scale as curves of its own, so that none of them walks its ancestors for every key.
static bool bind_net_scale(fbx_baker *baker, fbx_node *node) {
    snw_track track;
    if (!add_net_scale_inputs(baker, node))
        return false;
    if (baker->input_count == 0)
        return true;
    if (!snw_fbx_bake(baker, SNW_TRACK_SCALE, sample_net_scale, node, &track))
        return false;
    if (stays_at(&track, &node->net_scale.rest))
        return true;
    fbx_binding binding = {.property = &node->net_scale, .layer = &snw_fbx_base_layer};
    for (int32_t component = 0; component < 3; component++)
        binding.curves[component] = curve_from_track(baker, &track, component);
    node->net_scale.bindings = SNW_COPY(baker->reader->file->arena, fbx_binding, &binding, 1);
    return snw_fbx_check_memory(baker->reader->file);
}

static bool bake_translation(fbx_baker *baker, snw_scene_clip *clip, const fbx_node *node, const snw_transform *rest) {
    // With pivots, every other property moves the node too.
    int32_t last = snw_fbx_has_pivots(node) ? FBX_NODE_PROPERTY_COUNT - 1 : FBX_TRANSLATION;
    for (int32_t which = FBX_TRANSLATION; which <= last; which++)
        if (!snw_fbx_add_input(baker, &node->properties[which]))
            return false;
    if (snw_fbx_is_under_helper(node) && !snw_fbx_add_input(baker, &node->parent->net_scale))
        return false;
    track_recipe recipe = {.kind = SNW_TRACK_TRANSLATION,
                           .target = node->index,
                           .sample = sample_translation,
                           .subject = node,
                           .rest = &rest->translation,
                           .is_keyed = is_keyed(&node->properties[FBX_TRANSLATION])};
    return add_track(baker, clip, recipe);
}

static bool bake_rotation(fbx_baker *baker, snw_scene_clip *clip, const fbx_node *node, const snw_transform *rest) {
    if (!snw_fbx_add_input(baker, &node->properties[FBX_ROTATION]) ||
        !snw_fbx_add_input(baker, &node->properties[FBX_PRE_ROTATION]) ||
        !snw_fbx_add_input(baker, &node->properties[FBX_POST_ROTATION]))
        return false;
    track_recipe recipe = {.kind = SNW_TRACK_ROTATION,
                           .target = node->index,
                           .sample = sample_rotation,
                           .subject = node,
                           .rest = &rest->rotation,
                           .is_keyed = is_keyed(&node->properties[FBX_ROTATION])};
    return add_track(baker, clip, recipe);
}

static bool bake_scale(fbx_baker *baker, snw_scene_clip *clip, const fbx_node *node, const snw_transform *rest) {
    if (!add_net_scale_inputs(baker, node))
        return false;
    bool divides_by_parent = node->inherit == FBX_SKIP_PARENT_SCALE && !snw_fbx_is_under_helper(node);
    if (divides_by_parent && !snw_fbx_add_input(baker, &node->parent->net_scale))
        return false;
    track_recipe recipe = {.kind = SNW_TRACK_SCALE,
                           .target = node->index,
                           .sample = sample_scale,
                           .subject = node,
                           .rest = &rest->scale,
                           .is_keyed = is_keyed(&node->properties[FBX_SCALING])};
    return add_track(baker, clip, recipe);
}

static bool bake_helper(fbx_baker *baker, snw_scene_clip *clip, const fbx_node *node) {
    SNW_ASSERT(node->is_scale_undone); // so its net scale has been bound
    if (!snw_fbx_add_input(baker, &node->net_scale))
        return false;
    track_recipe recipe = {.kind = SNW_TRACK_SCALE,
                           .target = node->helper,
                           .sample = sample_helper_scale,
                           .subject = node,
                           .rest = &baker->reader->scene->nodes[node->helper].rest.scale};
    return add_track(baker, clip, recipe);
}

static bool bake_node(fbx_baker *baker, snw_scene_clip *clip, fbx_node *node) {
    const snw_transform *rest = &baker->reader->scene->nodes[node->index].rest;
    if (!bake_translation(baker, clip, node, rest) || !bake_rotation(baker, clip, node, rest) ||
        !bake_scale(baker, clip, node, rest))
        return false;
    if (node->is_scale_undone && !bind_net_scale(baker, node))
        return false;
    return node->helper == SNW_NONE || bake_helper(baker, clip, node);
}

static bool bake_morph_weight(fbx_baker *baker, snw_scene_clip *clip, int32_t channel) {
    const fbx_morph_target *target = &baker->reader->morph_targets[channel];
    if (!snw_fbx_add_input(baker, target->percent))
        return false;
    track_recipe recipe = {.kind = SNW_TRACK_CHANNEL,
                           .target = channel,
                           .sample = sample_weight,
                           .subject = target,
                           .rest = &baker->reader->scene->channels[channel].rest,
                           .is_keyed = is_keyed(target->percent)};
    return add_track(baker, clip, recipe);
}

// Backward, so that each property's list has its lowest layer first.
static void enter_take(const fbx_take *take) {
    for (int32_t i = take->binding_count - 1; i >= 0; i--) {
        fbx_binding *binding = &take->bindings[i];
        binding->next = binding->property->bindings;
        binding->property->bindings = binding;
    }
}

static void leave_take(const fbx_reader *reader, const fbx_take *take) {
    for (int32_t i = 0; i < take->binding_count; i++)
        take->bindings[i].property->bindings = NULL;
    for (int32_t i = 0; i < reader->node_count; i++)
        reader->nodes[i]->net_scale.bindings = NULL;
}

static bool varies(const fbx_property *property) {
    for (const fbx_binding *binding = property->bindings; binding; binding = binding->next)
        for (int32_t i = 0; i < 3; i++)
            if (binding->curves[i] && binding->curves[i]->varies)
                return true;
    return false;
}

// A property that varies has a key on every frame: a time and a value.
static uint64_t least_baked_bytes(const fbx_baker *baker) {
    uint64_t floats = 0;
    for (int32_t i = 0; i < baker->reader->node_count; i++) {
        const fbx_property *properties = baker->reader->nodes[i]->properties;
        if (varies(&properties[FBX_TRANSLATION]))
            floats += 1 + snw_kind_width(SNW_TRACK_TRANSLATION);
        if (varies(&properties[FBX_ROTATION]))
            floats += 1 + snw_kind_width(SNW_TRACK_ROTATION);
        if (varies(&properties[FBX_SCALING]))
            floats += 1 + snw_kind_width(SNW_TRACK_SCALE);
    }
    return floats * sizeof(float) * (uint64_t)baker->frame_count;
}

// Where the curve first leaves a value, if that is before `end`, and otherwise `end`.
static double first_motion_before(const fbx_curve *curve, double end) {
    for (int32_t k = 0; k + 1 < curve->key_count && curve->keys[k].time < end; k++)
        if (curve->keys[k].value != curve->keys[k + 1].value)
            return curve->keys[k].time;
    return end;
}

// A pose that is only held until the take starts loses nothing.
static bool warn_of_early_motion(fbx_reader *reader, const fbx_take *take) {
    double earliest = take->start;
    for (int32_t i = 0; i < take->binding_count; i++) {
        for (int32_t component = 0; component < 3; component++) {
            const fbx_curve *curve = take->bindings[i].curves[component];
            if (!curve || !curve->varies || curve->keys[0].time >= earliest)
                continue;
            if (!snw_fbx_spend(reader->document, curve->key_count))
                return false;
            earliest = first_motion_before(curve, earliest);
        }
    }
    // Writers round a take's span to a frame.
    double lost = take->start - earliest;
    if (lost * reader->document->frame_rate > 0.5)
        snw_import_warn(reader->file->import,
                        "take \"%s\": its keys begin %g s before it starts, and that motion is left out; to keep it, "
                        "export the take from its first key",
                        take->name, lost);
    return true;
}

static bool bake_take(fbx_baker *baker, const fbx_take *take, snw_scene_clip *clip) {
    fbx_reader *reader = baker->reader;
    if (!snw_fbx_begin_take(baker, take))
        return false;
    *clip = (snw_scene_clip){.name = take->name, .duration = (float)baker->duration};
    if (take->binding_count == 0)
        return true;
    if ((int64_t)baker->frame_count * reader->node_count > SNW_MAX_SAMPLES)
        return snw_fbx_fail_limit(reader->file, take->record,
                                  "take \"%s\" has %d frames of %d nodes; the limit is %d for their product",
                                  take->name, baker->frame_count, reader->node_count, SNW_MAX_SAMPLES);
    if (!snw_fbx_spend(reader->document,
                       (int64_t)FBX_NODE_PROPERTY_COUNT * reader->node_count + reader->morph_target_count))
        return false;
    if (!warn_of_early_motion(reader, take))
        return false;
    enter_take(take);
    if (!snw_import_has_room(reader->file->import, least_baked_bytes(baker)))
        return false;
    for (int32_t i = 0; i < reader->node_count; i++)
        if (!bake_node(baker, clip, reader->nodes[i]))
            return false;
    for (int32_t channel = 0; channel < reader->morph_target_count; channel++)
        if (!bake_morph_weight(baker, clip, channel))
            return false;
    leave_take(reader, take);
    return true;
}

// 0.2 mm for a person, whose longest offset is the height of the hips. Smaller rigs get less.
static float length_tolerance(const snw_scene *scene) {
    float metre = (float)(1 / scene->unit), longest = 0;
    for (int32_t i = 0; i < scene->node_count; i++)
        longest = fmaxf(longest, snw_vec3_length(scene->nodes[i].rest.translation));
    return 2e-4f * snw_clamp(longest, metre / 100, metre);
}

// The usual tolerances go with the default precision, which is half of the one for lengths.
static float fineness(const snw_import *import, const snw_scene *scene) {
    const float finest = 1e-3f; // past which a float's rounding would pass for a curve
    double asked = import->desc->precision / (import->desc->scale * scene->unit);
    return asked > 0 ? (float)fmin(fmax(2 * asked / length_tolerance(scene), finest), 1) : 1;
}

bool snw_fbx_bake_clips(fbx_reader *reader) {
    snw_scene *scene = reader->scene;
    fbx_baker baker = {.reader = reader,
                       .fineness = fineness(reader->file->import, scene),
                       .length_tolerance = length_tolerance(scene),
                       .channel_tolerance = 4e-4f};
    scene->clips = SNW_NEW(reader->file->arena, snw_scene_clip, reader->take_count);
    if (!scene->clips)
        return snw_fbx_fail_memory(reader->file);
    for (int32_t i = 0; i < reader->take_count; i++) {
        if (!bake_take(&baker, &reader->takes[i], &scene->clips[scene->clip_count++]))
            return false;
        snw_import_progress(reader->file->import, "baking takes", (float)(i + 1) / (float)reader->take_count);
    }
    return snw_fbx_bake_user_curves(&baker);
}
