/// A pack is a model, or a graph with all that it uses, as one block of bytes that needs only the runtime library.
#ifndef SINEW_PACK_H
#define SINEW_PACK_H

#include "sinew/model.h"

#ifdef __cplusplus
extern "C" {
#endif

/// Whether the bytes begin like a pack.
SNW_API bool snw_is_pack(const void *bytes, size_t size);

/// Whether the bytes are a pack that holds a graph, and not a bare model.
SNW_API bool snw_pack_has_graph(const void *bytes, size_t size);

/// Writes a model as a pack, the same bytes on every run and CPU, and returns its size. If that is more than
/// `capacity`, the contents of `out` mean nothing: call it with no room first, to learn the size.
SNW_API size_t snw_model_pack(const snw_model *model, void *out, size_t capacity);

/// Validates a pack and copies its model out, which for a graph is its rig and clips. `allocator` may be NULL.
SNW_API snw_model *snw_model_unpack(const void *bytes, size_t size, const snw_allocator *allocator, snw_error *error);

#ifdef __cplusplus
}
#endif
#endif
