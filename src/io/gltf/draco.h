// The Draco library, which is C++, as C. It exists only with SNW_HAS_DRACO, and uses the C++ allocator.
#ifndef SNW_IO_GLTF_DRACO_H
#define SNW_IO_GLTF_DRACO_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct snw_draco snw_draco;

// NULL if the data is damaged or memory runs out.
snw_draco *snw_draco_decode(const uint8_t *bytes, size_t size);
void snw_draco_destroy(snw_draco *mesh);

int64_t snw_draco_vertex_count(const snw_draco *mesh);
int64_t snw_draco_index_count(const snw_draco *mesh);
void snw_draco_indices(const snw_draco *mesh, uint32_t *out);

// Writes `width` floats a vertex, with normalised integers as fractions if `normalised`. False if there is no attribute
// of that identifier and width.
bool snw_draco_attribute(const snw_draco *mesh, uint32_t id, int32_t width, bool normalised, float *out);

#ifdef __cplusplus
}
#endif
#endif
