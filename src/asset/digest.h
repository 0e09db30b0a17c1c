// Telling assets and files apart by their contents. Packs store these values, so they must never change.
#ifndef SNW_ASSET_DIGEST_H
#define SNW_ASSET_DIGEST_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

// Folds a number into a digest. The result is never zero, which is left to mean none.
static inline uint64_t snw_digest_number(uint64_t digest, uint64_t number) {
    const uint64_t odd = UINT64_C(0x9E3779B97F4A7C15);
    uint64_t mixed = (digest ^ number) * odd + odd;
    mixed = (mixed ^ mixed >> 32) * odd;
    mixed ^= mixed >> 29;
    return mixed ? mixed : 1;
}

// Four interleaved lanes keep this near the speed of a copy. It does not resist a forger, who could only make one valid
// asset stand for another.
static inline uint64_t snw_digest(uint64_t digest, const void *bytes, size_t size) {
    uint64_t lanes[4] = {1, 2, 3, 4};
    for (size_t at = 0; at < size; at += sizeof lanes) {
        uint64_t words[4] = {0};
        if (size - at >= sizeof words)
            memcpy(words, (const uint8_t *)bytes + at, sizeof words);
        else
            memcpy(words, (const uint8_t *)bytes + at, size - at);
        for (int i = 0; i < 4; i++)
            lanes[i] = snw_digest_number(lanes[i], words[i]);
    }
    for (int i = 0; i < 4; i++)
        digest = snw_digest_number(digest, lanes[i]);
    return snw_digest_number(digest, size);
}

// NULL differs from "".
static inline uint64_t snw_digest_string(uint64_t digest, const char *string) {
    return snw_digest(digest, string, string ? strlen(string) + 1 : 0);
}

#endif
