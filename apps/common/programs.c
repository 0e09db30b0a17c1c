#include "common/programs.h"

#include "io/platform/program.h"

#include <string.h>

// With a little to spare, since programs grow as states fade.
static bool make_room(cli_programs *programs, uint64_t size, snw_error *error) {
    snw_program_free_lines(programs->bytes);
    programs->bytes = size < SIZE_MAX / 2 ? snw_program_allocate_lines((size_t)(size + size / 8)) : NULL;
    programs->capacity = programs->bytes ? (size_t)(size + size / 8) : 0;
    if (!programs->bytes)
        *error = (snw_error){.status = SNW_ERROR_MEMORY, .message = "out of memory"};
    return programs->bytes != NULL;
}

// With no room, a frame only says how much it needs.
bool cli_programs_prepare(cli_programs *programs, snw_world *world, snw_error *error) {
    const snw_gpu_frame *frame = NULL;
    if (snw_world_gpu_assets(world, NULL, error))
        snw_world_write_programs(world, NULL, &frame, error);
    if (!frame || !make_room(programs, frame->size, error))
        return false;
    memset(programs->bytes, 1, (size_t)frame->size); // so that the first frame does not pay for its pages
    return true;
}

bool cli_programs_write(cli_programs *programs, snw_world *world, snw_error *error) {
    if (!snw_world_gpu_assets(world, NULL, error))
        return false;
    for (;;) {
        const snw_gpu_frame *frame;
        snw_programs_desc desc = {.size = sizeof desc, .programs = programs->bytes, .capacity = programs->capacity};
        snw_status status = snw_world_write_programs(world, &desc, &frame, error);
        if (status == SNW_OK) {
            programs->size = (size_t)frame->size;
            programs->posed_on_cpu = frame->posed_on_cpu;
            return true;
        }
        if (status != SNW_ERROR_FULL || !make_room(programs, frame->size, error))
            return false;
    }
}

void cli_programs_free(cli_programs *programs) {
    snw_program_free_lines(programs->bytes);
}
