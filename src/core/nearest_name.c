// The public way to a suggestion. It stands apart from names.c, because the shared sinew-io links its own copy of that
// file, and would then export this call a second time.
#include "core/names.h"

int32_t snw_nearest_name(const char *name, const char *const *names, int32_t count) {
    if (!name || !names)
        return SNW_NONE;
    int32_t nearest = SNW_NONE;
    int32_t least = SNW_NAMES_UNRELATED;
    for (int32_t i = 0; i < count; i++) {
        if (!names[i])
            continue;
        int32_t remoteness = snw_name_remoteness(name, names[i]);
        if (remoteness < least) {
            least = remoteness;
            nearest = i;
        }
    }
    return nearest;
}
