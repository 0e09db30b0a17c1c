// A buffer of pose programs for the GPU, in plain memory that grows to fit.
#ifndef COMMON_PROGRAMS_H
#define COMMON_PROGRAMS_H

#include "sinew/gpu.h"

// Zeroed, it is empty.
typedef struct cli_programs {
    void *bytes;
    size_t capacity;
    size_t size; // of the last frame
    int32_t posed_on_cpu;
} cli_programs;

// Makes the assets, and room for the instances as they are now, without posing any.
bool cli_programs_prepare(cli_programs *programs, snw_world *world, snw_error *error);
bool cli_programs_write(cli_programs *programs, snw_world *world, snw_error *error);
void cli_programs_free(cli_programs *programs);

#endif
