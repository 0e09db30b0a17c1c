// Four hashes of each busy scene must hold for every compiler, CPU, kernel set and thread count: golden FIXTURES.
// Each has its own reason to change, so that a new layout of an instance's bytes cannot hide a change of behaviour.
// With GOLDEN_TRAPS in the environment, an invalid operation, a division by zero or an overflow ends the program.
#ifndef _GNU_SOURCE
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for feenableexcept
#endif

#include "fixtures/fixtures.h"

#include <fenv.h>
#include <inttypes.h>
#include <string.h>

enum { SLOTS = 1400, FIRST_SPAWNS = 1200, FRAMES = 32, COMMANDS = 600, MOST_THREADS = 4, SNAPSHOT_ROOM = 8 << 20 };

enum {
    LOGIC,     // states, weights, phases, events and root motion
    POSES,     // the joint buffer when every instance skips its modifiers
    MODIFIERS, // the joint buffer with them
    SNAPSHOTS, // the bytes of the world's snapshots
    PARTS
};

static const char *const part_names[PARTS] = {"logic", "poses", "modifiers", "snapshots"};

typedef struct golden_pack {
    const char *file;
    bool roams; // its graph matches motion and warps, so its vectors are places and velocities in the world
    uint64_t hashes[PARTS];
} golden_pack;

static const golden_pack packs[] = {
    {.file = "busy-v1.snw",
     .hashes = {[LOGIC] = UINT64_C(0x992a4ebf8b6a327e),
                [POSES] = UINT64_C(0x8918cf0fa932209a),
                [MODIFIERS] = UINT64_C(0x087a6d49474f83a3),
                [SNAPSHOTS] = UINT64_C(0x110d908609cae04c)}},
    {.file = "roaming-v5.snw",
     .roams = true,
     .hashes = {[LOGIC] = UINT64_C(0xdcdad15c6c6eeef7),
                [POSES] = UINT64_C(0x1b248db30e006b3c),
                [MODIFIERS] = UINT64_C(0xd7f6cfcc747bb75e),
                [SNAPSHOTS] = UINT64_C(0x644c7947ca498f1f)}},
};

typedef struct scene {
    snw_world *world;
    const golden_pack *pack;
    const snw_graph *graph;
    snw_instance slots[SLOTS];
    snw_matrix places[SLOTS];
    uint64_t seed;
    uint64_t *hashes;
    bool skips_modifiers;
    unsigned event_kinds;
    int32_t missed_warps;
    int32_t jumps; // between frames of takes
} scene;

static snw_error error;

static void require(bool holds, const char *what) {
    if (!holds) {
        fprintf(stderr, "golden: %s. %s\n", what, error.message);
        exit(1);
    }
}

static void mix(uint64_t *hash, uint64_t value) {
    *hash = (*hash ^ value) * UINT64_C(0x9e3779b97f4a7c15) + 1;
    *hash ^= *hash >> 29;
}

static void mix_floats(uint64_t *hash, const void *floats, size_t size) {
    for (size_t at = 0; at < size; at += sizeof(uint32_t)) {
        uint32_t bits;
        memcpy(&bits, (const char *)floats + at, sizeof bits);
        require((bits >> 23 & 0xff) != 0xff, "a result is not finite");
        mix(hash, bits);
    }
}

static void spawn_or_kill(scene *s, int32_t slot) {
    if (s->slots[slot].id) {
        require(snw_kill(s->world, s->slots[slot]) == SNW_OK, "a kill failed");
        s->slots[slot].id = 0;
        return;
    }
    s->slots[slot] = snw_spawn(s->world, s->graph, &error);
    s->places[slot] = snw_matrix_identity();
    require(s->slots[slot].id != 0, "a spawn failed");
    // Poses are most of the cost, and a few hundred already make work for every thread.
    require(snw_set_visible(s->world, s->slots[slot], slot % 5 == 0) == SNW_OK, "a spawn cannot be hidden");
    snw_detail detail = {.skip_modifiers = s->skips_modifiers};
    require(snw_set_detail(s->world, s->slots[slot], detail) == SNW_OK, "a spawn refuses its detail");
}

static snw_status change_showing(scene *s, snw_instance one) {
    int32_t pick = draw(&s->seed, 24);
    switch (draw(&s->seed, 4)) {
    case 0:
        return snw_set_visible(s->world, one, pick >= 16);
    case 1:
        return snw_set_asleep(s->world, one, pick < 2);
    case 2:
        return snw_set_priority(s->world, one, (float)pick);
    default:
        return snw_set_detail(s->world, one,
                              (snw_detail){(uint8_t)(pick % 3), (uint8_t)(pick % 4), s->skips_modifiers || pick >= 12});
    }
}

// Every vector is near to the instance, or is a velocity or a direction along the ground.
static snw_status steer(scene *s, int32_t slot) {
    static const char *const names[] = {"move", "face", "goal"};
    int32_t pick = draw(&s->seed, 3);
    snw_vec3 v = {0, 0, 0};
    v.x = 4 * draw_unit(&s->seed) - 2;
    v.z = 4 * draw_unit(&s->seed) - 1;
    if (pick == 2)
        v = snw_matrix_point(&s->places[slot], v);
    return snw_set_vec3(s->world, s->slots[slot], snw_graph_find_param(s->graph, names[pick]), v);
}

static void direct(scene *s, int32_t frame) {
    const snw_tier tiers[] = {{80, {0, 0, s->skips_modifiers}}, {80, {1, 2, s->skips_modifiers}}, {0, {2, 3, true}}};
    for (int32_t i = 0; i < COMMANDS; i++) {
        int32_t slot = draw(&s->seed, SLOTS), pick = draw(&s->seed, 100);
        if (!s->slots[slot].id ? pick < 20 : pick < 3)
            spawn_or_kill(s, slot);
        else if (s->slots[slot].id && pick < 20)
            require(change_showing(s, s->slots[slot]) == SNW_OK, "a change of visibility or detail failed");
        else if (s->slots[slot].id && pick < 50 && s->pack->roams)
            require(steer(s, slot) == SNW_OK, "a wish failed");
        else if (s->slots[slot].id)
            require(give_random_command(s->world, s->slots[slot], &s->seed) == SNW_OK, "a command failed");
    }
    if (frame == FRAMES * 2 / 3)
        require(snw_world_apply_budget(s->world, tiers, 3) == SNW_OK, "the budget failed");
}

static void hash_snapshot(scene *s) {
    static uint8_t bytes[SNAPSHOT_ROOM];
    size_t size = snw_world_snapshot(s->world, bytes, sizeof bytes);
    require(size > 0 && size <= sizeof bytes, "the snapshot has no room");
    mix(&s->hashes[SNAPSHOTS], snw_snapshot_checksum(bytes, size));
}

static void hash_machine(uint64_t *hash, const snw_machine_status *status) {
    const int32_t facts[] = {status->state, status->previous, status->queued, (int32_t)status->cause,
                             status->transition};
    for (size_t i = 0; i < sizeof facts / sizeof *facts; i++)
        mix(hash, (uint32_t)facts[i]);
    mix_floats(hash, &status->phase, sizeof status->phase);
    mix_floats(hash, &status->layer_weight, sizeof status->layer_weight);
    for (int32_t i = 0; i < status->count; i++) {
        mix(hash, (uint32_t)status->states[i]);
        mix_floats(hash, &status->weights[i], sizeof status->weights[i]);
    }
}

// Each machine has one start state, and is found by it.
static void hash_machines(scene *s) {
    for (int32_t state = 0; state < snw_graph_data(s->graph)->state_count; state++) {
        if (!snw_graph_state_data(s->graph, state)->is_start)
            continue;
        for (int32_t slot = 0; slot < SLOTS; slot++) {
            snw_machine_status status;
            if (snw_get_machine(s->world, s->slots[slot], state, &status) == SNW_OK)
                hash_machine(&s->hashes[LOGIC], &status);
        }
    }
}

static void hash_matches(scene *s) {
    for (int32_t slot = 0; slot < SLOTS; slot++) {
        snw_match_status match;
        if (!s->slots[slot].id || snw_get_match(s->world, s->slots[slot], &match) != SNW_OK || match.state == SNW_NONE)
            continue;
        mix_floats(&s->hashes[LOGIC], &match.time, sizeof match.time);
        mix_floats(&s->hashes[LOGIC], match.costs, sizeof match.costs);
        s->jumps += match.costs[SNW_MATCH_POSITIONS] > 0;
    }
}

static void hash_events(scene *s) {
    int32_t count;
    int64_t dropped;
    const snw_event *events = snw_world_events(s->world, &count, &dropped);
    require(dropped == 0, "events were dropped");
    for (const snw_event *event = events; event < events + count; event++) {
        uint64_t *hash = &s->hashes[LOGIC];
        mix(hash, event->instance.id);
        mix(hash, (uint64_t)event->kind << 32 | (uint64_t)event->layer << 16 | (uint64_t)event->state);
        for (const char *letter = event->name; *letter; letter++)
            mix(hash, (uint8_t)*letter);
        mix_floats(hash, &event->time, sizeof event->time);
        mix_floats(hash, &event->weight, sizeof event->weight);
        s->event_kinds |= 1u << event->kind;
        s->missed_warps += strcmp(event->name, SNW_WARP_MISSED) == 0;
    }
}

static void move_roots(scene *s) {
    for (int32_t slot = 0; slot < SLOTS; slot++) {
        snw_motion motion;
        if (snw_get_root_motion(s->world, s->slots[slot], &motion) != SNW_OK)
            continue;
        mix_floats(&s->hashes[LOGIC], &motion, sizeof motion);
        snw_transform step = {
            motion.translation, snw_quat_from_axis_angle(snw_vec3_make(0, 1, 0), motion.yaw), {1, 1, 1}};
        snw_matrix moved = snw_matrix_from_transform(step);
        s->places[slot] = snw_matrix_mul(&s->places[slot], &moved);
        require(snw_set_placement(s->world, s->slots[slot], &s->places[slot]) == SNW_OK, "a placement failed");
    }
}

static void answer_probes(scene *s) {
    int32_t count;
    snw_ground_probe *probes = snw_world_ground_probes(s->world, &count, NULL);
    for (int32_t i = 0; i < count; i++) {
        snw_vec3 from = probes[i].origin;
        probes[i].hit = i % 7 != 0;
        probes[i].point = snw_vec3_make(from.x, from.x * 0.28f / 0.96f, from.z);
        probes[i].normal = snw_vec3_make(-0.28f, 0.96f, 0);
    }
}

static void hash_joints(scene *s, int32_t frame) {
    enum { MATRICES = SLOTS * 32, CHANNELS = SLOTS * 8 };
    static snw_matrix joints[MATRICES];
    static float channels[CHANNELS];
    const snw_frame_desc *desc = SNW_DESC(snw_frame_desc, .joints = joints, .joint_capacity = MATRICES,
                                          .channels = channels, .channel_capacity = CHANNELS,
                                          .ahead = frame % 4 == 3 ? 0.01f : 0, .stores = (snw_store_mode)(frame % 3));
    require(snw_world_evaluate_frame(s->world, desc) == SNW_OK, "an evaluation failed");
    const snw_layout *layout = snw_world_layout(s->world);
    uint64_t *hash = &s->hashes[s->skips_modifiers ? POSES : MODIFIERS];
    mix_floats(hash, joints, (size_t)layout->matrix_count * sizeof *joints);
    mix_floats(hash, channels, (size_t)layout->channel_count * sizeof *channels);
}

static void play(scene *s) {
    for (int32_t slot = 0; slot < FIRST_SPAWNS; slot++)
        spawn_or_kill(s, slot);
    for (int32_t frame = 0; frame < FRAMES; frame++) {
        direct(s, frame);
        require(snw_world_update(s->world, frame % 8 == 7 ? 0.4f : draw_unit(&s->seed) / 16) == SNW_OK, "no update");
        hash_snapshot(s);
        hash_machines(s);
        hash_matches(s);
        hash_events(s);
        move_roots(s);
        answer_probes(s);
        hash_joints(s, frame);
    }
    const snw_counters *seen = snw_world_counters(s->world);
    require(s->event_kinds == (2u << SNW_EVENT_LEFT) - 1, "the scene lacks a kind of event");
    require(!s->pack->roams || (s->jumps > 0 && s->missed_warps > 0), "the scene lacks searches or warps");
    require(seen->updated > 1100 && seen->never_drawn && seen->reduced && seen->posed < seen->drawn,
            "the scene lacks a part of the crowd");
    require((seen->modified == 0) == s->skips_modifiers, "the modifiers ran, or did not, against the scene's choice");
}

static snw_pool *start_pool(int32_t threads) {
#ifdef __wasi__
    threads = 1; // WASI has none, so the workers take turns
#endif
    snw_pool *pool = snw_pool_create(threads, NULL, &error);
    require(pool != NULL, "no pool");
    return pool;
}

static bool matches(const golden_pack *pack, const snw_graph *graph, snw_kernel_set kernels, int32_t threads) {
    static scene s;
    uint64_t hashes[PARTS] = {0};
    snw_pool *pool = start_pool(threads);
    for (int pass = 0; pass < 2; pass++) {
        s = (scene){.pack = pack, .graph = graph, .seed = 1, .hashes = hashes, .skips_modifiers = pass == 0};
        s.world = snw_world_create(SNW_DESC(snw_world_desc, .max_instances = SLOTS, .max_events = SLOTS * 32,
                                            .worker_count = threads, .parallel = snw_pool_run, .parallel_user = pool,
                                            .kernels = kernels, .keep_matrices = true),
                                   &error);
        require(s.world != NULL, "no world");
        play(&s);
        snw_world_destroy(s.world);
    }
    snw_pool_destroy(pool);

    bool all_match = true;
    printf("%-14s %-5s x%d", pack->file, snw_kernel_set_name(kernels), (int)threads);
    for (int32_t part = 0; part < PARTS; part++) {
        if (hashes[part] == pack->hashes[part]) {
            printf("  %s ok", part_names[part]);
        } else {
            printf("  %s DIFFERS: 0x%016" PRIx64, part_names[part], hashes[part]);
            all_match = false;
        }
    }
    printf("\n");
    return all_match;
}

// Threads that start later inherit the traps.
static void enable_traps(void) {
#ifdef __GLIBC__
    require(feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW) != -1, "this CPU has no traps");
#else
    require(false, "traps need glibc");
#endif
}

static snw_graph *open_pack(const char *folder, const char *file) {
    char path[1024];
    size_t length = strlen(folder);
    require(length + strlen(file) + 2 <= sizeof path, "the folder's path is too long");
    memcpy(path, folder, length);
    path[length] = '/';
    memcpy(path + length + 1, file, strlen(file) + 1);
    snw_graph *graph = read_graph(path, &error);
    require(graph != NULL, "a pack does not open");
    return graph;
}

// Naming a kernel set makes it an error if the build lacks it.
int main(int argc, char **argv) {
    require(argc == 2 || argc == 4, "usage: golden FIXTURES [KERNELS THREADS]");
    if (getenv("GOLDEN_TRAPS"))
        enable_traps();
    int32_t runs = 0, passes = 0;
    for (const golden_pack *pack = packs; pack < packs + sizeof packs / sizeof *packs; pack++) {
        snw_graph *graph = open_pack(argv[1], pack->file);
        for (int set = SNW_KERNELS_PLAIN; set <= SNW_KERNELS_WASM; set++) {
            const char *name = snw_kernel_set_name((snw_kernel_set)set);
            for (int32_t threads = 1; name && threads <= MOST_THREADS; threads++) {
                if (argc == 4 && (strcmp(name, argv[2]) != 0 || threads != strtol(argv[3], NULL, 10)))
                    continue;
                runs++;
                passes += matches(pack, graph, (snw_kernel_set)set, threads);
            }
        }
        snw_graph_destroy(graph);
    }
    require(runs > 0, "this build cannot run that kernel set and thread count");
    return passes != runs;
}
