#include "io/scene/curves.h"

#include "core/number.h"
#include "io/scene/tracks.h"

#include <string.h>

enum { MOST_CUBIC_PIECES = 64 };

bool snw_import_drop_curve(snw_import *import, const snw_scene_clip *clip, const char *name) {
    if (import->arena->failed)
        return snw_import_fail_memory(import);
    if (import->error->status == SNW_ERROR_MEMORY)
        return false;
    snw_report_format(import->desc->report, SNW_WARNING, "%s; so clip \"%.100s\" has no curve \"%.100s\"",
                      import->error->message, snw_name_or_empty(clip->name), name);
    *import->error = (snw_error){.status = SNW_OK};
    return true;
}

// What a clip would refuse.
static bool check_curve(snw_import *import, const snw_clip_curve *curve) {
    if (!curve->name[0])
        return snw_import_fail(import, SNW_ERROR_DATA, "a curve needs a name");
    if (curve->key_count > SNW_MAX_KEYS)
        return snw_import_fail(import, SNW_ERROR_LIMIT, "a curve needs more than %d keys", SNW_MAX_KEYS);
    SNW_ASSERT(curve->key_count > 0);
    for (int32_t k = 0; k < curve->key_count; k++) {
        if (!SNW_ALL_USABLE(curve->keys[k]))
            return snw_import_fail(import, SNW_ERROR_DATA, "a curve's key is NaN or too large");
        if (k > 0 && curve->keys[k].time < curve->keys[k - 1].time)
            return snw_import_fail(import, SNW_ERROR_DATA, "a curve's times must not decrease, as they do after %g s",
                                   (double)curve->keys[k - 1].time);
    }
    return true;
}

bool snw_scene_add_curve(snw_import *import, snw_scene_clip *clip, snw_scene_curve curve) {
    if (!check_curve(import, &curve.curve))
        return snw_import_drop_curve(import, clip, curve.curve.name);
    snw_scene_curve *added = SNW_PUSH(import->arena, snw_scene_curve, clip->raw_curves, clip->raw_curve_count);
    if (!added)
        return snw_import_fail_memory(import);
    *added = curve;
    return true;
}

// The cubic from a key to the next, as a + b u + c u^2 + d u^3.
typedef struct cubic_segment {
    double a, b, c, d;
} cubic_segment;

static cubic_segment segment_after(const snw_track *track, int32_t key) {
    const float *from = snw_track_key(track, key);
    const float *to = snw_track_key(track, key + 1);
    double seconds = (double)track->times[key + 1] - track->times[key];
    double rise = (double)to[0] - from[0];
    double leaving = from[1] * seconds;
    double arriving = to[-1] * seconds;
    return (cubic_segment){
        .a = from[0], .b = leaving, .c = 3 * rise - 2 * leaving - arriving, .d = leaving + arriving - 2 * rise};
}

// A chord strays from its arc by at most an eighth of the second derivative, which is largest at an end.
static int32_t pieces_for(cubic_segment segment, float tolerance) {
    double bend = fmax(fabs(2 * segment.c), fabs(2 * segment.c + 6 * segment.d));
    double pieces = ceil(sqrt(bend / (8 * (double)tolerance)));
    return pieces > 1 ? (int32_t)SNW_MIN(pieces, MOST_CUBIC_PIECES) : 1;
}

// Keys are made in two passes. The first has no `keys`, and only counts them.
typedef struct key_list {
    snw_curve_key *keys;
    int64_t count;
} key_list;

static void append_key(key_list *list, float time, float value) {
    if (list->keys)
        list->keys[list->count] = (snw_curve_key){.time = time, .value = value};
    list->count++;
}

// Adds what lies between a key and the next.
static void append_segment(key_list *list, const snw_track *track, int32_t key, float tolerance) {
    float value = *snw_track_key(track, key);
    if (track->interpolation == SNW_STEP && value != *snw_track_key(track, key + 1))
        append_key(list, track->times[key + 1], value);
    double seconds = (double)track->times[key + 1] - track->times[key];
    if (track->interpolation != SNW_CUBIC || !(seconds > 0))
        return;
    cubic_segment cubic = segment_after(track, key);
    int32_t pieces = pieces_for(cubic, tolerance);
    for (int32_t i = 1; i < pieces; i++) {
        double u = (double)i / pieces;
        append_key(list, (float)(track->times[key] + seconds * u),
                   (float)(cubic.a + u * (cubic.b + u * (cubic.c + u * cubic.d))));
    }
}

static void append_track(key_list *list, const snw_track *track) {
    float size = 0;
    for (int32_t k = 0; k < track->key_count; k++)
        size = fmaxf(size, fabsf(*snw_track_key(track, k)));
    for (int32_t k = 0; k < track->key_count; k++) {
        append_key(list, track->times[k], *snw_track_key(track, k));
        if (k + 1 < track->key_count)
            append_segment(list, track, k, snw_curve_tolerance(size));
    }
}

bool snw_curve_from_track(snw_import *import, const snw_track *track, snw_clip_curve *curve) {
    SNW_ASSERT(track->kind == SNW_TRACK_CHANNEL);
    key_list counted = {0};
    append_track(&counted, track);
    curve->key_count = (int32_t)SNW_MIN(counted.count, INT32_MAX);
    curve->keys = NULL;
    if (counted.count > SNW_MAX_KEYS) // it will be refused by its count
        return true;
    key_list list = {.keys = SNW_NEW(import->arena, snw_curve_key, counted.count)};
    if (!list.keys)
        return snw_import_fail_memory(import);
    append_track(&list, track);
    curve->keys = list.keys;
    return true;
}

// Clashes are found over the whole file, so that a property has the same name in each of its clips.
typedef struct curve_namer {
    snw_import *import;
    const snw_scene *scene;
    snw_name_table first_owners;
    snw_name_table clashes;
} curve_namer;

static bool note_owner(curve_namer *namer, const snw_scene_curve *raw) {
    if (raw->node == SNW_NONE)
        return true;
    const char *name = raw->curve.name;
    if (!snw_name_table_add(&namer->first_owners, namer->import->arena, name, raw->node))
        return false;
    if (snw_name_table_find(&namer->first_owners, name) == raw->node)
        return true;
    return snw_name_table_add(&namer->clashes, namer->import->arena, name, 0);
}

// NULL if the arena fails.
static const char *final_name(const curve_namer *namer, const snw_scene_curve *raw) {
    if (raw->node == SNW_NONE || snw_name_table_find(&namer->clashes, raw->curve.name) == SNW_NONE)
        return raw->curve.name;
    const char *owner = namer->scene->nodes[raw->node].name;
    size_t size = strlen(owner) + strlen(raw->curve.name) + sizeof ".";
    char *name = SNW_NEW(namer->import->arena, char, size);
    if (name)
        snw_format(name, size, "%s.%s", owner, raw->curve.name);
    return name;
}

static bool name_curves_of_clip(const curve_namer *namer, snw_scene_clip *clip) {
    snw_import *import = namer->import;
    clip->curves = SNW_NEW(import->arena, snw_clip_curve, clip->raw_curve_count);
    if (!clip->curves)
        return false;
    snw_name_table taken = {0};
    for (int32_t i = 0; i < clip->raw_curve_count; i++) {
        if (clip->curve_count == SNW_MAX_CLIP_CURVES) {
            snw_import_warn(import, "clip \"%s\" keeps only its first %d curves, which is the limit", clip->name,
                            SNW_MAX_CLIP_CURVES);
            break;
        }
        snw_clip_curve curve = clip->raw_curves[i].curve;
        curve.name = final_name(namer, &clip->raw_curves[i]);
        if (!curve.name || !snw_name_table_add(&taken, import->arena, curve.name, i))
            return false;
        if (snw_name_table_find(&taken, curve.name) == i)
            clip->curves[clip->curve_count++] = curve;
        else
            snw_import_warn(import, "clip \"%s\" has two curves named \"%s\", and keeps the first", clip->name,
                            curve.name);
    }
    return true;
}

bool snw_scene_name_curves(snw_import *import, snw_scene *scene) {
    curve_namer namer = {.import = import, .scene = scene};
    for (int32_t i = 0; i < scene->clip_count; i++)
        for (int32_t j = 0; j < scene->clips[i].raw_curve_count; j++)
            if (!note_owner(&namer, &scene->clips[i].raw_curves[j]))
                return snw_import_fail_memory(import);
    for (int32_t i = 0; i < scene->clip_count; i++)
        if (scene->clips[i].raw_curve_count > 0 && !name_curves_of_clip(&namer, &scene->clips[i]))
            return snw_import_fail_memory(import);
    return true;
}
