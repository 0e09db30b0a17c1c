#include "support/support.h"

#include "world/clip_table.h"

enum { CLIPS = 3 };

typedef struct stock {
    snw_skeleton *body;
    snw_clip *clips[CLIPS];
    counter memory;
    snw_clip_table table;
} stock;

static void grow(stock *s, int32_t count) {
    snw_clip_table grown;
    assert_true(snw_clip_table_copy_larger(&s->table, count, &s->memory.allocator, &grown));
    assert_true(grown.free_count >= s->table.free_count + count);
    snw_clip_table_free(&s->table, &s->memory.allocator);
    s->table = grown;
}

// The table has room for two.
static void begin(stock *s) {
    *s = (stock){.body = make_body(NULL)};
    for (int i = 0; i < CLIPS; i++)
        s->clips[i] = make_spin(s->body, HEAD, turn('y', 0), turn('y', 10), 1);
    counter_start(&s->memory, 0);
    grow(s, 2);
}

static void end(stock *s) {
    snw_clip_table_free(&s->table, &s->memory.allocator);
    assert_int_equal(s->memory.live, 0);
    for (int i = 0; i < CLIPS; i++)
        snw_clip_destroy(s->clips[i]);
    snw_skeleton_destroy(s->body);
}

static snw_clip_id add(stock *s, int clip) {
    return snw_clip_table_add(&s->table, (snw_clip_source){.clip = s->clips[clip]});
}

static const snw_clip *find(const stock *s, snw_clip_id id) {
    const snw_clip_source *source = snw_clip_table_find(&s->table, id);
    return source ? source->clip : NULL;
}

TEST(an_id_that_was_removed_does_not_name_the_clip_that_takes_its_index) {
    stock s;
    begin(&s);
    snw_clip_id gone = add(&s, 0);
    snw_clip_id kept = add(&s, 1);
    snw_clip_table_remove(&s.table, gone);
    snw_clip_id fresh = add(&s, 2);
    assert_int_equal(fresh.index, gone.index);
    assert_null(snw_clip_table_find(&s.table, gone));
    assert_ptr_equal(find(&s, kept), s.clips[1]);
    assert_ptr_equal(find(&s, fresh), s.clips[2]);
    end(&s);
}

TEST(ids_that_were_never_given_name_nothing) {
    stock s;
    begin(&s);
    add(&s, 0);
    assert_null(snw_clip_table_find(&s.table, (snw_clip_id){.index = -1}));
    assert_null(snw_clip_table_find(&s.table, (snw_clip_id){.index = 1}));
    assert_null(snw_clip_table_find(&s.table, (snw_clip_id){.index = s.table.capacity}));
    end(&s);
}

TEST(a_larger_table_keeps_clips_gaps_and_generations) {
    stock s;
    begin(&s);
    snw_clip_id gone = add(&s, 0);
    snw_clip_id kept = add(&s, 1);
    snw_clip_table_remove(&s.table, gone);
    grow(&s, 5);
    assert_int_equal(add(&s, 2).index, gone.index);
    assert_int_equal(add(&s, 0).index, 2);
    assert_null(snw_clip_table_find(&s.table, gone));
    assert_ptr_equal(find(&s, kept), s.clips[1]);
    end(&s);
}

TEST(a_copy_that_fails_leaves_nothing_behind) {
    stock s;
    begin(&s);
    long blocks = s.memory.live;
    snw_clip_table grown;
    for (long failing = 1; failing <= blocks; failing++) {
        s.memory.fail_at = s.memory.made + failing;
        assert_false(snw_clip_table_copy_larger(&s.table, 1, &s.memory.allocator, &grown));
        assert_int_equal(s.memory.live, blocks);
    }
    assert_false(snw_clip_table_copy_larger(&s.table, INT32_MAX, &s.memory.allocator, &grown));
    end(&s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_id_that_was_removed_does_not_name_the_clip_that_takes_its_index),
        cmocka_unit_test(ids_that_were_never_given_name_nothing),
        cmocka_unit_test(a_larger_table_keeps_clips_gaps_and_generations),
        cmocka_unit_test(a_copy_that_fails_leaves_nothing_behind),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
