// One mistake in a graph gives one message, which names it.
#include "io/samples.h"

static const sample hero = TEXT_SAMPLE("hero.json", sample_graph);

TEST(each_mistake_gives_one_fault) {
    static const sample_edit edits[] = {
        {"{`clip`: `limp`, `loop`: false}", "{`clip`: `limp`, `lerp`: [{}, {}], `weight`: 1}",
         "states.a: a node has \"clip\" or \"lerp\", not both"},
        {"`time`: 0.5}}}", "`time`: 9}}}", "clips.wave.additive.time: 9 s is not within \"walk\""},
        {"[`z`, `yaw`]", "[]", "root_motion.axes: it needs at least one"},
        {"`other.map`", "`walk.bvh`", "clips.mapped.map:"},
        {"`my wave.xml`", "`my wave.xml`, `name`: `salute`", "no clip \"salute\"; did you mean \"salu\xc3\xa9\"?"},
        {"`feather`: 2", "`feather`: 2.5", "feather: expected a whole number"},
        {"`offset`: 0.2", "`offset`: 1e30", "offset: 1e+30 is too large"},
        {"`smooth`}", "`smoth`}", "curve: \"smoth\" is not one of: linear smooth; did you mean \"smooth\"?"},
        {"`RightLeg`, `RightFoot`]", "`RightLeg`]", "expected an array of three joints"},
        {"{`spring`: [`LeftForeArm`, `LeftHand`], `frequency`: 3, `damping`: 0.5, `gravity`: [0, -9, 0]}", "{}",
         "modifiers[3]: it needs one of"},
        {"`version`: 1", "`version`: `1`", "version: expected the number 1"},
        {"`rig`: `walk.bvh`,", "", "rig: a graph needs the path"},
    };
    expect_edits_say(hero, edits, COUNT(edits), SNW_ERROR_DATA);
}

TEST(json_mistakes_are_named) {
    static const sample_edit edits[] = {
        {"`rig`", "// the body\n`rig`", "JSON has no comments"},
        {"{", "/* my hero */ {", "JSON has no comments"},
        {"`rig`", "# the body\n`rig`", "JSON has no comments"},
        {"`LeftHand`: 0", "`LeftHand`: 0,\n", "JSON allows no trailing comma"},
        {"`rig`", "'rig'", "not single quotes"},
        {"`other.map`", "`maps\\other.map`", "a backslash in a JSON string must be doubled"},
        {"`base`", "`ba\\u0000se`", "a name cannot hold the character \\u0000"},
        {"`grip`", "`gr\\u0000ip`", "a name cannot hold the character \\u0000"},
        {"`version`: 1", "`version`: 1, `version`: 1", "duplicate object key"},
    };
    expect_edits_say(hero, edits, COUNT(edits), SNW_ERROR_DATA);
}

TEST(only_a_near_name_is_taken_for_a_slip) {
    static const char *const names[][2] = {{"wlak", "walk"},      {"MAPPED", "mapped"}, {"limping", "limp"},
                                           {"jump_attack", NULL}, {"q", NULL},          {"run", NULL}};
    for (int32_t i = 0; i < COUNT(names); i++) {
        char edit[64], want[128];
        (void)snprintf(edit, sizeof edit, "`still`: {`clip`: `%s`", names[i][0]);
        (void)snprintf(want, sizeof want, "hero.json: layers[2].states.still.clip: no clip \"%s\"", names[i][0]);
        if (names[i][1])
            (void)snprintf(want + strlen(want), sizeof want - strlen(want), "; did you mean \"%s\"?", names[i][1]);
        else
            (void)snprintf(want + strlen(want), sizeof want - strlen(want), "; the nearest is \"");
        snw_error error;
        assert_null(load_sample(edit_sample(hero, "`still`: {`clip`: `limp`", edit), (snw_load_desc){0}, &error));
        expect_text(error.message, want);
    }
    static const sample_edit key = {"`feather`", "`banana`",
                                    "\"banana\"; the nearest is \"weight\"; expected one of: weight feather"};
    expect_edits_say(hero, &key, 1, SNW_ERROR_DATA);
}

#define DIFFERENCE(name, from) "`" name "`: {`file`: `walk.bvh`, `additive`: {`clip`: `" from "`}}, "

TEST(additive_references_may_not_form_a_cycle) {
    static const sample_edit edits[] = {
        {"`clips`: {", "`clips`: {" DIFFERENCE("a", "b") DIFFERENCE("b", "a"),
         "clips.a.additive.clip: the references form a cycle: \"b\" leads back to \"a\""},
        {"`clips`: {", "`clips`: {" DIFFERENCE("a", "b") DIFFERENCE("b", "c") DIFFERENCE("c", "d") DIFFERENCE("d", "b"),
         "clips.b.additive.clip: the references form a cycle"},
    };
    expect_edits_say(hero, edits, COUNT(edits), SNW_ERROR_DATA);
    snw_error error;
    sample own_frame = edit_sample(hero, "{`clip`: `walk`, `time`", "{`clip`: `wave`, `time`");
    snw_graph_destroy(expect_made(load_sample(own_frame, (snw_load_desc){0}, &error), &error));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_mistake_gives_one_fault),
        cmocka_unit_test(json_mistakes_are_named),
        cmocka_unit_test(only_a_near_name_is_taken_for_a_slip),
        cmocka_unit_test(additive_references_may_not_form_a_cycle),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
