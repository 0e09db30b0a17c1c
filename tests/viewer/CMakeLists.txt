sinew_add_tests(test_debug_lines.c)
