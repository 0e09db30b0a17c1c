#include "third_person/emotes.h"

static const char *const names[] = {"cheer", "bow", "wave"};

// The hero may be any character, so the clips are retargeted to its rig.
static bool add_library(snw_world *world, const snw_graph *graph, const char *file, snw_error *error) {
    snw_graph *loaded = snw_graph_load(file, NULL, error);
    snw_graph *fitted = loaded ? snw_graph_retarget(loaded, snw_graph_data(graph)->model, NULL, NULL, error) : NULL;
    bool is_added = fitted && snw_world_add_library(world, "emotes", fitted, error) == SNW_OK;
    snw_graph_destroy(fitted);
    snw_graph_destroy(loaded);
    return is_added;
}

bool emotes_play(const hero *h, const char *library_file, int32_t number, snw_error *error) {
    const snw_graph *graph = snw_get_graph(h->world, h->instance);
    const char *name = names[number % COUNT_OF(names)];
    // A rollback leaves the library in the world, so ask the world and not a flag of the game's.
    if (!snw_world_find_clip(h->world, "emotes", name).hash && !add_library(h->world, graph, library_file, error))
        return false;
    snw_play_shot(h->world, h->instance, snw_graph_find_slot(graph, "emote"),
                  SNW_DESC(snw_shot_desc, .clip = snw_world_find_clip(h->world, "emotes", name), .fade_in = 0.35f,
                           .fade_out = 0.35f, .curve = SNW_CURVE_SMOOTH));
    return true;
}
