// What sinew retarget prints about one clip on one rig.
#ifndef CLI_RETARGET_REPORT_H
#define CLI_RETARGET_REPORT_H

#include "common/cli.h"

#include "sinew/retarget.h"

typedef struct retarget_report {
    const char *source_path;
    const char *rig_path;
    const snw_clip *clip; // the source
    const snw_retargeter *retargeter;
    snw_retarget_quality quality;
} retarget_report;

// Only the map, as --map reads it. This alone does not need the quality.
void retarget_print_map(const retarget_report *report);

// The map, the joints that it leaves out, and each measure in a sentence.
void retarget_print_full(const retarget_report *report);

// A table, for several pairs.
void retarget_print_heading(void);
void retarget_print_row(const retarget_report *report);

// Returns a CLI status.
int retarget_print_json(cli_context *cli, const retarget_report *report);

#endif
