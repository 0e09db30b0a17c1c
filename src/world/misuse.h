// Refusing the calls of a frame. They fill no snw_error, and games seldom look at their status, so each refusal is also
// told to the world's `on_misuse`. `call` is the public function's name.
#ifndef SNW_WORLD_MISUSE_H
#define SNW_WORLD_MISUSE_H

#include "world/world.h"

// These return the status.
snw_status snw_refuse(const snw_world *world, const char *call, snw_status status, const char *format, ...)
    SNW_PRINTF(4, 5);
snw_status snw_refuse_handle(const snw_world *world, const char *call, snw_instance instance);

// `what` is "state", "layer" and so on, of which there are `count`.
snw_status snw_refuse_index(const snw_world *world, const char *call, const char *what, int32_t index, int32_t count);

// For a fade, a seek or a step.
snw_status snw_refuse_seconds(const snw_world *world, const char *call, const char *what, float seconds);

// snw_find, for a call that a stale handle misuses.
static inline bool snw_find_for(const snw_world *world, const char *call, snw_instance instance, snw_found *out) {
    if (snw_find(world, instance, out))
        return true;
    snw_refuse_handle(world, call, instance);
    return false;
}

static inline bool snw_is_index(int32_t index, int32_t count) {
    return index >= 0 && index < count;
}

static inline bool snw_is_duration(float seconds) {
    return seconds >= 0 && seconds <= SNW_MAX_STEP_SECONDS;
}

#endif
