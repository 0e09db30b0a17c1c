// transcode.h through iconv.
#include "io/platform/transcode.h"

#include <errno.h>
#include <iconv.h>

static snw_transcode_result convert(iconv_t converter, snw_transcoding *text, snw_mend_fn *mend) {
    while (text->in_size > 0) {
        char *in = (char *)text->in;
        char *out = (char *)text->out;
        size_t result = iconv(converter, &in, &text->in_size, &out, &text->out_size);
        text->in = (const uint8_t *)in;
        text->out = (uint8_t *)out;
        if (result != (size_t)-1)
            break;
        if (errno == E2BIG)
            return SNW_NO_ROOM;
        if (!mend || !mend(text))
            return SNW_BAD_CHARACTER;
    }
    // Some converters hold the last letter back, in case an accent follows it.
    char *out = (char *)text->out;
    size_t result = iconv(converter, NULL, NULL, &out, &text->out_size);
    text->out = (uint8_t *)out;
    return result == (size_t)-1 ? SNW_NO_ROOM : SNW_TRANSCODED;
}

snw_transcode_result snw_transcode(const char *encoding, snw_transcoding *text, snw_mend_fn *mend) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return errno == EINVAL ? SNW_UNKNOWN_ENCODING : SNW_NO_ROOM;
    snw_transcode_result result = convert(converter, text, mend);
    iconv_close(converter);
    return result;
}
