// Jansson reports most failed allocations as mistakes in the text.
#include "support/support.h"

#include "sinew/io.h"

#include <jansson.h>
#include <stdlib.h>

static int allocations_left;

static void *allocate_until_none_are_left(size_t size) {
    return allocations_left-- > 0 ? malloc(size) : NULL;
}

TEST(running_out_of_memory_is_not_a_mistake_in_the_file) {
    static const char text[] =
        "{\"asset\": {\"version\": \"2.0\"}, \"nodes\": [{\"name\": \"Hips\", \"scale\": [1, 2, 1]}]}";
    json_set_alloc_funcs(allocate_until_none_are_left, free);
    snw_model *model = NULL;
    for (int allowed = 0; !model; allowed++) {
        assert_true(allowed < 1000);
        allocations_left = allowed;
        snw_error error;
        model = snw_model_load_memory(text, strlen(text), NULL, &error);
        if (!model && error.status != SNW_ERROR_MEMORY)
            fail_msg("after %d allocations: %s", allowed, error.message);
    }
    snw_model_destroy(model);
    json_set_alloc_funcs(malloc, free);
}

TEST(a_mistake_beside_a_string_is_still_one) {
    static const char *const texts[] = {"{\"asset\": nope\"}", "{asset\": 1}", "{\"asset\": 1 \"nodes\"}",
                                        "{\"\\uD800\": 1}"};
    for (int32_t i = 0; i < COUNT(texts); i++) {
        snw_error error;
        assert_null(snw_model_load_memory(texts[i], strlen(texts[i]), NULL, &error));
        assert_int_equal(error.status, SNW_ERROR_DATA);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(running_out_of_memory_is_not_a_mistake_in_the_file),
        cmocka_unit_test(a_mistake_beside_a_string_is_still_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
