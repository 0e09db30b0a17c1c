// Writes the seeds that no test spells out, in the current folder: snapshots, saved states, scripts, and the pack and
// binary glTF of each file that is named.
#include "harness.h"

#include "sinew/export.h"

#include <stdio.h>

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

static void save_states(void) {
    snw_instance instance;
    snw_world *world = fuzz_fixture_world(&instance);
    const snw_graph *graph = snw_get_graph(world, instance);
    for (int i = 0; i < snw_graph_data(graph)->state_count; i++) {
        (i % 4 == 3 ? snw_queue : snw_play)(world, instance, i, 0.5f);
        snw_world_update(world, 0.07f);
        if (i == 3)
            snw_spawn(world, graph, NULL);
        save("snapshot", "world", i, snw_world_snapshot(world, bytes, sizeof bytes));
        save("snapshot", "instance", i, snw_snapshot(world, instance, bytes, sizeof bytes));
        save("state", "state", i, snw_save_state(world, instance, bytes, sizeof bytes));
        save("script", "script", i, write_script(graph, i));
    }
    save("pack", "fixture", 0, snw_graph_pack(graph, bytes, sizeof bytes));
    snw_world_destroy(world);
}

// The files come from the tests, so the pack fuzzer starts with every kind of clip, mesh and graph that they have.
static void save_cooked(const char *path, int number) {
    FILE *file = fopen(path, "rb");
    if (!file)
        return;
    size_t size = fread(bytes, 1, sizeof bytes, file);
    (void)fclose(file);
    snw_graph *graph = fuzz_load(bytes, size);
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
    save_states();
    for (int i = 1; i < count; i++)
        save_cooked(paths[i], i);
    return 0;
}
