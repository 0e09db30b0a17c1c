// sinew bench --clips. Each case repeats the model's clip with something added, and is compared with one without.
#include "bench/awkward.h"

#include "common/json.h"
#include "common/stagger.h"

#include "sinew/sinew.h"

#include <stdlib.h>

enum { ROUNDS = 400, KEYS_IN_A_FRAME = 10, JOINT_TRACKS = 3, NAME_SIZE = 16 };

typedef enum channel_style { SMOOTH, STEPPED, SPARSE, RESTING } channel_style;

typedef struct recipe {
    float seconds;
    int32_t channel_count;
    channel_style style;
    bool has_keys_between_frames; // in one track
} recipe;

typedef struct bench_case {
    const char *name;
    recipe awkward;
    float plain_seconds;
} bench_case;

static const bench_case cases[] = {
    {.name = "52 channels", .awkward = {.seconds = 10, .channel_count = 52}, .plain_seconds = 10},
    {.name = "52 stepped", .awkward = {.seconds = 10, .channel_count = 52, .style = STEPPED}, .plain_seconds = 10},
    {.name = "52 sparse", .awkward = {.seconds = 10, .channel_count = 52, .style = SPARSE}, .plain_seconds = 10},
    {.name = "52 resting", .awkward = {.seconds = 10, .channel_count = 52, .style = RESTING}, .plain_seconds = 10},
    {.name = "200 channels", .awkward = {.seconds = 10, .channel_count = 200}, .plain_seconds = 10},
    {.name = "between frames", .awkward = {.seconds = 3, .has_keys_between_frames = true}, .plain_seconds = 3},
    {.name = "10 minutes", .awkward = {.seconds = 600}, .plain_seconds = 60},
};

// The keys of a clip in the making.
typedef struct source {
    const snw_clip *cycle;
    recipe recipe;
    double rate;
    int32_t frame_count;
    snw_track *tracks; // each has a block of its own, which begins with its times
    int32_t track_count;
} source;

// Adds a track with even keys, `spacing` frames apart, and returns its values to be filled in.
static float *add_track(source *s, snw_track_kind kind, int32_t target, double spacing) {
    int32_t count = (int32_t)((s->frame_count - 1) / spacing + 1e-6) + 1;
    float *times = calloc((size_t)count, (1 + 4) * sizeof *times);
    if (!times)
        return NULL;
    for (int32_t k = 0; k < count; k++)
        times[k] = (float)(k * spacing / s->rate);
    s->tracks[s->track_count++] =
        (snw_track){.kind = kind, .target = target, .key_count = count, .times = times, .values = times + count};
    return times + count;
}

static bool add_joints(source *s, snw_pose *pose, int32_t joint_count) {
    for (int32_t t = 0; t < JOINT_TRACKS * joint_count; t++)
        if (!add_track(s, (snw_track_kind)(t % JOINT_TRACKS), t / JOINT_TRACKS, 1))
            return false;
    int32_t period = snw_clip_data(s->cycle)->frame_count - 1;
    for (int32_t f = 0; f < s->frame_count; f++) {
        snw_clip_sample(s->cycle, (float)(f % period / s->rate), pose);
        for (int32_t j = 0; j < joint_count; j++) {
            snw_transform local = snw_pose_joint(pose, j);
            const snw_track *tracks = &s->tracks[(size_t)j * JOINT_TRACKS];
            ((snw_vec3 *)tracks[SNW_TRACK_TRANSLATION].values)[f] = local.translation;
            ((snw_quat *)tracks[SNW_TRACK_ROTATION].values)[f] = local.rotation;
            ((snw_vec3 *)tracks[SNW_TRACK_SCALE].values)[f] = local.scale;
        }
    }
    return true;
}

// As Mixamo's exporter does where a wrist nears gimbal lock.
static bool add_keys_between_frames(source *s, int32_t joint) {
    snw_track *old = &s->tracks[joint * JOINT_TRACKS + SNW_TRACK_ROTATION];
    snw_quat *values = (snw_quat *)add_track(s, SNW_TRACK_ROTATION, joint, 1.0 / KEYS_IN_A_FRAME);
    if (!values)
        return false;
    snw_track dense = s->tracks[--s->track_count];
    for (int32_t k = 0; k < dense.key_count; k++) {
        snw_track_sample(old, dense.times[k], &values[k].x);
        values[k] = snw_quat_mul(values[k], snw_quat_normalize(snw_quat_make(0.02f * sinf((float)k), 0, 0, 1)));
    }
    free((void *)old->times);
    *old = dense;
    return true;
}

static bool add_channel(source *s, int32_t channel) {
    channel_style style = s->recipe.style;
    float *values = add_track(s, SNW_TRACK_CHANNEL, channel, style == SPARSE ? 5 + channel % 11 : 1);
    if (!values)
        return false;
    snw_track *track = &s->tracks[s->track_count - 1];
    track->interpolation = style == STEPPED ? SNW_STEP : SNW_LINEAR;
    float speed = 1 + 4 * cli_stagger_fraction(channel);
    for (int32_t k = 0; k < track->key_count; k++) {
        float wave = sinf(track->times[k] * speed + (float)channel);
        values[k] = style == RESTING ? fmaxf(10 * wave - 9, 0) : (wave + 1) / 2;
    }
    return true;
}

static snw_skeleton *make_skeleton(const snw_skeleton *original, int32_t channel_count, snw_error *error) {
    enum { MOST_CHANNELS = 200 };
    char names[MOST_CHANNELS][NAME_SIZE];
    snw_channel channels[MOST_CHANNELS];
    for (int32_t c = 0; c < channel_count; c++) {
        snprintf(names[c], sizeof names[c], "shape%d", c);
        channels[c] = (snw_channel){.name = names[c]};
    }
    snw_skeleton_desc desc = *snw_skeleton_data(original);
    desc.channels = channels;
    desc.channel_count = channel_count;
    return snw_skeleton_create(&desc, error);
}

static bool add_tracks(source *s, snw_pose *pose, const snw_skeleton_desc *rig) {
    if (!add_joints(s, pose, rig->joint_count))
        return false;
    if (s->recipe.has_keys_between_frames && !add_keys_between_frames(s, rig->binds[rig->bind_count - 1].joint))
        return false;
    for (int32_t c = 0; c < rig->channel_count; c++)
        if (!add_channel(s, c))
            return false;
    return true;
}

static snw_clip *make_clip(const snw_clip *cycle, recipe wanted, snw_error *error) {
    const snw_clip_info *info = snw_clip_data(cycle);
    snw_skeleton *skeleton = make_skeleton(info->skeleton, wanted.channel_count, error);
    if (!skeleton)
        return NULL;
    const snw_skeleton_desc *rig = snw_skeleton_data(skeleton);
    source s = {.cycle = cycle, .recipe = wanted};
    s.rate = fmax(round((info->frame_count - 1) / fmax(info->duration, 1e-2)), 1);
    s.frame_count = (int32_t)(wanted.seconds * s.rate) + 1;
    s.tracks = calloc((size_t)rig->joint_count * JOINT_TRACKS + (size_t)rig->channel_count + 1, sizeof *s.tracks);
    snw_pose *pose = snw_pose_create(info->skeleton, NULL);
    snw_clip *clip = NULL;
    *error = (snw_error){.status = SNW_ERROR_MEMORY, .message = "out of memory"};
    if (s.tracks && pose && add_tracks(&s, pose, rig))
        clip = snw_clip_create(SNW_DESC(snw_clip_desc, .skeleton = skeleton, .name = "generated", .tracks = s.tracks,
                                        .track_count = s.track_count),
                               error);
    for (int32_t t = 0; t < s.track_count; t++)
        free((void *)s.tracks[t].times);
    free(s.tracks);
    snw_pose_destroy(pose);
    snw_skeleton_destroy(skeleton);
    return clip;
}

// A crowd that is spread over the whole of one clip.
typedef struct crowd {
    snw_clip *clip;
    snw_model *model;
    snw_graph *graph;
    snw_world *world;
    double nanoseconds; // the best so far, for each character
} crowd;

static bool make_crowd(crowd *c, const snw_clip *cycle, recipe wanted, int32_t count, snw_error *error) {
    c->nanoseconds = INFINITY;
    c->clip = make_clip(cycle, wanted, error);
    if (!c->clip)
        return false;
    c->model = snw_model_create(SNW_DESC(snw_model_desc, .skeleton = snw_clip_data(c->clip)->skeleton), error);
    if (!c->model)
        return false;
    snw_graph_builder *g = snw_graph_builder_create(c->model, NULL, error);
    snw_graph_add_clip(g, SNW_DESC(snw_graph_clip_desc, .name = "clip", .clip = c->clip));
    int32_t layer = snw_graph_add_layer(g, SNW_DESC(snw_layer_desc, .name = "base"));
    snw_graph_add_node(g, layer, SNW_DESC(snw_node_desc, .name = "play", .clip = "clip"));
    c->graph = snw_graph_build(g, error);
    if (!c->graph)
        return false;
    c->world = snw_world_create(SNW_DESC(snw_world_desc, .max_instances = count), error);
    if (!c->world || snw_world_register(c->world, c->graph, 0, error) != SNW_OK)
        return false;
    for (int32_t i = 0; i < count; i++)
        snw_seek(c->world, snw_spawn(c->world, c->graph, NULL), SNW_ALL_LAYERS,
                 cli_stagger_fraction(i) * wanted.seconds);
    return true;
}

static void release_crowd(crowd *c) {
    snw_world_destroy(c->world);
    snw_graph_destroy(c->graph);
    snw_model_destroy(c->model);
    snw_clip_destroy(c->clip);
}

static void time_crowd(crowd *c, int32_t count, snw_matrix *buffer, size_t capacity) {
    const int32_t characters_in_a_round = 1500;
    const int32_t most_frames = 32;
    int32_t frames = characters_in_a_round / count + 1;
    if (frames > most_frames)
        frames = most_frames;
    double start = cli_seconds();
    for (int32_t f = 0; f < frames; f++) {
        snw_world_update(c->world, 1 / 60.0f);
        snw_world_evaluate(c->world, buffer, capacity);
    }
    c->nanoseconds = fmin(c->nanoseconds, (cli_seconds() - start) * 1e9 / frames / count);
}

// `results` is NULL for a table.
static void report(const char *name, const crowd *awkward, const crowd *plain, json_t **results) {
    double bytes = snw_clip_data(awkward->clip)->bytes;
    double plain_bytes = snw_clip_data(plain->clip)->bytes;
    if (!results) {
        printf("%-16s %9.1f %9.1f %7.2f %10.0f %10.0f %7.2f\n", name, awkward->nanoseconds, plain->nanoseconds,
               awkward->nanoseconds / plain->nanoseconds, bytes, plain_bytes, bytes / plain_bytes);
        return;
    }
    json_t *result = json_object();
    cli_json_set(&result, "sinew_ns", cli_json_number(awkward->nanoseconds));
    cli_json_set(&result, "without_ns", cli_json_number(plain->nanoseconds));
    cli_json_set(&result, "bytes", cli_json_number(bytes));
    cli_json_set(&result, "without_bytes", cli_json_number(plain_bytes));
    cli_json_set(results, name, result);
}

int awkward_bench(cli_context *cli, const snw_clip *clip, int32_t count) {
    size_t capacity = (size_t)count * (size_t)snw_skeleton_data(snw_clip_data(clip)->skeleton)->bind_count;
    snw_matrix *buffer = calloc(capacity, sizeof *buffer);
    if (!buffer)
        return cli_fail_memory(cli);
    bool is_json = cli_has(cli, "json");
    json_t *results = is_json ? json_object() : NULL;
    if (!is_json)
        printf("%-16s %9s %9s %7s %10s %10s %7s\n", "clip", "ns", "without", "ratio", "bytes", "without", "ratio");
    snw_error error;
    bool is_ready = true;
    for (size_t i = 0; i < sizeof cases / sizeof *cases && is_ready; i++) {
        crowd awkward = {0};
        crowd plain = {0};
        is_ready = make_crowd(&awkward, clip, cases[i].awkward, count, &error) &&
                   make_crowd(&plain, clip, (recipe){.seconds = cases[i].plain_seconds}, count, &error);
        for (int round = 0; round < ROUNDS && is_ready; round++) {
            time_crowd(&awkward, count, buffer, capacity);
            time_crowd(&plain, count, buffer, capacity);
        }
        if (is_ready)
            report(cases[i].name, &awkward, &plain, is_json ? &results : NULL);
        release_crowd(&awkward);
        release_crowd(&plain);
    }
    free(buffer);
    if (is_json && cli_json_print(cli, results) != CLI_OK)
        return CLI_BAD_INPUT;
    return is_ready ? CLI_OK : cli_fail_error(cli, &error);
}
