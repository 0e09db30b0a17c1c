// One graph, made with the builder, and one instance of it in a world of its own. The rig is that of make_body.
//
//     begin_graph();
//     int32_t base = add_layer(.name = "base");
//     add_node(base, .name = "slide", .clip = "x");
//     start();
//     expect_point(run(0.25f), 0.25f, 0, 0, CLOSE);
#ifndef TESTS_SUPPORT_STAGE_H
#define TESTS_SUPPORT_STAGE_H

#include "support/support.h"

#include "sinew/sinew.h"

// Ten times the precision of a clip.
#define CLOSE 1e-3

enum { STAGE_EVENTS = 256 };

typedef struct test_stage {
    snw_skeleton *skeleton;
    snw_graph_builder *builder;
    snw_report *report;
    snw_error error;
    snw_graph *graph;
    snw_world *world;
    snw_instance hero;

    // Of the last run. The log has a mark before each name: .instant [begin ]end >entered !finished <left,
    // and for a shot $finished #cut
    char log[4096];
    snw_motion motion;
    snw_matrix joints[BODY_JOINTS];

    int32_t open_windows; // since the start
} test_stage;

extern test_stage stage;

// Building. Each of the first three clears the stage. `desc` may be NULL.
void begin_bare_graph(const snw_graph_desc *desc);

// As that, on a rig with no legs that was made facing +X. It has only a root, hips and two fins.
void begin_turned_creature(void);

// The graph starts with five clips, which move the hips from their place at rest:
//
//     "zero", "one" and "up" hold them at (0, 0, 0), (1, 0, 0) and (0, 1, 0), for a second
//     "x" slides them 1 m along X in a second, and "z" 2 m along Z in two
void begin_graph(void);

// A clip that moves one joint in a straight line. The lists end at the first item without a name.
typedef struct slide {
    const char *name;
    int32_t joint; // by default the hips
    snw_vec3 from;
    snw_vec3 to;
    float seconds;
    float loop_start;
    snw_clip_event events[4];
    snw_marker markers[4];
    snw_payload payloads[4];
    snw_curve_key grip[4]; // a curve, if `grip_keys` is not 0
    int32_t grip_keys;
    bool moves_root;
    snw_additive additive;
    const char *reference;
    float reference_time;
    snw_warp warps[3]; // up to the first without a duration
} slide;

snw_clip *create_slide(const slide *plan);
void add_slide(const slide *plan);

// A function, so that the builder is read after `parent`, which may be a call that begins the graph.
static inline int32_t add_stage_node(int32_t parent, const snw_node_desc *desc) {
    return snw_graph_add_node(stage.builder, parent, desc);
}

#define add_clip(...) add_slide(&(slide){__VA_ARGS__})
#define add_param(...) snw_graph_add_param(stage.builder, SNW_DESC(snw_param_desc, __VA_ARGS__))
#define add_layer(...) snw_graph_add_layer(stage.builder, SNW_DESC(snw_layer_desc, __VA_ARGS__))
#define add_node(parent, ...) add_stage_node(parent, SNW_DESC(snw_node_desc, __VA_ARGS__))
#define add_transition(parent, ...) \
    snw_graph_add_transition(stage.builder, parent, SNW_DESC(snw_transition_desc, __VA_ARGS__))
#define add_modifier(...) snw_graph_add_modifier(stage.builder, SNW_DESC(snw_modifier_desc, __VA_ARGS__))
#define add_set(set_name, ...)                                                                                         \
    snw_graph_add_set(stage.builder, SNW_DESC(snw_set_desc, .name = set_name, .swaps = (snw_clip_swap[]){__VA_ARGS__}, \
                                              .swap_count = COUNT(((snw_clip_swap[]){__VA_ARGS__}))))
#define add_socket(...) snw_graph_add_socket(stage.builder, SNW_DESC(snw_socket_desc, __VA_ARGS__))

// A mask of one joint and all below it.
void add_mask(const char *name, const char *joint, float weight);

// Returns the stage's graph, or NULL if it has faults.
snw_graph *build(void);

// Adds the clips to the stage's world, as a library on the stage's rig.
void add_library(const char *name, const slide *plans, int32_t count);

// Spawns the hero in a new world. It builds the graph first, unless the stage has one.
void start(void);

// For cmocka's teardown.
int clear_stage(void **state);

// Playing. These return how far the hips are from their place at rest.
snw_vec3 run(float seconds);
snw_vec3 run_in_steps(float seconds, int32_t steps);

// In model space, after the last run.
snw_vec3 joint_position(int32_t joint);

// The first event of that name and kind in the last update. There must be one.
snw_event event_named(const char *name, snw_event_kind kind);

const snw_event_detail *detail_named(const char *name, snw_event_kind kind);

// A float or a bool.
void set(const char *param, float value);
void trigger(const char *param);

void play(const char *state, float fade);
void restart(const char *state, float fade);
void queue(const char *state, float fade);

int32_t state_named(const char *state);
snw_machine_status layer_status(int32_t layer);

// The machine that a state belongs to, which must be playing.
snw_machine_status machine_status(const char *state);
bool is_current(const char *state);
float weight_of(const char *state);

#endif
