#include "support/random_graphs.h"

enum { CLIPS = 6, ADDITIVE_CLIPS = 2, ALL_CLIPS = CLIPS + ADDITIVE_CLIPS, KEYS = 21 };
enum { PLAIN_DEPTH = 2, RICH_DEPTH = 3 }; // of the leaves, where a layer's own states are at 0

static const char *const clip_names[ALL_CLIPS] = {"c0", "c1", "c2", "c3", "c4", "c5", "d0", "d1"};
static const float clip_durations[ALL_CLIPS] = {1, 0.7f, 1.3f, 0.5f, 2, 0, 0.9f, 1.1f};
static const char *const state_names[] = {"s0", "s1", "s2", "s3"};

typedef struct sway {
    float centre, duration;
} sway;

static void bake_sway(void *user, float seconds, snw_pose *out) {
    const sway *s = user;
    float wave = s->duration > 0 ? snw_sin(2 * SNW_PI * seconds / s->duration) : 0;
    snw_transform hips = snw_pose_joint(out, HIPS), arm = snw_pose_joint(out, ARM);
    hips.translation.x = s->centre + 0.02f * wave;
    arm.rotation = turn('z', 30 * s->centre + 5 * wave);
    snw_pose_set_joint(out, HIPS, hips);
    snw_pose_set_joint(out, ARM, arm);
}

static snw_clip *make_sway(const snw_skeleton *body, int index) {
    sway s = {0.35f * (float)(index % CLIPS) - 0.9f, clip_durations[index]};
    float times[KEYS];
    for (int k = 0; k < KEYS; k++)
        times[k] = s.duration * (float)k / (KEYS - 1);
    const snw_clip_event events[] = {
        {"start", 0, 0}, {"step", 0.3137f * s.duration, 0}, {"window", 0.4219f * s.duration, 0.3f * s.duration}};
    const snw_marker markers[] = {{"left", (0.1f + 0.13f * (float)index) * s.duration},
                                  {"right", (index < 3 ? 0.7f : 0.2f) * s.duration}};
    const snw_root_key path[] = {{0, {{0, 0, 0}, 0}}, {s.duration, {{0, 0, s.duration}, index == 2 ? 0.5f : 0}}};
    const snw_curve_key keys[] = {{0, 0.2f}, {s.duration / 2, 1}, {s.duration, 0.2f}};
    const snw_clip_curve grip = {"grip", keys, COUNT(keys)};
    snw_error error;
    return expect_made(snw_clip_bake(SNW_DESC(snw_clip_desc, .skeleton = body, .events = events, .event_count = 3,
                                              .markers = markers, .marker_count = index < 4 ? 2 : 0, .root_keys = path,
                                              .root_key_count = 2, .curves = &grip, .curve_count = index % 2),
                                     times, s.duration > 0 ? KEYS : 1, bake_sway, &s, &error),
                       &error);
}

snw_model *make_random_graph_model(void) {
    snw_skeleton *body = make_body(NULL);
    snw_clip *clips[ALL_CLIPS];
    for (int c = 0; c < ALL_CLIPS; c++)
        clips[c] = make_sway(body, c);
    snw_error error;
    snw_model *model = snw_model_create(
        SNW_DESC(snw_model_desc, .skeleton = body, .clips = (const snw_clip *const *)clips, .clip_count = ALL_CLIPS),
        &error);
    for (int c = 0; c < ALL_CLIPS; c++)
        snw_clip_destroy(clips[c]);
    snw_skeleton_destroy(body);
    return expect_made(model, &error);
}

static void add_clips(snw_graph_builder *b, const snw_model *model, int shift) {
    for (int c = 0; c < ALL_CLIPS; c++) {
        int other = c < CLIPS ? (c + shift) % CLIPS : CLIPS + (c + shift) % ADDITIVE_CLIPS;
        snw_graph_add_clip(b, SNW_DESC(snw_graph_clip_desc, .name = clip_names[c],
                                       .clip = snw_model_data(model)->clips[other],
                                       .additive = c < CLIPS ? SNW_ADDITIVE_NONE : SNW_ADDITIVE_FIRST_FRAME));
    }
}

snw_graph *make_random_graph_library(const snw_model *model) {
    snw_error error;
    snw_graph_builder *b = snw_graph_builder_create(model, NULL, &error);
    add_clips(b, model, 1);
    return expect_made(snw_graph_build(b, &error), &error);
}

static uint32_t pick(graph_recipe *r, uint32_t bound) {
    return random_below(&r->seed, bound);
}

float random_fade(graph_recipe *r) {
    return r->is_smooth || pick(r, 4) ? random_between(&r->seed, 0.2f, 1) : 0;
}

static void add_node(graph_recipe *r, snw_graph_builder *b, int32_t parent, snw_node_desc desc, bool is_difference,
                     int depth);

static snw_value pick_phase(graph_recipe *r) {
    return (snw_value)SNW_LITERAL(pick(r, 3) ? random_between(&r->seed, 0.3f, 0.99f) : 1, 0, 0);
}

// Three things last for an update, and so depend on its size: a condition without `at` that stays true, a trigger that
// waits for a phase, and an empty state that is left at a phase.
static void time_transition(graph_recipe *r, snw_transition_desc *desc) {
    static const char *const conditions[] = {NULL, NULL, "flag", "p > 0.5"};
    if (r->has_gaps || pick(r, 2) == 0) {
        desc->when = "go";
        return;
    }
    desc->when = conditions[pick(r, COUNT(conditions))];
    desc->at = pick_phase(r);
}

static bool may_be_empty(const graph_recipe *r) {
    return !r->is_timed || r->has_gaps;
}

static void add_transitions(graph_recipe *r, snw_graph_builder *b, int32_t machine, uint32_t count) {
    static const char *const conditions[] = {"go", "flag and p > 0.5", "not flag and go",
                                             "(p < 0.3 or q >= 0.8) and go", NULL};
    static const char *const calls[] = {"go and window(window)", "time() > 0.4 and flag", "grip > 0.7 and go",
                                        "state(s0, s0) and go", "abs(q) > 0.9 and go"};
    for (uint32_t n = pick(r, 5); n > 0; n--) {
        snw_transition_desc desc = {.size = sizeof desc};
        desc.from = pick(r, 4) ? state_names[pick(r, count)] : "*";
        desc.to = pick(r, 5) ? state_names[pick(r, count)] : "@previous";
        if (r->is_timed) {
            time_transition(r, &desc);
        } else {
            desc.when = conditions[pick(r, COUNT(conditions))];
            if (!desc.when || (r->is_rich && pick(r, 5) == 0))
                desc.at = pick_phase(r);
        }
        if (r->has_actions && !r->is_timed && pick(r, 2)) {
            desc.when = calls[pick(r, COUNT(calls))];
            desc.restart = desc.when == calls[0] ? SNW_YES : SNW_DEFAULT;
        }
        desc.fade = random_fade(r);
        desc.curve = (snw_curve)pick(r, 2);
        desc.is_inertial = pick(r, 4) == 0;
        desc.sync = !r->is_timed && pick(r, 3) == 0;
        desc.offset = pick(r, 4) ? 0 : 0.25f;
        if (r->is_timed && pick(r, 3) == 0)
            desc.offset = pick_phase(r).literal.x;
        snw_graph_add_transition(b, machine, &desc);
    }
}

static void fill_machine(graph_recipe *r, snw_graph_builder *b, int32_t machine, bool is_difference, int depth) {
    uint32_t count = 1 + pick(r, 4);
    for (uint32_t i = 0; i < count; i++)
        add_node(r, b, machine, (snw_node_desc){.name = state_names[i]}, is_difference, depth);
    add_transitions(r, b, machine, count);
}

// A pool runs short only when states that have been left have fades inside them, so each level needs a second machine
// to leave the first for.
static void fill_deep_machine(graph_recipe *r, snw_graph_builder *b, int32_t machine, int depth) {
    enum { INNER_MACHINES = 2, STATES = 3 };
    for (int i = 0; i < STATES; i++) {
        snw_node_desc desc = {.size = sizeof desc, .name = state_names[i]};
        if (i < INNER_MACHINES && depth < RICH_DEPTH) {
            desc.kind = SNW_NODE_MACHINE;
            fill_deep_machine(r, b, snw_graph_add_node(b, machine, &desc), depth + 1);
        } else {
            add_node(r, b, machine, desc, false, depth);
        }
    }
    add_transitions(r, b, machine, STATES);
}

static snw_node_kind pick_kind(graph_recipe *r, bool is_difference, int depth) {
    // The leaves come first, and those that only a rich graph has come last.
    static const snw_node_kind kinds[] = {SNW_NODE_CLIP,    SNW_NODE_CLIP,    SNW_NODE_CLIP,    SNW_NODE_EMPTY,
                                          SNW_NODE_BLEND1D, SNW_NODE_BLEND2D, SNW_NODE_LERP,    SNW_NODE_ADD,
                                          SNW_NODE_MACHINE, SNW_NODE_MACHINE, SNW_NODE_MACHINE, SNW_NODE_CUSTOM,
                                          SNW_NODE_SELECT};
    enum { LEAF_KINDS = 4, PLAIN_KINDS = 9 };
    if (r->has_matching && !is_difference && pick(r, 4) == 0)
        return SNW_NODE_MATCH;
    if (r->has_actions && pick(r, 4) == 0)
        return depth < PLAIN_DEPTH && pick(r, 2) ? SNW_NODE_RANDOM : SNW_NODE_SLOT;
    if (depth >= (r->is_rich ? RICH_DEPTH : PLAIN_DEPTH)) {
        snw_node_kind leaf = kinds[pick(r, LEAF_KINDS)];
        return may_be_empty(r) ? leaf : SNW_NODE_CLIP;
    }
    snw_node_kind kind = kinds[pick(r, r->is_rich ? COUNT(kinds) : PLAIN_KINDS)];
    return !may_be_empty(r) && kind == SNW_NODE_EMPTY ? SNW_NODE_CLIP : kind;
}

static uint32_t pick_child_count(graph_recipe *r, snw_node_kind kind) {
    if (kind == SNW_NODE_BLEND1D || kind == SNW_NODE_BLEND2D)
        return 1 + pick(r, 5);
    if (kind == SNW_NODE_SELECT || kind == SNW_NODE_RANDOM)
        return 1 + pick(r, 3);
    return kind == SNW_NODE_LERP || kind == SNW_NODE_ADD || kind == SNW_NODE_CUSTOM ? 2 : 0;
}

static void add_match(graph_recipe *r, snw_graph_builder *b, int32_t parent, snw_node_desc desc) {
    desc.move = (snw_value)SNW_LITERAL(random_between(&r->seed, -1, 1), 0, 1);
    desc.x = "q";
    int32_t match = snw_graph_add_node(b, parent, &desc);
    snw_graph_add_node(b, match, SNW_DESC(snw_node_desc, .clip = "t0"));
    snw_graph_add_node(b, match, SNW_DESC(snw_node_desc, .clip = "t1", .tag = r->is_smooth ? 0 : (int32_t)pick(r, 2)));
}

static void add_node(graph_recipe *r, snw_graph_builder *b, int32_t parent, snw_node_desc desc, bool is_difference,
                     int depth) {
    static const float speeds[] = {1, 1, 1, 1.2f, -1, 0.5f};
    desc.size = sizeof desc;
    desc.kind = pick_kind(r, is_difference, depth);
    if (desc.kind == SNW_NODE_MATCH) {
        add_match(r, b, parent, desc);
        return;
    }
    if (desc.kind == SNW_NODE_CLIP)
        desc.clip = clip_names[is_difference ? CLIPS + pick(r, ADDITIVE_CLIPS) : pick(r, CLIPS - !may_be_empty(r))];
    desc.playback = pick(r, 2) ? SNW_LOOP : (snw_playback)pick(r, 3);
    desc.speed = (snw_value)SNW_LITERAL(speeds[pick(r, COUNT(speeds))], 0, 0);
    if (r->is_rich && pick(r, 8) == 0)
        desc.speed = (snw_value)SNW_PARAM("pace");
    desc.sync = pick(r, 3) ? SNW_DEFAULT : (snw_choice)pick(r, 3);
    desc.x = "p";
    desc.y = "q";
    desc.weight = (snw_value)SNW_PARAM("q");
    desc.mask = pick(r, 3) ? NULL : "upper";
    desc.op = desc.kind == SNW_NODE_CUSTOM ? "mix" : NULL;
    if (r->has_actions) {
        desc.slot = is_difference ? "add" : "lerp";
        desc.fade = random_fade(r);
        if (r->is_rich && pick(r, 3) == 0)
            desc.weight = (snw_value)SNW_PARAM("grip");
    }
    bool takes_phase =
        r->has_phases && (desc.kind == SNW_NODE_CLIP || desc.kind == SNW_NODE_BLEND1D) && pick(r, 4) == 0;
    if (takes_phase) {
        desc.phase = (snw_value)SNW_PARAM(pick(r, 2) ? "p" : "q");
        desc.speed = (snw_value){.is_literal = false};
    }
    int32_t node = snw_graph_add_node(b, parent, &desc);
    if (takes_phase && desc.kind != SNW_NODE_CLIP) // so that it has a clip to move
        snw_graph_add_node(b, node,
                           SNW_DESC(snw_node_desc, .at = {-0.25f}, .clip = clip_names[is_difference ? CLIPS : 0]));
    if (desc.kind == SNW_NODE_MACHINE)
        fill_machine(r, b, node, is_difference, depth + 1);
    for (uint32_t i = 0, count = pick_child_count(r, desc.kind); i < count; i++)
        add_node(r, b, node, (snw_node_desc){.at = {0.25f * (float)i, 0.5f * (float)pick(r, 3)}},
                 is_difference || (desc.kind == SNW_NODE_ADD && i == 1), depth + 1);
}

static void add_layers(graph_recipe *r, snw_graph_builder *b) {
    for (uint32_t i = 0, count = 1 + pick(r, 3); i < count; i++) {
        snw_layer_desc desc = {.size = sizeof desc, .name = state_names[i], .weight = SNW_LITERAL(i ? 0.5f : 1, 0, 0)};
        desc.is_additive = i > 0 && pick(r, 2);
        desc.in_model_space = i > 0 && pick(r, 3) == 0;
        desc.mask = i > 0 && pick(r, 2) ? "upper" : NULL;
        if (r->is_rich) {
            desc.root_motion = (snw_choice)pick(r, 3);
            if (pick(r, 4) == 0)
                desc.weight = (snw_value)SNW_PARAM("p");
        }
        int32_t layer = snw_graph_add_layer(b, &desc);
        if (r->is_deep && i == 0)
            fill_deep_machine(r, b, layer, 0);
        else
            fill_machine(r, b, layer, desc.is_additive, 0);
    }
}

static void add_modifiers(graph_recipe *r, snw_graph_builder *b) {
    static const struct {
        snw_modifier_kind kind;
        int32_t joint_count;
        const char *joints[4];
    } choices[] = {{SNW_MODIFIER_TWO_BONE, 3, {"Arm", "Forearm", "Hand"}},
                   {SNW_MODIFIER_AIM, 2, {"Spine", "Head"}},
                   {SNW_MODIFIER_CHAIN, 2, {"Spine", "Hand"}},
                   {SNW_MODIFIER_SPRING, 2, {"Arm", "Hand"}},
                   {SNW_MODIFIER_FEET, 4, {"Hips", "Leg", "Shin", "Foot"}}};
    for (uint32_t n = pick(r, 4); n > 0; n--) {
        uint32_t choice = pick(r, COUNT(choices));
        snw_graph_add_modifier(b, SNW_DESC(snw_modifier_desc, .kind = choices[choice].kind,
                                           .joints = choices[choice].joints, .joint_count = choices[choice].joint_count,
                                           .weight = SNW_PARAM("p"), .target = SNW_PARAM("target"), .iterations = 4,
                                           .in_world_space = r->has_actions && choice == 0));
    }
    if (r->has_creature) {
        static const char *const limbs[] = {"Hips", "Leg", "Shin", "Foot", "Spine", "Arm", "Forearm", "Hand"};
        static const int32_t counts[] = {3, 4};
        snw_graph_add_modifier(b, SNW_DESC(snw_modifier_desc, .kind = SNW_MODIFIER_FEET, .joints = limbs,
                                           .joint_count = COUNT(limbs), .leg_joint_counts = counts,
                                           .leg_count = COUNT(counts), .align = SNW_PARAM("p")));
    }
    snw_graph_add_socket(b, SNW_DESC(snw_socket_desc, .name = "grip", .joint = "Hand", .translation = {0.1f, 0, 0}));
}

static const snw_joint_proportions lanky_joints[] = {{"Leg", .length = 1.5f, .width = 0.7f}, {"Arm", .length = 1.2f}};
const snw_proportions_desc lanky_proportions = {
    .size = sizeof(snw_proportions_desc), .name = "lanky", .joints = lanky_joints, .joint_count = COUNT(lanky_joints)};

static void add_bodies(snw_graph_builder *b) {
    static const snw_joint_proportions squat[] = {{"Hips", .size = 0.6f}, {"Hand", .width = 2, .size = 1.5f}};
    snw_graph_add_proportions(b, &lanky_proportions);
    snw_graph_add_proportions(
        b, SNW_DESC(snw_proportions_desc, .name = "squat", .joints = squat, .joint_count = COUNT(squat)));
}

static void mix_poses(__attribute__((unused)) void *user, snw_pose *pose, const snw_pose *other, float weight,
                      const snw_mask *mask) {
    snw_pose_lerp(pose, other, snw_clamp(weight, 0, 1), mask);
}

const snw_blend_op random_graph_op = {"mix", mix_poses, NULL};

snw_graph *make_random_graph(const snw_model *model, graph_recipe *r) {
    snw_error error;
    snw_graph_builder *b = snw_graph_builder_create(
        model, SNW_DESC(snw_graph_desc, .ops = &random_graph_op, .op_count = 1, .report = r->report), &error);
    snw_graph_add_param(b, SNW_DESC(snw_param_desc, .name = "p", .smoothing = r->is_rich ? 0.1f : 0));
    snw_graph_add_param(b, SNW_DESC(snw_param_desc, .name = "q"));
    snw_graph_add_param(b, SNW_DESC(snw_param_desc, .name = "go", .type = SNW_PARAM_TRIGGER,
                                    .hold = r->has_actions && !r->is_timed ? 0.1 : 0));
    snw_graph_add_param(b, SNW_DESC(snw_param_desc, .name = "flag", .type = SNW_PARAM_BOOL));
    snw_graph_add_mask(b, SNW_DESC(snw_graph_mask_desc, .name = "upper", .entries = &(snw_mask_entry){"Hips", 1, 3},
                                   .entry_count = 1));
    add_clips(b, model, 0);
    if (r->has_actions) {
        static const snw_clip_swap swaps[] = {{"c0", "c2"}, {"c1", "c4"}, {"d0", "d1"}, {"c3", "c0"}, {"c2", "c1"}};
        snw_graph_add_set(b, SNW_DESC(snw_set_desc, .name = "A", .swaps = swaps, .swap_count = 3));
        snw_graph_add_set(b, SNW_DESC(snw_set_desc, .name = "B", .swaps = swaps + 2, .swap_count = 3));
    }
    if (r->has_matching) {
        snw_graph_add_clip(b, SNW_DESC(snw_graph_clip_desc, .name = "t0", .clip = snw_model_data(model)->clips[2]));
        snw_graph_add_clip(b, SNW_DESC(snw_graph_clip_desc, .name = "t1", .clip = snw_model_data(model)->clips[4]));
    }
    if (r->has_bodies)
        add_bodies(b);
    add_layers(r, b);
    if (r->is_rich) {
        snw_graph_add_param(b, SNW_DESC(snw_param_desc, .name = "pace", .value = {1, 0, 0}));
        snw_graph_add_param(b, SNW_DESC(snw_param_desc, .name = "target", .type = SNW_PARAM_VEC3, .value = {0, 1, 1}));
        add_modifiers(r, b);
    }
    return expect_made(snw_graph_build(b, &error), &error);
}
