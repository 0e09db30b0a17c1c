// Graphs that share their assets, through a cache and through packs.
#include "io/graph/graph_files.h"

static folder files;
static snw_error error;
static counter memory;
static snw_cache *cache;

// clang-format off
static const char card[] = JSON({"rig": "card.gltf",
    "clips": {"turn": {"file": "card.gltf", "events": [{"name": "x", "time": 1}]}, "plain": {"file": "card.gltf"}},
    "layers": [{"name": "base", "states": {"on": {"lerp": [{"clip": "turn"}, {"clip": "plain"}], "weight": 0.5}}}]});
static const char variant[] = JSON({"extends": "../card.json", "clips": {"plain": {"trim": [0, 1]}}});
// clang-format on

static int start(void **state) {
    (void)state;
    files = (folder){0};
    put(&files, "card.json", card);
    put(&files, "foes/variant.json", variant);
    counter_start(&memory, 0);
    cache = snw_cache_create(&memory.allocator, NULL);
    return 0;
}

static int expect_no_leak(void **state) {
    (void)state;
    snw_cache_destroy(cache);
    return memory.live != 0;
}

static snw_graph *try_cached(const char *path) {
    return load_from(&files, path, (snw_load_desc){.allocator = &memory.allocator, .cache = cache}, &error);
}

static snw_graph *load_cached(const char *path) {
    return expect_made(try_cached(path), &error);
}

static snw_graph *load_alone(const char *path) {
    return expect_made(load_from(&files, path, (snw_load_desc){0}, &error), &error);
}

static const snw_model_desc *assets_of(const snw_graph *graph) {
    return snw_model_data(snw_graph_data(graph)->model);
}

// A letter for each asset that is the very same: Skeleton, Mesh, Image and Clip. It destroys `b`.
static const char *shared_by(const snw_graph *a, snw_graph *b) {
    static char letters[16];
    const snw_model_desc *x = assets_of(a), *y = assets_of(b);
    char *next = letters;
    *next++ = x->skeleton == y->skeleton ? 'S' : '-';
    for (int32_t i = 0; i < x->mesh_count && i < y->mesh_count; i++)
        *next++ = x->meshes[i] == y->meshes[i] ? 'M' : '-';
    for (int32_t i = 0; i < x->image_count && i < y->image_count; i++)
        *next++ = x->images[i].bytes == y->images[i].bytes ? 'I' : '-';
    for (int32_t i = 0; i < x->clip_count && i < y->clip_count; i++)
        *next++ = x->clips[i] == y->clips[i] ? 'C' : '-';
    *next = 0;
    snw_graph_destroy(b);
    return letters;
}

TEST(graphs_share_what_they_make_alike) {
    snw_graph *first = load_cached("card.json");
    assert_string_equal(shared_by(first, load_cached("card.json")), "SMICC");
    assert_string_equal(shared_by(first, load_cached("foes/variant.json")), "SMIC-");
    expect_text(files.opened, "foes/../card.gltf foes/../card.bin foes/../art/my skin.png");
    assert_string_equal(shared_by(first, load_cached("card.gltf")), "SMI-");
    assert_string_equal(shared_by(first, load_alone("card.json")), "-----");
    snw_load_desc scaled = {.allocator = &memory.allocator, .cache = cache, .scale = 2};
    assert_string_equal(shared_by(first, load_from(&files, "card.json", scaled, &error)), "-----");
    snw_graph_destroy(first);
}

// Its clips are mirrored, trimmed, mapped and retargeted, and have root motion, events and markers.
TEST(prepared_clips_are_shared_and_play_the_same) {
    snw_graph *first = load_cached("hero.json");
    assert_string_equal(shared_by(first, load_cached("hero.json")), "SCCCCC");
    assert_int_equal(digest_graph(load_cached("hero.json"), &error), digest_graph(load_alone("hero.json"), &error));
    snw_graph_destroy(first);
}

// The load must also be what it would have been without a cache.
static void expect_after_change(const char *path, sample changed, const char *letters) {
    snw_graph *before = load_cached(path);
    put_bytes(&files, changed.path, changed.bytes, changed.size);
    assert_string_equal(shared_by(before, load_cached(path)), letters);
    assert_int_equal(digest_graph(load_cached(path), &error), digest_graph(load_alone(path), &error));
    snw_graph_destroy(before);
    put_bytes(&files, changed.path, NULL, 0);
    files.count--;
}

TEST(a_changed_file_is_noticed) {
    expect_after_change("hero.json", edit_sample(samples[5], "0.5 -20", "0.5 -21"), "SCC--C");
    expect_after_change("hero.json", edit_sample(samples[6], "joint: Head -> Head", ""), "SCC-CC");
    expect_after_change("hero.json", edit_sample(samples[2], "0.2 0.6 0", "0.2 0.7 0"), "SCCCC-");
    expect_after_change("hero.json", edit_sample(samples[1], "0 0.7 0", "0 0.8 0"), "------");
    expect_after_change("card.json", (sample)TEXT_SAMPLE("art/my skin.png", "\x89PNG\r\n\x1a\nnew"), "-----");
    expect_after_change("card.json", (sample){.path = "art/my skin.png"}, "----");
    static sample_buffer moved;
    moved = sample_bin;
    moved.times[1] = 3;
    expect_after_change("card.json", (sample){"card.bin", &moved, sizeof moved}, "-----");
}

TEST(what_nothing_uses_is_dropped) {
    snw_graph_destroy(load_cached("hero.json"));
    snw_graph_destroy(load_cached("card.json"));
    long live = memory.live;
    for (int i = 0; i < 5; i++) {
        char time[32];
        (void)snprintf(time, sizeof time, "Time: 0.5%d", i);
        sample edited = edit_sample(samples[1], "Time: 0.5", time);
        put_bytes(&files, edited.path, edited.bytes, edited.size);
        snw_graph_destroy(load_cached("hero.json"));
    }
    snw_graph_destroy(load_cached("card.json"));
    assert_int_equal(memory.live, live);
}

typedef struct pack {
    uint8_t bytes[1 << 14];
    size_t size;
} pack;

static void write_pack(pack *out, snw_pack_desc desc) {
    desc.size = sizeof desc;
    out->size = snw_pack_write(&desc, out->bytes, sizeof out->bytes, &error);
    assert_in_range(out->size, 1, sizeof out->bytes);
    assert_int_equal(snw_pack_write(&desc, NULL, 0, NULL), out->size);
}

static pack common, lean;

// The graphs are loaded apart, as two runs of a tool would load them.
static void cook_packs(void) {
    snw_graph *base = load_alone("card.json"), *foe = load_alone("foes/variant.json");
    write_pack(&common, (snw_pack_desc){.graph = base});
    write_pack(&lean,
               (snw_pack_desc){.graph = foe, .shared = snw_graph_data(base)->model, .shared_path = "../common.snw"});
    put_bytes(&files, "common.snw", common.bytes, common.size);
    put_bytes(&files, "foes/lean.snw", lean.bytes, lean.size);
    snw_graph_destroy(base);
    snw_graph_destroy(foe);
}

static snw_graph *unpack_onto(const pack *p, const snw_graph *shared) {
    return snw_graph_unpack_shared(p->bytes, p->size, snw_graph_data(shared)->model, NULL, &error);
}

TEST(a_pack_leaves_its_assets_to_another) {
    cook_packs();
    assert_null(snw_pack_shared_path(common.bytes, common.size));
    assert_string_equal(snw_pack_shared_path(lean.bytes, lean.size), "../common.snw");
    assert_true(snw_pack_has_graph(lean.bytes, lean.size));
    snw_graph *base = expect_made(snw_graph_unpack(common.bytes, common.size, NULL, &error), &error);
    assert_string_equal(shared_by(base, expect_made(unpack_onto(&lean, base), &error)), "SMIC-");
    assert_string_equal(shared_by(base, expect_made(unpack_onto(&common, base), &error)), "SMICC");
    snw_graph *foe = unpack_onto(&lean, base);
    snw_graph_destroy(base);
    assert_int_equal(digest_graph(foe, &error), digest_graph(load_alone("foes/variant.json"), &error));

    base = load_cached("common.snw");
    assert_string_equal(shared_by(base, load_cached("foes/lean.snw")), "SMIC-");
    assert_string_equal(files.opened, "foes/../common.snw ");
    assert_string_equal(shared_by(base, load_alone("foes/lean.snw")), "-----");
    snw_graph_destroy(base);
}

TEST(a_pack_needs_what_it_left) {
    cook_packs();
    assert_null(snw_graph_unpack(lean.bytes, lean.size, NULL, &error));
    expect_text(error.message, "it leaves some of its assets to the pack \"../common.snw\"");

    // A change to a clip that it does not use is harmless.
    put(&files, "edited.json", JSON({"extends" : "card.json", "clips" : {"plain" : {"trim" : [ 1, 2 ]}}}));
    snw_graph *edited = load_alone("edited.json");
    snw_graph_destroy(expect_made(unpack_onto(&lean, edited), &error));
    snw_graph_destroy(edited);
    put(&files, "edited.json", JSON({"extends" : "card.json", "clips" : {"turn" : {"events" : []}}}));
    edited = load_alone("edited.json");
    assert_null(unpack_onto(&lean, edited));
    expect_text(error.message, "lacks what this one left to it; cook this one again");

    snw_graph *hero = load_alone("hero.json");
    assert_int_equal(snw_pack_write(SNW_DESC(snw_pack_desc, .graph = hero, .shared = snw_graph_data(edited)->model),
                                    NULL, 0, &error),
                     0);
    expect_text(error.message, "another skeleton");
    assert_int_equal(snw_pack_write(NULL, NULL, 0, &error), 0);
    snw_graph_destroy(hero);
    snw_graph_destroy(edited);

    put_bytes(&files, "common.snw", lean.bytes, lean.size);
    put_bytes(&files, "../common.snw", lean.bytes, lean.size);
    assert_null(try_cached("foes/lean.snw"));
}

// Those refuse a tag that they do not know if its version is above 1.
TEST(older_releases_refuse_such_a_pack) {
    enum { ENVELOPE = 24 };
    cook_packs();
    assert_memory_equal(lean.bytes + ENVELOPE, "LINK\2\0\0\0", 8);
}

static void play(const snw_graph *graph, snw_matrix *joint, pack *snapshot) {
    snw_world *world = snw_world_create(SNW_DESC(snw_world_desc, .max_instances = 1), &error);
    snw_instance instance = snw_spawn(world, graph, &error);
    expect_ok(snw_world_update(world, 0.7f));
    const int32_t bone = 1;
    expect_ok(snw_get_joints(world, instance, &bone, 1, joint));
    snapshot->size = snw_snapshot(world, instance, snapshot->bytes, sizeof snapshot->bytes);
    snw_world_destroy(world);
}

TEST(a_pack_without_meshes_plays_the_same) {
    static pack bare, snapshots[2];
    snw_graph *full = load_alone("card.json");
    write_pack(&bare, (snw_pack_desc){.graph = full, .skip_meshes = true});
    snw_graph *server = expect_made(snw_graph_unpack(bare.bytes, bare.size, NULL, &error), &error);
    assert_int_equal(assets_of(server)->mesh_count + assets_of(server)->image_count, 0);
    assert_int_equal(snw_graph_data(server)->fingerprint, snw_graph_data(full)->fingerprint);
    snw_matrix joints[2];
    play(full, &joints[0], &snapshots[0]);
    play(server, &joints[1], &snapshots[1]);
    assert_memory_equal(&joints[0], &joints[1], sizeof joints[0]);
    assert_memory_equal(&snapshots[0], &snapshots[1], sizeof snapshots[0]);
    snw_graph_destroy(full);
    snw_graph_destroy(server);
}

// Each failure meets the cache as the ones before have left it.
TEST(any_allocation_may_fail) {
    static const char *const paths[] = {"card.json", "foes/variant.json", "card.gltf", "foes/lean.snw", "common.snw"};
    cook_packs();
    snw_graph *graphs[COUNT(paths)] = {0};
    for (int32_t i = 0; i < COUNT(paths); i++) {
        for (long more = 1; !graphs[i]; more++) {
            memory.fail_at = memory.made + more;
            graphs[i] = try_cached(paths[i]);
            if (!graphs[i] && error.status != SNW_ERROR_MEMORY)
                fail_msg("%s", error.message);
        }
    }
    for (int32_t i = 0; i < COUNT(paths); i++)
        assert_int_equal(digest_graph(graphs[i], &error), digest_graph(load_alone(paths[i]), &error));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(graphs_share_what_they_make_alike, start, expect_no_leak),
        cmocka_unit_test_setup_teardown(prepared_clips_are_shared_and_play_the_same, start, expect_no_leak),
        cmocka_unit_test_setup_teardown(a_changed_file_is_noticed, start, expect_no_leak),
        cmocka_unit_test_setup_teardown(what_nothing_uses_is_dropped, start, expect_no_leak),
        cmocka_unit_test_setup_teardown(a_pack_leaves_its_assets_to_another, start, expect_no_leak),
        cmocka_unit_test_setup_teardown(a_pack_needs_what_it_left, start, expect_no_leak),
        cmocka_unit_test_setup_teardown(older_releases_refuse_such_a_pack, start, expect_no_leak),
        cmocka_unit_test_setup_teardown(a_pack_without_meshes_plays_the_same, start, expect_no_leak),
        cmocka_unit_test_setup_teardown(any_allocation_may_fail, start, expect_no_leak),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
