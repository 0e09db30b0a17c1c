// Writes the seeds that no test spells out, in the current folder: snapshots, saved states, scripts, and the pack and
// binary glTF of each file that is named.
#include "harness.h"

#include "sinew/export.h"
#include "world/world.h"

#include <stdio.h>
#include <string.h>

static uint8_t bytes[1 << 16];

static void save(const char *target, const char *kind, int number, size_t size) {
    char path[64];
    snw_error error;
    (void)snprintf(path, sizeof path, "%s/%s%d", target, kind, number);
    fuzz_require(size > sizeof bytes || snw_file_write(path, bytes, size, &error) == SNW_OK, "a seed is saved", &error);
}

static size_t write_script(const snw_graph *graph, int number) {
    static const char *const verbs[] = {"play", "restart", "queue"};
    static const char *const values[] = {"0.5", "true", "", "0.1 1.2 0.3"};
    const snw_state_info *state = snw_graph_state_data(graph, number);
    const snw_param_info *param = snw_graph_param_data(graph, number % snw_graph_data(graph)->param_count);
    const char *layer = snw_graph_layer_name(graph, state->layer);
    return (size_t)snprintf((char *)bytes, sizeof bytes,
                            "1 %s %s %s\n2 %s %s \"%s\" 0.25 # a comment\r\n3\tspeed %s -2\n4 seek 1.5\n",
                            param->type == SNW_PARAM_TRIGGER ? "trigger" : "set", param->name, values[param->type],
                            verbs[number % 3], layer, state->name, layer);
}

static size_t read_file(const char *path) {
    FILE *file = fopen(path, "rb");
    if (!file)
        return 0;
    size_t size = fread(bytes, 1, sizeof bytes, file);
    (void)fclose(file);
    return size;
}

static void save_world_and_instance(const snw_world *world, snw_instance instance, int number) {
    save("snapshot", "world", number, snw_world_snapshot(world, bytes, sizeof bytes));
    save("snapshot", "instance", number, snw_snapshot(world, instance, bytes, sizeof bytes));
    save("state", "state", number, snw_save_state(world, instance, bytes, sizeof bytes));
}

// It goes through the states faster than their fades end, so the stacks fill.
static void save_states(int fixture, int first_number) {
    snw_instance instances[FUZZ_FIXTURES];
    snw_world *world = fuzz_fixture_world(instances);
    snw_instance instance = instances[fixture];
    const snw_graph *graph = fuzz_fixture(fixture);
    int32_t option = snw_graph_find_param(graph, "option");
    int32_t go = snw_graph_find_param(graph, "go");
    for (int i = 0; i < snw_graph_data(graph)->state_count; i++) {
        (i % 4 == 3 ? snw_queue : snw_play)(world, instance, i, 0.5f);
        snw_set_float(world, instance, option, (float)(i % 2));
        if (i % 5 == 4)
            snw_trigger(world, instance, go);
        snw_world_update(world, 0.07f);
        fuzz_act(world, instance, i);
        if (i == 3)
            snw_kill(world, snw_spawn(world, graph, NULL));
        if (i == 6)
            snw_set_asleep(world, snw_spawn(world, graph, NULL), true);
        save_world_and_instance(world, instance, first_number + i);
    }
    save("pack", "fixture", fixture, snw_graph_pack(graph, bytes, sizeof bytes));
    const snw_model *shared = snw_graph_data(graph)->model;
    save("pack", "sharing", fixture,
         snw_pack_write(SNW_DESC(snw_pack_desc, .graph = graph, .shared = shared, .shared_path = "shared.snw"), bytes,
                        sizeof bytes, NULL));
    snw_world_destroy(world);
}

static bool has_full_pool(const snw_world *world, snw_instance instance) {
    snw_found found;
    return snw_find(world, instance, &found) && snw_layer_data_of(&found.animator, 0)->is_pool_full;
}

// Each machine is restarted after a few restarts of the one inside it. That leaves old states with fades inside them,
// until the layer has no room for more. Mutation would hardly come upon such an instance.
static void save_full_pools(int first_number) {
    enum { WANTED = 8, MOST_STEPS = 200, RESTARTS = 3 };
    static const char *const inside_out[] = {"inner/inner/inner/plain", "inner/inner/inner", "inner/inner", "inner"};
    snw_instance instances[FUZZ_FIXTURES];
    snw_world *world = fuzz_fixture_world(instances);
    snw_instance instance = instances[FUZZ_NESTED];
    const snw_graph *graph = fuzz_fixture(FUZZ_NESTED);
    int saved = 0;
    for (int step = 1; step < MOST_STEPS && saved < WANTED; step++) {
        int level = 0;
        for (int rest = step; rest % RESTARTS == 0 && level < SNW_COUNT_OF(inside_out) - 1; rest /= RESTARTS)
            level++;
        snw_restart(world, instance, snw_graph_find_state(graph, NULL, inside_out[level]), 0.3f);
        snw_world_update(world, 0.002f);
        if (has_full_pool(world, instance))
            save_world_and_instance(world, instance, first_number + saved++);
    }
    fuzz_require(saved == WANTED, "the pool of fades fills", &(snw_error){0});
    snw_world_destroy(world);
}

// The seed is the items of the blocks that follow the tag, the version, the graph and the tracks.
typedef struct recorded_items {
    int writes;
    size_t size;
} recorded_items;

static bool keep_items(void *user, const void *block, size_t size) {
    enum { OPENING_WRITES = 4, BLOCK_HEAD = 8 };
    recorded_items *items = user;
    if (++items->writes <= OPENING_WRITES || items->size + size > sizeof bytes)
        return true;
    memcpy(bytes + items->size, (const uint8_t *)block + BLOCK_HEAD, size - BLOCK_HEAD);
    items->size += size - BLOCK_HEAD;
    return true;
}

static void save_recording(int number) {
    static const snw_joint_proportions tall = {"Hips", .size = 2};
    const snw_graph *graph = fuzz_fixture(FUZZ_NESTED);
    snw_world *world = snw_world_create(SNW_DESC(snw_world_desc, .max_follows = 1), NULL);
    const snw_instance pair[] = {snw_spawn(world, graph, NULL), snw_spawn(world, graph, NULL)};
    recorded_items items = {0};
    snw_world_start_recording(
        world,
        SNW_DESC(snw_recording_desc, .instances = pair, .instance_count = 2, .write = keep_items, .user = &items),
        NULL);
    snw_world_set_proportions(world, graph,
                              SNW_DESC(snw_proportions_desc, .name = "tall", .joints = &tall, .joint_count = 1), NULL);
    snw_use_proportions(world, pair[number % 2], snw_id_of("tall"));
    snw_follow(world, pair[1], 0, SNW_DESC(snw_follow_desc, .leader = pair[0], .copies_states = number % 2), NULL);
    snw_world_shift_origin(world, (snw_vec3){1, 0, 0});
    for (int beat = number; beat < number + 3; beat++) {
        fuzz_act(world, pair[0], beat);
        snw_play(world, pair[0], beat, 0.2f);
        snw_seek(world, pair[1], SNW_ALL_LAYERS, 0.1f);
        snw_set_speed(world, pair[1], 0, 2);
        fuzz_drive(world, pair[beat % 2]);
    }
    snw_world_destroy(world);
    save("recording", "recording", number, items.size);
}

// The library no longer writes this version.
static void save_old_state(void) {
    size_t size = read_file(SINEW_FIXTURES "/busy-v1.state");
    fuzz_require(size > 0, "the version 1 saved state is read", &(snw_error){0});
    save("state", "version", 1, size);
}

// Its clip has banks of channels, and lists its frames' times.
static void save_face(void) {
    size_t size = read_file(SINEW_FIXTURES "/face-v2.snw");
    fuzz_require(size > 0, "the pack with a version 2 clip is read", &(snw_error){0});
    save("pack", "face", 2, size);
}

// Its clip has curves and payloads.
static void save_blow(void) {
    size_t size = read_file(SINEW_FIXTURES "/blow-v3.snw");
    fuzz_require(size > 0, "the pack with a version 3 clip is read", &(snw_error){0});
    save("pack", "blow", 3, size);
}

static void save_scripts(void) {
    const snw_graph *graph = fuzz_fixture(FUZZ_BUSY);
    for (int i = 0; i < snw_graph_data(graph)->state_count; i++)
        save("script", "script", i, write_script(graph, i));
}

// The files come from the tests, so the pack fuzzer starts with every kind of clip, mesh and graph that they have.
static void save_cooked(const char *path, int number) {
    snw_graph *graph = fuzz_load(bytes, read_file(path));
    if (!graph)
        return;
    const snw_model *model = snw_graph_data(graph)->model;
    save("pack", "cooked", number,
         number % 2 ? snw_graph_pack(graph, bytes, sizeof bytes) : snw_model_pack(model, bytes, sizeof bytes));
    char exported[64];
    (void)snprintf(exported, sizeof exported, "gltf/exported%d", number);
    if (snw_model_data(model)->mesh_count)
        snw_model_save_glb(model, exported, NULL, NULL);
    snw_graph_destroy(graph);
}

int main(int count, char **paths) {
    enum { NUMBERS_EACH = 100 }; // so that their files have different names
    save_states(FUZZ_BUSY, 0);
    save_states(FUZZ_NESTED, NUMBERS_EACH);
    save_full_pools(2 * NUMBERS_EACH);
    save_states(FUZZ_ROAMING, 3 * NUMBERS_EACH);
    save_old_state();
    for (int i = 0; i < 6; i++)
        save_recording(i);
    save_face();
    save_blow();
    save_scripts();
    for (int i = 1; i < count; i++)
        save_cooked(paths[i], i);
    return 0;
}
