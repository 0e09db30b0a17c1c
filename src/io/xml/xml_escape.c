// Names as the values of attributes. XML has no way to write most control characters, even as references, so those are
// spelt as .NET and Office spell them: U+0001 is "_x0001_". An underscore that would be taken for the start of such an
// escape is "_x005F_".
#include "io/xml/xml.h"

#include <stdlib.h>
#include <string.h>

enum { DIGIT_COUNT = 4, ESCAPE_LENGTH = 7, FIRST_NON_CHARACTER = 0xFFFE };

static bool xml_forbids(uint32_t code) {
    if (code == '\t' || code == '\n' || code == '\r')
        return false;
    return code < ' ' || code >= FIRST_NON_CHARACTER;
}

// The character of an escape such as "_x0001", whether or not its last underscore follows. 0 for any other text.
static uint32_t escaped_code(const char *text) {
    if (text[0] != '_' || text[1] != 'x')
        return 0;
    char digits[DIGIT_COUNT + 1] = "";
    for (size_t i = 0; i < DIGIT_COUNT && text[2 + i]; i++)
        digits[i] = text[2 + i];
    if (strspn(digits, "0123456789ABCDEF") != DIGIT_COUNT)
        return 0;
    uint32_t code = (uint32_t)strtoul(digits, NULL, 16);
    return xml_forbids(code) || code == '_' ? code : 0;
}

// Writes the first character, or its first byte, and returns the number of bytes.
static size_t escape_one(snw_output *out, const char *text) {
    const uint8_t *c = (const uint8_t *)text;
    bool is_non_character = c[0] == 0xEF && c[1] == 0xBF && c[2] >= 0xBE;
    if (is_non_character) {
        snw_output_text(out, c[2] == 0xBE ? "_xFFFE_" : "_xFFFF_");
        return 3;
    }
    bool is_c1_control = c[0] == 0xC2 && c[1] < 0xA0;
    if (is_c1_control) {
        snw_output_format(out, "&#%d;", c[1]);
        return 2;
    }
    if (xml_forbids(c[0]) || escaped_code(text))
        snw_output_format(out, "_x%04X_", (unsigned)c[0]);
    else if (strchr("<>&\"\t\n\r\x7F", c[0]))
        snw_output_format(out, "&#%d;", c[0]);
    else
        snw_output_bytes(out, c, 1);
    return 1;
}

void snw_xml_escape(snw_output *out, const char *text) {
    while (*text)
        text += escape_one(out, text);
}

void snw_xml_unescape(char *text) {
    uint8_t *out = (uint8_t *)text;
    while (*text) {
        uint32_t code = escaped_code(text);
        if (code == 0 || text[ESCAPE_LENGTH - 1] != '_') {
            *out++ = (uint8_t)*text++;
            continue;
        }
        text += ESCAPE_LENGTH;
        if (code >= FIRST_NON_CHARACTER) {
            *out++ = 0xEF;
            *out++ = 0xBF;
            *out++ = code == FIRST_NON_CHARACTER ? 0xBE : 0xBF;
        } else {
            *out++ = (uint8_t)code;
        }
    }
    *out = 0;
}
