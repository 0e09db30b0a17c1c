// Bringing the clips of many files onto one rig, on every core.
#ifndef CLI_GATHER_H
#define CLI_GATHER_H

#include "cli/clip_sources.h"

// What came of one source.
typedef struct gathered_file {
    snw_clip **clips; // on the rig, and edited
    int32_t clip_count;
    snw_error error; // its status is SNW_OK unless the file failed
} gathered_file;

typedef struct gathering {
    const clip_sources *sources;
    gathered_file *files; // by source
    int32_t failed_count;
    int32_t clip_count;
} gathering;

// The output will be compressed again when it is loaded, so this takes only a tenth of the default precision. It prints
// nothing if the context is silent.
snw_model *cli_load_finely(cli_context *cli, const char *path, snw_load_desc desc, snw_error *error);

// Goes on past a file that fails, and prints each file's messages in the order of the sources. It returns a CLI status,
// which is CLI_OK even then. `rig_path` is for messages.
int cli_gather(cli_context *cli, const snw_model *rig, const char *rig_path, const clip_sources *sources,
               gathering *out);

// The rig with its own clips and then the gathered ones, or NULL.
snw_model *cli_merge_gathered(cli_context *cli, const snw_model *rig, const gathering *gathered);

// A row for each clip, and for each file that gave none.
void cli_print_gathered(const gathering *gathered);

void cli_free_gathering(gathering *gathered);

#endif
