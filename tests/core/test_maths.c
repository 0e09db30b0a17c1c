#include "support/support.h"

TEST(trigonometry_agrees_with_the_c_library) {
    for (int i = -2000; i <= 2000; i++) {
        float x = (float)i * 0.0173f;
        expect_near(snw_sin(x), sin((double)x), 1e-7);
        expect_near(snw_cos(x), cos((double)x), 1e-7);
        expect_near(snw_atan2(sinf(x), cosf(x)), atan2((double)sinf(x), (double)cosf(x)), 3e-7);
        expect_near(snw_exp(x) / exp((double)x), 1, 2e-7);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(trigonometry_agrees_with_the_c_library),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
