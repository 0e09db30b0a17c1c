// Reads a graph's JSON into calls to the public builder. A fault is reported and reading goes on, to find them all.
#ifndef SNW_IO_GRAPH_READER_H
#define SNW_IO_GRAPH_READER_H

#include "core/names.h"
#include "io/load/json.h"
#include "io/load/load.h"
#include "sinew/clip_edit.h"
#include "sinew/graph_builder.h"

#include <string.h>

enum { SNW_LONGEST_PLACE = 400 }; // as the builder quotes it

// A JSON value, which may be missing, and where it is written.
typedef struct snw_item {
    json_t *json;
    const char *path;
    snw_import *file;
    struct snw_item_parts *parts; // if it was assembled from several files
} snw_item;

// The members or elements of an assembled item, in order.
typedef struct snw_item_parts {
    snw_item *items;
    int32_t count;
    snw_name_table keys; // gives places in `items`
    snw_item base;       // what it was merged with, or missing
} snw_item_parts;

// Those that come with an included file.
typedef enum snw_graph_section {
    SNW_SECTION_PARAMETERS,
    SNW_SECTION_CLIPS,
    SNW_SECTION_MASKS,
    SNW_SECTION_SETS,
    SNW_SECTION_COUNT,
} snw_graph_section;

// One JSON file of a graph.
typedef struct snw_graph_document {
    snw_import file;
    const char *plain_path; // these two tell it from the others
    snw_known_file stored;
    const struct snw_graph_document *base; // that it extends, or NULL
    snw_item top;                          // merged with the base's
    snw_item sections[SNW_SECTION_COUNT];  // with those of the files that it includes

    // Once it has been included. The sizes are with its own includes written out.
    snw_item first_layer;
    uint64_t node_count;
    uint64_t layer_bytes;
} snw_graph_document;

// The references that have led to a file, from the last back to the first.
typedef struct snw_graph_trail {
    const snw_graph_document *document;
    snw_item reference; // in that document, or in one that it extends
    const struct snw_graph_trail *outer;
} snw_graph_trail;

// What the builder was told to call an item.
typedef struct snw_graph_place {
    const char *where;
    snw_item item;
} snw_graph_place;

// A model file that the graph names, or why it could not be read.
typedef struct snw_graph_file {
    snw_import file;
    uint64_t identity; // to the cache, or 0
    snw_source source; // it has no rig until the file is parsed
    snw_status status;
    const char *failure;
} snw_graph_file;

typedef struct snw_graph_reader {
    snw_import *file;
    snw_graph_builder *builder;
    const snw_model *rig;
    snw_model *dressed; // the rig with its parts; clips are fitted to the bare one
    uint64_t rig_identity;
    uint64_t *clip_keys;    // in the cache, in the order that the clips are read
    snw_graph_file **files; // each is read once
    int32_t file_count;
    snw_name_table file_paths; // gives places in `files`
    int32_t clip_count;        // these two measure progress
    int32_t clips_read;

    snw_graph_document **documents; // the first is `file`
    int32_t document_count;
    snw_name_table includes; // gives places in `documents`
    json_t **trees;          // to release at the end
    int32_t tree_count;
    snw_graph_place *places;
    int32_t place_count;
    snw_name_table place_names;
} snw_graph_reader;

// items.c

// These give a missing item if there is no such member or element, or if the parent is of another type.
snw_item snw_item_member(snw_graph_reader *r, snw_item object, const char *key);
snw_item snw_item_element(snw_graph_reader *r, snw_item array, size_t index);

void snw_item_fault(snw_graph_reader *r, snw_item item, const char *format, ...) SNW_PRINTF(3, 4);
void snw_item_warn(snw_item item, const char *format, ...) SNW_PRINTF(2, 3);

// Takes over a reference to a tree, even if that fails for want of memory.
bool snw_keep_tree(snw_graph_reader *r, json_t *tree);

// Begins an empty object or array that is said to be where `like` is. `base` may be NULL. Without memory it is missing.
snw_item snw_item_assemble(snw_graph_reader *r, snw_item like, const snw_item *base);

// Adds a member with a new key, or an element if `key` is NULL.
void snw_item_put(snw_graph_reader *r, snw_item assembled, const char *key, snw_item part);

// Each of these is false, NULL or the fallback for an item that is missing, and for one of the wrong type, which is a
// fault. `keys` lists those that an object may have, separated by spaces; NULL allows any.
bool snw_item_object(snw_graph_reader *r, snw_item item, const char *keys);
size_t snw_item_array(snw_graph_reader *r, snw_item item);
const char *snw_item_string(snw_graph_reader *r, snw_item item);
float snw_item_number(snw_graph_reader *r, snw_item item, float fallback);
int32_t snw_item_integer(snw_graph_reader *r, snw_item item);
bool snw_item_bool(snw_graph_reader *r, snw_item item, bool fallback);
snw_choice snw_item_choice(snw_graph_reader *r, snw_item item);
bool snw_item_numbers(snw_graph_reader *r, snw_item item, size_t count, float *out);
snw_vec3 snw_item_vector(snw_graph_reader *r, snw_item item);

// The place of a string among words that are separated by spaces, or 0.
int32_t snw_item_word(snw_graph_reader *r, snw_item item, const char *words);

// A parameter's name, or a literal of one or three numbers.
snw_value snw_item_value(snw_graph_reader *r, snw_item item, size_t count);

// Keys with spaces between them, as snw_item_object takes them.
typedef struct snw_key_list {
    char text[300];
} snw_key_list;

void snw_add_keys(snw_key_list *list, const char *keys);

// An object's member, with a fault if it is missing.
snw_item snw_item_required(snw_graph_reader *r, snw_item object, const char *key);

// documents.c and merge.c. A failure ends the load, and leaves its error in the reader's file.

// The reader's own file, and one that an item names. Each comes merged with the files that it extends.
snw_graph_document *snw_open_first_document(snw_graph_reader *r);
snw_graph_document *snw_open_document(snw_graph_reader *r, snw_item reference);

// Fails if following the trail's last reference to `next` would close a cycle, or go too deep.
bool snw_check_graph_trail(const snw_graph_trail *trail, const snw_graph_document *next);

snw_item snw_merge_graphs(snw_graph_reader *r, snw_item base, snw_item over);

// includes.c

// Opens every file that the layers include, and fills in the document's sections. It fails as those above do.
bool snw_gather_includes(snw_graph_reader *r, snw_graph_document *document);

// The layer that the value of an "include" stands for. It is missing if that value is at fault.
snw_item snw_included_layer(const snw_graph_reader *r, snw_item reference);

// places.c

// For a descriptor's `where`.
const char *snw_item_where(snw_graph_reader *r, snw_item item);

void snw_correct_error(const snw_graph_reader *r, snw_error *error);
void snw_relay_messages(const snw_graph_reader *r, const snw_report *from, snw_report *to);

// springs.c. It takes the strands' common settings from `desc`, and adds the rest to it.
void snw_read_graph_springs(snw_graph_reader *r, snw_item modifier, snw_modifier_desc *desc);

// annotations.c

void snw_read_clip_events(snw_graph_reader *r, snw_item list, snw_clip_edit_desc *edit);
void snw_read_clip_markers(snw_graph_reader *r, snw_item object, snw_clip_edit_desc *edit);
void snw_read_clip_curves(snw_graph_reader *r, snw_item object, snw_clip_edit_desc *edit);
void snw_read_clip_warps(snw_graph_reader *r, snw_item list, snw_graph_clip_desc *desc);

// files.c. Each of these takes a string that names a model file, and on failure leaves the error in the reader's file.

snw_source *snw_graph_source(snw_graph_reader *r, snw_item reference);
bool snw_open_graph_rig(snw_graph_reader *r, snw_item reference);

// parts.c. The first sets `dressed`, and its faults end the load. The second finds unknown keys, once there is a
// builder.
bool snw_dress_graph_rig(snw_graph_reader *r, snw_item parts);
void snw_check_graph_part(snw_graph_reader *r, snw_item part);
uint64_t snw_graph_file_identity(snw_graph_reader *r, snw_item reference);

// sharing.c

// What the cache knows a clip by. It is 0 without a cache, and for a clip whose files cannot be read.
uint64_t snw_graph_clip_key(snw_graph_reader *r, const char *name, snw_item clip);

// Gives a finished graph's clips to the cache, and has it borrow the rig's images. It fails only for memory.
bool snw_share_graph(snw_graph_reader *r, const snw_graph *graph);

// clips.c

// Whether a key of a clip names a file.
static inline bool snw_is_path_key(const char *key) {
    return strcmp(key, "file") == 0 || strcmp(key, "map") == 0;
}

// Opens the clips' files, and fails only if they are past the load's limits. Other faults wait for the next call.
bool snw_plan_graph_clips(snw_graph_reader *r, snw_item clips);
void snw_read_graph_clip(snw_graph_reader *r, const char *name, snw_item clip);

// layers.c and modifiers.c

// The key that gives a node its kind, and that of its array of children. Either is NULL if there is none.
const char *snw_node_kind_key(const json_t *node);
const char *snw_node_children_key(const json_t *node);

void snw_read_graph_layer(snw_graph_reader *r, snw_item layer);
void snw_read_graph_modifier(snw_graph_reader *r, snw_item modifier);
void snw_read_graph_socket(snw_graph_reader *r, const char *name, snw_item socket);

// match.c. `own` and `takes` are both the node's member "match".
void snw_read_match(snw_graph_reader *r, snw_item node, snw_item own, snw_node_desc *desc);
void snw_read_takes(snw_graph_reader *r, snw_item takes, int32_t parent);

// proportions.c
void snw_read_graph_proportions(snw_graph_reader *r, const char *name, snw_item item);

#endif
