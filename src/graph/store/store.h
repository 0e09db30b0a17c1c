// An instance's bytes on their way out of a world, and back into one.
#ifndef SNW_GRAPH_STORE_STORE_H
#define SNW_GRAPH_STORE_STORE_H

#include "graph/instance.h"

// Whether bytes from outside are an instance that the graph can run: validate.c.
bool snw_instance_is_valid(const snw_animator *animator);

// An instance by name: save.c and load.c. Saving is called like snw_save_state. Loading starts from a new instance, and
// skips what the graph no longer has. If it fails, the bytes mean nothing. `seed` is for a saved state that has none.
size_t snw_save_instance(const snw_animator *animator, void *out, size_t capacity);
bool snw_load_instance(const snw_animator *destination, uint64_t seed, const void *bytes, size_t size,
                       snw_error *error);

#endif
