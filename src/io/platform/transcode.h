// The system's converter from any text encoding to UTF-8.
#ifndef SNW_IO_TRANSCODE_H
#define SNW_IO_TRANSCODE_H

#include "core/memory.h"

// A conversion moves both pointers on, and leaves in the sizes what remains.
typedef struct snw_transcoding {
    const uint8_t *in;
    size_t in_size;
    uint8_t *out;
    size_t out_size;
} snw_transcoding;

typedef enum snw_transcode_result {
    SNW_TRANSCODED,
    SNW_UNKNOWN_ENCODING,
    SNW_BAD_CHARACTER, // `in` points to it
    SNW_NO_ROOM,       // in `out`, or for the converter itself
} snw_transcode_result;

// Steps over a bad character, and may write one in its place. Returns false to stop at it.
typedef bool snw_mend_fn(snw_transcoding *text);

// `mend` may be NULL.
snw_transcode_result snw_transcode(const char *encoding, snw_transcoding *text, snw_mend_fn *mend);

#endif
