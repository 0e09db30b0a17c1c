/// A pack is a model, or a graph with all that it uses, as one block of bytes that needs only the runtime library.
#ifndef SINEW_PACK_H
#define SINEW_PACK_H

#include "sinew/graph.h"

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

typedef struct snw_pack_desc {
    uint32_t size;
    const snw_graph *graph; ///< Give this,
    const snw_model *model; ///< or this.
    /// The model of another pack, of an equal skeleton. The skeleton, and each mesh, image and clip that it has too,
    /// are left to it. The new pack goes on fitting that one for as long as those stay the same.
    const snw_model *shared;
    const char *shared_path; ///< Of that pack, from the folder of this one, for snw_graph_load and for messages.
    bool skip_meshes;        ///< Leaves out meshes and images. Logic, joints and the fingerprint stay the same.
} snw_pack_desc;

/// Writes a pack that need not hold everything. It is called like snw_model_pack, but returns 0 on failure.
SNW_API size_t snw_pack_write(const snw_pack_desc *desc, void *out, size_t capacity, snw_error *error);

/// The `shared_path` that a pack was written with, which is "" if it had none, or NULL if the pack needs no other. It
/// points into the bytes.
SNW_API const char *snw_pack_shared_path(const void *bytes, size_t size);

/// These unpack as snw_model_unpack and snw_graph_unpack do, but use the assets of `shared` in place of those that the
/// pack left to it, and of any equal ones that the pack holds. They fail if it lacks one that was left to it. The
/// result keeps `shared` alive. With NULL they take only a pack that needs no other.
SNW_API snw_model *snw_model_unpack_shared(const void *bytes, size_t size, const snw_model *shared,
                                           const snw_allocator *allocator, snw_error *error);
SNW_API snw_graph *snw_graph_unpack_shared(const void *bytes, size_t size, const snw_model *shared,
                                           const snw_graph_desc *desc, snw_error *error);

#ifdef __cplusplus
}
#endif
#endif
