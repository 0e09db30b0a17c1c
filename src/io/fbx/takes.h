// What the two generations of takes share: binding curves to properties, and finding a take's span.
#ifndef SNW_IO_FBX_TAKES_H
#define SNW_IO_FBX_TAKES_H

#include "io/fbx/reader.h"

// The lowest layer of a take, and the only one before version 7.
extern const fbx_layer snw_fbx_base_layer;

// These two return NULL if the arena fails. A binding starts with no curves, and at the property's rest.
fbx_take *snw_fbx_add_take(fbx_reader *reader, const char *name, const fbx_record *record);
fbx_binding *snw_fbx_add_binding(fbx_reader *reader, fbx_take *take, fbx_property *property, const fbx_layer *layer);

// Keeps a link of the take that was added last.
bool snw_fbx_add_other_link(fbx_reader *reader, fbx_other_link link);

// The property of a node that a record's value names, or NULL if it is none that sinew animates.
fbx_property *snw_fbx_node_property(fbx_reader *reader, fbx_node *node, const fbx_record *record, int32_t index);

// Which of a property's three numbers a record's value names. A property of one number has it in the first.
int32_t snw_fbx_component_named(const fbx_record *record, int32_t index);

// Call this for each finished binding. If it is the node's scale, and its axes may differ, the property remembers that.
// `node` may be NULL.
bool snw_fbx_note_uneven_scale(fbx_reader *reader, const fbx_node *node, const fbx_binding *binding);

// In ticks. These return false if both ends are zero, which is how a writer gives no span.
bool snw_fbx_set_span(const fbx_reader *reader, fbx_take *take, double start, double stop);
bool snw_fbx_read_legacy_span(const fbx_reader *reader, fbx_take *take, const fbx_record *record);

// From the first key to the last, for a take that has no span of its own.
void snw_fbx_span_the_keys(fbx_take *take);

// Reads one record of the Takes section.
bool snw_fbx_read_legacy_take(fbx_reader *reader, const fbx_record *record);

#endif
