// The lists of `sinew convert`. No file that one names is opened.
#include "harness.h"

#include "cli/clip_sources.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = calloc(size + 1, 1);
    memcpy(text, data, size);
    // An absolute path could name a folder, and have the whole disk searched. So could a drive's letter.
    for (char *c = text; *c; c++)
        if (strchr("/\\:", *c) && (c - text < 2 || strchr(" \t\n\"\xA0", c[-1]) || strchr(" \t\n\"\xA0", c[-2])))
            *c = '_';
    cli_context cli = {0};
    clip_sources sources = {0};
    cli_parse_list(&cli, "no such folder/list", text, &sources);
    cli_free_sources(&sources);
    free(text);
    return 0;
}
