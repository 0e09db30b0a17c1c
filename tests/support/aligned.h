// Aligned memory for the tests' own allocators. Windows has no aligned_alloc.
#ifndef TESTS_ALIGNED_H
#define TESTS_ALIGNED_H

#include <stdlib.h>

#ifdef _WIN32
#include <malloc.h>
#define allocate_aligned _aligned_malloc
#define free_aligned _aligned_free
#else
#define allocate_aligned(size, alignment) aligned_alloc(alignment, ((size) + (alignment)-1) / (alignment) * (alignment))
#define free_aligned free
#endif

#endif
