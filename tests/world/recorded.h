// A recording in memory.
#ifndef TESTS_RECORDED_H
#define TESTS_RECORDED_H

#include "support/support.h"

#include "sinew/sinew.h"

typedef struct tape {
    uint8_t bytes[1 << 22];
    size_t size;
    size_t limit; // past which a write fails, or 0
} tape;

static bool write_tape(void *user, const void *bytes, size_t size) {
    tape *t = user;
    if (t->size + size > (t->limit ? t->limit : sizeof t->bytes))
        return false;
    memcpy(t->bytes + t->size, bytes, size);
    t->size += size;
    return true;
}

static inline void record_to(tape *t, snw_world *world, const snw_instance *instances, int32_t count) {
    t->size = t->limit = 0;
    expect_ok(snw_world_start_recording(world,
                                        SNW_DESC(snw_recording_desc, .instances = instances, .instance_count = count,
                                                 .write = write_tape, .user = t, .note = "build 7"),
                                        NULL));
}

static inline snw_replay *open_tape(const tape *t, const snw_replay_desc *desc) {
    snw_error error;
    return expect_made(snw_replay_create(t->bytes, t->size, desc, &error), &error);
}

#endif
