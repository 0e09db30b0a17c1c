// transcode.h through Windows's code pages.
#include "io/platform/transcode.h"

#include "io/platform/windows/wide.h"

#include <stdlib.h>
#include <string.h>

enum { NO_CODE_PAGE = 0, UTF16_LITTLE = 1200, UTF16_BIG = 1201, ISO_8859 = 28590 };
enum { RUN_BYTES = 256, MOST_CHARACTER_BYTES = 4 };

// The number after a prefix, or 0.
static UINT number_after(const char *name, const char *prefix) {
    if (_strnicmp(name, prefix, strlen(prefix)) != 0)
        return 0;
    char *end;
    unsigned long number = strtoul(name + strlen(prefix), &end, 10);
    return *end || number > UINT16_MAX ? 0 : (UINT)number;
}

static UINT code_page_named(const char *name) {
    static const struct {
        const char *name;
        UINT code_page;
    } known[] = {
        {"utf-8", CP_UTF8},   {"utf8", CP_UTF8}, {"utf-16le", UTF16_LITTLE}, {"utf-16be", UTF16_BIG},
        {"gbk", 936},         {"gb2312", 936},   {"gb18030", 54936},         {"big5", 950},
        {"euc-kr", 949},      {"euc-jp", 20932}, {"koi8-r", 20866},          {"koi8-u", 21866},
        {"macintosh", 10000}, {"tis-620", 874},
    };
    for (int32_t i = 0; i < SNW_COUNT_OF(known); i++)
        if (_stricmp(name, known[i].name) == 0)
            return known[i].code_page;
    UINT part = number_after(name, "iso-8859-");
    if (part)
        return ISO_8859 + part;
    UINT number = SNW_MAX(number_after(name, "cp"), number_after(name, "windows-"));
    return number > CP_THREAD_ACP ? number : NO_CODE_PAGE; // the first few mean "this machine's"
}

// Returns how many units it wrote, or 0 unless the bytes are whole and valid characters.
static int to_wide(UINT code_page, const uint8_t *bytes, int size, wchar_t out[RUN_BYTES]) {
    if (code_page != UTF16_LITTLE && code_page != UTF16_BIG)
        return MultiByteToWideChar(code_page, MB_ERR_INVALID_CHARS, (const char *)bytes, size, out, RUN_BYTES);
    if (size % 2 != 0)
        return 0;
    int high = code_page == UTF16_BIG ? 0 : 1;
    for (int i = 0; i < size; i += 2)
        out[i / 2] = (wchar_t)(bytes[i + high] << 8 | bytes[i + 1 - high]);
    return size / 2;
}

// Windows converts all of a text or none, and does not say where it failed. So this tries shorter and shorter runs. One
// that converts must end between two characters.
static snw_transcode_result convert_run(UINT code_page, snw_transcoding *text) {
    int size = (int)SNW_MIN(text->in_size, (size_t)RUN_BYTES);
    for (; size > 0; size = size > 2 * MOST_CHARACTER_BYTES ? size / 2 : size - 1) {
        wchar_t wide[RUN_BYTES];
        char utf8[3 * RUN_BYTES];
        int count = to_wide(code_page, text->in, size, wide);
        if (count == 0)
            continue;
        size_t length =
            (size_t)WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, wide, count, utf8, sizeof utf8, NULL, NULL);
        if (length == 0)
            continue;
        if (length > text->out_size)
            return SNW_NO_ROOM;
        memcpy(text->out, utf8, length);
        text->in += size;
        text->in_size -= (size_t)size;
        text->out += length;
        text->out_size -= length;
        return SNW_TRANSCODED;
    }
    return SNW_BAD_CHARACTER;
}

snw_transcode_result snw_transcode(const char *encoding, snw_transcoding *text, snw_mend_fn *mend) {
    UINT code_page = code_page_named(encoding);
    // This also fails for a code page that keeps a state between characters, and so cannot be cut into runs.
    wchar_t wide[RUN_BYTES];
    if (code_page == NO_CODE_PAGE || to_wide(code_page, (const uint8_t *)"AA", 2, wide) == 0)
        return SNW_UNKNOWN_ENCODING;
    while (text->in_size > 0) {
        snw_transcode_result result = convert_run(code_page, text);
        bool is_mended = result == SNW_BAD_CHARACTER && mend && mend(text);
        if (result != SNW_TRANSCODED && !is_mended)
            return result;
    }
    return SNW_TRANSCODED;
}
