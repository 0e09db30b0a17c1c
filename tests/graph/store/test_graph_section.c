// The versions of a pack's graph section.
#include "graph/store/stored.h"

// A select is the one thing that version 1 cannot hold. Either way the graph shows "up".
static uint8_t *pack_graph(snw_node_kind kind, stored *pack) {
    begin_graph();
    add_param(.name = "p", .value = {1, 0, 0});
    int32_t base = add_layer(.name = "base");
    int32_t pick = add_node(base, .name = "pick", .kind = kind, .x = "p");
    add_node(pick, .at = {0, 0}, .clip = "one");
    add_node(pick, .at = {1, 0}, .clip = "up");
    expect_made(build(), &stage.error);
    store_pack(pack);
    return find_graph_section(pack->bytes, pack->size);
}

static snw_graph *unpack(const stored *pack) {
    snw_graph_destroy(stage.graph);
    stage.graph = snw_graph_unpack(pack->bytes, pack->size, NULL, &stage.error);
    return stage.graph;
}

static void expect_to_play(const stored *pack) {
    expect_made(unpack(pack), &stage.error);
    start();
    expect_point(run(0.1f), 0, 1, 0, CLOSE);
}

TEST(version_2_is_written_only_for_a_graph_that_needs_it) {
    stored pack;
    assert_int_equal(version_after(pack_graph(SNW_NODE_BLEND1D, &pack)), 1);
    expect_to_play(&pack);
    assert_int_equal(version_after(pack_graph(SNW_NODE_SELECT, &pack)), 2);
    assert_int_equal(version_after(pack.bytes), 1);
    expect_to_play(&pack);
}

TEST(a_newer_version_is_refused_as_newer_and_its_model_still_opens) {
    stored pack;
    set_version_after(pack_graph(SNW_NODE_SELECT, &pack), 99);
    reseal(&pack);
    assert_null(unpack(&pack));
    assert_int_equal(stage.error.status, SNW_ERROR_UNSUPPORTED);
    expect_text(stage.error.message, "is of version 99, which is newer than sinew");
    snw_model *model = expect_made(snw_model_unpack(pack.bytes, pack.size, NULL, &stage.error), &stage.error);
    assert_int_equal(snw_model_data(model)->clip_count, 5);
    snw_model_destroy(model);
}

TEST(a_section_that_claims_the_other_version_is_malformed) {
    stored pack;
    for (uint32_t claimed = 1; claimed <= 2; claimed++) {
        set_version_after(pack_graph(claimed == 1 ? SNW_NODE_SELECT : SNW_NODE_BLEND1D, &pack), claimed);
        reseal(&pack);
        assert_null(unpack(&pack));
        assert_int_equal(stage.error.status, SNW_ERROR_DATA);
    }
}

// Makes the first record of the graph, which is the pack's last section, a word longer or shorter at its end.
static void resize_first_record(stored *pack, uint8_t *section, int32_t change) {
    uint8_t *record = section + 16;
    uint32_t length;
    uint64_t section_size;
    memcpy(&length, record, sizeof length);
    memcpy(&section_size, section + 8, sizeof section_size);
    uint8_t *end = record + sizeof length + length;
    memmove(end + change, end, pack->size - (size_t)(end - pack->bytes));
    length += (uint32_t)change;
    section_size += (uint64_t)change;
    pack->size += (size_t)change;
    memcpy(record, &length, sizeof length);
    memcpy(section + 8, &section_size, sizeof section_size);
    reseal(pack);
}

TEST(a_record_may_have_more_at_its_end_than_is_known_but_not_less) {
    stored pack;
    resize_first_record(&pack, pack_graph(SNW_NODE_SELECT, &pack), 4);
    expect_to_play(&pack);
    resize_first_record(&pack, pack_graph(SNW_NODE_SELECT, &pack), -4);
    assert_null(unpack(&pack));
    expect_text(stage.error.message, "the pack's graph is malformed");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(version_2_is_written_only_for_a_graph_that_needs_it),
        cmocka_unit_test(a_newer_version_is_refused_as_newer_and_its_model_still_opens),
        cmocka_unit_test(a_section_that_claims_the_other_version_is_malformed),
        cmocka_unit_test(a_record_may_have_more_at_its_end_than_is_known_but_not_less),
    };
    return cmocka_run_group_tests(tests, NULL, clear_stage);
}
