// Every text format, as editors save it, gives what the clean file gives.
#include "io/samples.h"

typedef enum encoding { UTF8, UTF16_LITTLE, UTF16_BIG, WINDOWS_1252 } encoding;

typedef struct habit {
    const char *name;
    encoding encoding;
    bool has_mark;
    const char *newline, *before, *after;
} habit;

static const habit habits[] = {
    {"a byte order mark", UTF8, true, "\n", "", ""},
    {"CRLF", UTF8, false, "\r\n", "", "\n"},
    {"CR", UTF8, false, "\r", "", "\n"},
    {"tabs and trailing spaces", UTF8, false, " \t\n\t", "", ""},
    {"blank lines", UTF8, false, "\n\n", "\n \n", "\n\n"},
    {"an end of file mark", UTF8, false, "\r\n", "", "\n\x1a"},
    {"UTF-16", UTF16_LITTLE, true, "\r\n", "", "\n"},
    {"UTF-16 without a mark", UTF16_LITTLE, false, "\n", "", ""},
    {"big-endian UTF-16", UTF16_BIG, true, "\n", "", ""},
    {"Windows-1252", WINDOWS_1252, false, "\r\n", "", ""},
};

static uint8_t saved[16384];
static size_t saved_size;

static void put_character(const habit *style, uint32_t code) {
    assert_true(saved_size + 3 <= sizeof saved);
    if (style->encoding == UTF16_LITTLE || style->encoding == UTF16_BIG) {
        saved[saved_size + (style->encoding == UTF16_BIG)] = (uint8_t)code;
        saved[saved_size + (style->encoding != UTF16_BIG)] = (uint8_t)(code >> 8);
        saved_size += 2;
    } else if (style->encoding == WINDOWS_1252 || code < 0x80) {
        saved[saved_size++] = (uint8_t)code;
    } else {
        if (code >= 0x800)
            saved[saved_size++] = (uint8_t)(0xE0 | code >> 12);
        saved[saved_size++] = (uint8_t)(code >= 0x800 ? 0x80 | (code >> 6 & 0x3F) : 0xC0 | code >> 6);
        saved[saved_size++] = (uint8_t)(0x80 | (code & 0x3F));
    }
}

// The samples' only characters past ASCII are Latin-1's. JSON samples have no lines, so one ends at each ", ".
static void put_text(const habit *style, const char *text, bool is_json) {
    for (const uint8_t *c = (const uint8_t *)text; *c; c++) {
        if (*c == '\n' || (is_json && *c == ' ' && c[-1] == ',')) {
            for (const char *n = style->newline; *n; n++)
                put_character(style, (uint8_t)*n);
        } else {
            put_character(style, *c < 0x80 ? *c : (c[0] & 0x1Fu) << 6 | (c[1] & 0x3Fu));
            c += *c >= 0x80;
        }
    }
}

static sample save_as(sample file, const habit *style) {
    saved_size = 0;
    if (style->has_mark)
        put_character(style, 0xFEFF);
    put_text(style, style->before, false);
    put_text(style, file.bytes, *(const char *)file.bytes == '{');
    put_text(style, style->after, false);
    return (sample){file.path, saved, saved_size};
}

// A file that cannot be loaded by itself is one that the graph refers to.
static uint64_t digest(int32_t index, sample file) {
    snw_error error;
    return digest_graph(
        load_sample(index < LOADABLE_SAMPLES ? file : samples[0], (snw_load_desc){.user = &file}, &error), &error);
}

TEST(encodings_and_line_endings_change_nothing) {
    for (int32_t i = 0; i < TEXT_SAMPLES; i++) {
        uint64_t clean = digest(i, samples[i]);
        for (const habit *style = habits; style < habits + COUNT(habits); style++)
            if (digest(i, save_as(samples[i], style)) != clean)
                fail_msg("%s with %s", samples[i].path, style->name);
    }
}

TEST(paths_may_come_from_another_machine) {
    static const char *const paths[] = {"`.\\\\my wave.xml`", "`C:\\\\Users\\\\Zo\xc3\xab\\\\my wave.xml`",
                                        "`/home/zoe/my wave.xml`"};
    uint64_t clean = digest(0, samples[0]);
    for (int32_t i = 0; i < COUNT(paths); i++)
        assert_true(digest(0, edit_sample(samples[0], "`my wave.xml`", paths[i])) == clean);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(encodings_and_line_endings_change_nothing),
        cmocka_unit_test(paths_may_come_from_another_machine),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
