// Painting a mask, pairing joints in a map, and finding where a fault is.
#include "scratch.h"

#include "viewer/model/faults.h"
#include "viewer/model/map.h"
#include "viewer/model/mask.h"

static const snw_skeleton *skeleton_of(const snw_graph *graph) {
    return snw_model_data(snw_graph_data(graph)->model)->skeleton;
}

TEST(paints_in_the_file_that_has_the_joint) {
    write_file("base.json", "{'rig': 'hero.glb', 'layers': [{'name': 'base', 'states': {'none': {}}}], "
                            "'masks': {'m': {'Spine': {'weight': 1, 'feather': 2}, 'Neck': 0.5, 'LeftArm': 0}}}");
    write_file("g.json", "{'extends': 'base.json', 'masks': {'m': {'Spine': {'weight': 0.8}, 'Neck': 0.25}}}");
    const snw_skeleton *skeleton = skeleton_of(load_graph("g.json"));
    origins written;
    snw_error error;
    assert_true(origins_find(&written, &changes, "g.json", "masks.m", "masks", "m", &error));
    mask_paint(&changes, &written, (snw_mask_entry){.name = "LeftArm", .weight = 0.1f});
    mask_paint(&changes, &written, (snw_mask_entry){.name = "LeftLeg", .weight = 1, .feather = 3});
    mask_erase(&changes, &written, "Neck");
    snw_mask *mask = mask_create(&written, skeleton);
    expect_near(snw_mask_weight(mask, snw_skeleton_find_joint(skeleton, "Spine")), 0.4, 1e-6);
    expect_near(snw_mask_weight(mask, snw_skeleton_find_joint(skeleton, "Head")), 0.8, 1e-6);
    expect_near(snw_mask_weight(mask, snw_skeleton_find_joint(skeleton, "LeftHand")), 0.1, 1e-6);
    snw_mask_destroy(mask);
    assert_true(mask_add(&changes, "g.json", "new", &error));
    save();
    expect_file("g.json", "{'extends': 'base.json', 'masks': {'m': {'Spine': {'weight': 0.8}, 'Neck': null, "
                          "'LeftLeg': {'weight': 1, 'feather': 3}}, 'new': {}}}");
    load_graph("g.json");
}

TEST(pairs_joints_and_keeps_a_map_s_other_lines) {
    const char *old = "# mine\r\n  head :Head->Head\r\njoint: HeadTop_End -> HeadTop_End";
    const snw_skeleton *rig = skeleton_of(load_graph("hero.glb"));
    snw_error error;
    write_file("a.map", old);
    snw_retargeter *before =
        expect_made(snw_retargeter_create(rig, rig, SNW_DESC(snw_retarget_desc, .map = old), &error), &error);
    const map_rigs rigs = {.retargeter = before, .source = snw_skeleton_data(rig), .target = snw_skeleton_data(rig)};
    edited_file *map = expect_made(edits_open(&changes, "a.map", false, &error), &error);
    snw_joint_pair pair = {snw_skeleton_find_joint(rig, "Head"), snw_skeleton_find_joint(rig, "Neck")};
    map_pair(&changes, map, &rigs, SNW_NONE, pair);
    snw_joint_pair tip = {snw_skeleton_find_joint(rig, "HeadTop_End"), SNW_NONE};
    map_pair(&changes, map, &rigs, SNW_NONE, tip);
    save();
    expect_file("a.map", "# mine\r\nhead: Head -> Neck\r\njoint: HeadTop_End ->\r\nneck: Neck ->\r\n");
    snw_retargeter *after = expect_made(
        snw_retargeter_create(rig, rig, SNW_DESC(snw_retarget_desc, .map = json_string_value(map->value)), &error),
        &error);
    assert_int_equal(snw_retargeter_target_joint(after, pair.source), pair.target);
    snw_retargeter_destroy(after);
    snw_retargeter_destroy(before);
}

TEST(every_role_on_offer_is_one_that_a_map_takes) {
    const snw_skeleton *rig = skeleton_of(load_graph("hero.glb"));
    int32_t role = 1;
    for (; *map_role(role).text; role++) {
        char line[64];
        snw_error error;
        snprintf(line, sizeof line, "%s: ->", map_role(role).text);
        snw_retargeter_destroy(expect_made(
            snw_retargeter_create(rig, rig, SNW_DESC(snw_retarget_desc, .map = line, .accept_misfit = true), &error),
            &error));
    }
    assert_int_equal(role, 51);
}

#define HEAD "{'clips': {'c': {'file': 'hero.glb'}}, 'layers': [{'name': 'part', 'start': 'a.1',\n"
#define STATES " 'states': {'a': {'clip': 'c'}, 'a.1': {'clip': 'c'}},\n"

// The first fault of the included file's new text, against the graph as it was.
static graph_fault find_fault(const snw_graph *good, const char *text) {
    write_file("part.json", text);
    snw_error error;
    assert_null(try_graph("g.json", NULL, &error));
    fault_list list = {0};
    faults_add(&list, SNW_FAULT, error.message, good, "g.json", &changes);
    graph_fault fault = list.faults[0];
    for (int32_t outer = fault.record; outer != SNW_NONE; outer = snw_graph_record_data(good, outer)->parent)
        assert_non_null(faults_within(&list, good, outer));
    faults_clear(&list);
    return fault;
}

TEST(finds_a_fault_in_the_text_and_in_the_graph) {
    write_file("part.json", HEAD STATES " 'transitions': [{'from': 'a.1', 'to': 'a', 'at': 1}]}]}");
    write_file("g.json",
               "{'rig': 'hero.glb', 'layers': [{'name': 'base', 'states': {'in': {'include': 'part.json'}}}]}");
    const snw_graph *good = load_graph("g.json");

    graph_fault fault = find_fault(good, HEAD " 'states': {'a': {'clip': 'c'}, 'a.1': {'clip': 'd'}}}]}");
    assert_string_equal(fault.place, "part.json:2:49");
    assert_memory_equal(fault.excerpt + fault.caret, "\"d\"", 3);
    assert_string_equal(snw_graph_record_data(good, fault.record)->node->name, "a.1");

    fault = find_fault(good, HEAD STATES " 'transitions': [{'from': 'a.1', 'to': 'b', 'at': 1}]}]}");
    assert_string_equal(fault.place, "part.json:3:40");
    assert_non_null(snw_graph_record_data(good, fault.record)->transition);

    // A new transition has taken the old one's number, and must not be shown as that.
    fault = find_fault(good, HEAD STATES
                       " 'transitions': [{'from': 'a', 'to': 'b'}, {'from': 'a.1', 'to': 'a', 'at': 1}]}]}");
    assert_true(fault.record == SNW_NONE || !snw_graph_record_data(good, fault.record)->transition);

    fault = find_fault(good, HEAD " 'states': {,}}]}");
    assert_string_equal(fault.place, "part.json:2:13");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(paints_in_the_file_that_has_the_joint, forget_changes),
        cmocka_unit_test_teardown(pairs_joints_and_keeps_a_map_s_other_lines, forget_changes),
        cmocka_unit_test(every_role_on_offer_is_one_that_a_map_takes),
        cmocka_unit_test(finds_a_fault_in_the_text_and_in_the_graph),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
