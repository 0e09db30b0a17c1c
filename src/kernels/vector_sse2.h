// The vector layer on SSE2, which every x86-64 has.
#include <emmintrin.h>
#include <string.h>

#include "kernels/vector_x86.h"

#include "kernels/vector_pair.h"
