// Base64, in which glTF's data URIs and ASCII FBX embed their files.
#ifndef SNW_IO_BASE64_H
#define SNW_IO_BASE64_H

#include "sinew/base.h"

typedef enum snw_base64_mode {
    SNW_BASE64_STRICT,  // ends at the first '=', and fails at any other character that is not a digit
    SNW_BASE64_LENIENT, // skips every character that is not a digit, and never fails
} snw_base64_mode;

// Writes no more bytes than it has read, so `out` may be `text`.
bool snw_base64_decode(const uint8_t *text, size_t length, snw_base64_mode mode, uint8_t *out, size_t *out_size);

#endif
