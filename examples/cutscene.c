// A scene of two characters on a timeline: one walks up and waves, and the other waves back. Play fades into it, an
// editor scrubs it in any order with no update, and play fades out of it again.
#include "characters/characters.h"
#include "sinew/sinew.h"

#include <math.h>
#include <stdio.h>

enum { ACTORS = 2, STRIPS = 3, FRAMES = 240 };

#define DT (1 / 60.0f)
#define OVERLAP 0.5f // seconds in which one strip fades into the next

typedef struct strip {
    const char *clip;
    float start; // on the timeline
} strip;

static const strip timeline[ACTORS][STRIPS] = {{{"walk", 0}, {"wave", 0.5f}, {"idle", 2.6f}},
                                               {{"idle", 0}, {"wave", 1.2f}, {"walk", 3.2f}}};

typedef struct scene {
    snw_world *world;
    snw_graph *graph;
    snw_instance actors[ACTORS];
    snw_slot slot;
    int32_t hand;
} scene;

static snw_graph *make_graph(const snw_model *model, snw_error *error) {
    static const char *const clips[] = {"idle", "walk", "wave"};
    snw_graph_builder *b = snw_graph_builder_create(model, NULL, error);
    for (int i = 0; i < 3; i++)
        snw_graph_add_clip(
            b, SNW_DESC(snw_graph_clip_desc, .name = clips[i], .clip = snw_model_find_clip(model, clips[i])));
    int32_t base = snw_graph_add_layer(b, SNW_DESC(snw_layer_desc, .name = "base"));
    snw_graph_add_node(b, base, SNW_DESC(snw_node_desc, .name = "idle", .clip = "idle"));
    int32_t top = snw_graph_add_layer(b, SNW_DESC(snw_layer_desc, .name = "scene"));
    snw_graph_add_node(b, top, SNW_DESC(snw_node_desc, .name = "open", .kind = SNW_NODE_SLOT, .slot = "scene"));
    return snw_graph_build(b, error);
}

// Each strip fades in over those before it.
static void show(const scene *s, float time, float fade) {
    for (int actor = 0; actor < ACTORS; actor++) {
        snw_mixed_clip clips[STRIPS];
        float left = 1;
        for (int i = STRIPS - 1; i >= 0; i--) {
            float into = fmaxf(time - timeline[actor][i].start, 0);
            float weight = i == 0 ? left : left * fminf(into / OVERLAP, 1);
            clips[i] = (snw_mixed_clip){snw_graph_find_clip(s->graph, timeline[actor][i].clip), into, weight};
            left -= weight;
        }
        snw_play_mix(s->world, s->actors[actor], s->slot,
                     SNW_DESC(snw_mix_desc, .clips = clips, .clip_count = STRIPS, .fade = fade));
    }
}

static float hand_height(const scene *s, int actor) {
    snw_matrix hand;
    snw_get_joints(s->world, s->actors[actor], &s->hand, 1, &hand);
    return snw_matrix_position(&hand).y;
}

// Returns whether scrubbing shows what playing did.
static bool perform(const scene *s) {
    enum { FADE_FRAMES = 18, SCRUB_STRIDE = 77 };
    static float played[FRAMES][ACTORS];
    for (int frame = 0; frame < FRAMES; frame++) {
        snw_world_update(s->world, DT);
        show(s, (float)frame * DT, frame == 0 ? FADE_FRAMES * DT : 0);
        for (int actor = 0; actor < ACTORS; actor++)
            played[frame][actor] = hand_height(s, actor);
        if (frame % 30 == 0)
            printf("%.1f s: hands at %.2f and %.2f m\n", (double)((float)frame * DT), (double)played[frame][0],
                   (double)played[frame][1]);
    }

    int differences = 0;
    for (int i = 0; i < FRAMES; i++) {
        int frame = i * SCRUB_STRIDE % FRAMES;
        show(s, (float)frame * DT, 0);
        for (int actor = 0; actor < ACTORS && frame > FADE_FRAMES; actor++)
            differences += hand_height(s, actor) != played[frame][actor];
    }
    printf("scrubbed: %d poses differ\n", differences);

    for (int actor = 0; actor < ACTORS; actor++)
        snw_stop_shot(s->world, s->actors[actor], s->slot, FADE_FRAMES * DT);
    for (int frame = 0; frame < FADE_FRAMES; frame++)
        snw_world_update(s->world, DT);
    printf("back in play: hands at %.2f and %.2f m\n", (double)hand_height(s, 0), (double)hand_height(s, 1));
    return differences == 0;
}

int main(void) {
    snw_error error;
    snw_model *model = mannequin_create(&error);
    scene s = {.graph = model ? make_graph(model, &error) : NULL};
    s.world = s.graph ? snw_world_create(NULL, &error) : NULL;
    for (int actor = 0; actor < ACTORS && s.world; actor++)
        s.actors[actor] = snw_spawn(s.world, s.graph, &error);
    bool is_same = false;
    if (s.actors[ACTORS - 1].id) {
        s.slot = snw_graph_find_slot(s.graph, "scene");
        s.hand = snw_skeleton_find_joint(snw_model_data(model)->skeleton, "RightHand");
        is_same = perform(&s);
    } else {
        fprintf(stderr, "%s\n", error.message);
    }
    snw_world_destroy(s.world);
    snw_graph_destroy(s.graph);
    snw_model_destroy(model);
    return is_same ? 0 : 1;
}
