// The files that convert takes clips from: those that it is given, those in folders, and those of a list.
#ifndef CLI_CLIP_SOURCES_H
#define CLI_CLIP_SOURCES_H

#include "common/cli.h"

typedef struct clip_source {
    char *path;
    bool is_found; // in a folder, so it may as well be something else than clips
    bool is_named; // on the command line
    // Its options, which are the command's and then its line's, and its own report and inputs. So each source can be
    // worked on by another thread.
    cli_context cli;
    char *map_path; // of its line's --map
} clip_source;

typedef struct clip_sources {
    clip_source *items;
    int32_t count;
    char *list; // the text that the options of its lines point into
} clip_sources;

bool cli_is_folder(const char *path);

// These say what is wrong, and return a CLI status. A folder's files are in order of their paths.
int cli_add_sources(cli_context *cli, const char *file_or_folder, clip_sources *sources);
int cli_add_list(cli_context *cli, const char *path, clip_sources *sources);

// As cli_add_list, for text that it may change, and that must outlive the sources.
int cli_parse_list(cli_context *cli, const char *path, char *text, clip_sources *sources);

// Takes a file out, if a folder brought it in.
void cli_drop_found_source(clip_sources *sources, const char *path);

void cli_free_sources(clip_sources *sources);

#endif
