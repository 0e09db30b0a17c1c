// The vector layer on SSE2, which every x86-64 has.
#include <emmintrin.h>
#include <string.h>

#include "kernels/vector_x86.h"

SNW_INLINE v4 v4_load_bytes(const uint8_t *bytes) {
    int32_t word;
    memcpy(&word, bytes, sizeof word);
    __m128i shorts = _mm_unpacklo_epi8(_mm_cvtsi32_si128(word), _mm_setzero_si128());
    return _mm_cvtepi32_ps(_mm_unpacklo_epi16(shorts, _mm_setzero_si128()));
}

#include "kernels/vector_pair.h"
