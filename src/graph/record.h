// A record is one call to the builder. A graph keeps them all, since they are what a pack stores and a tool reads back.
#ifndef SNW_GRAPH_RECORD_H
#define SNW_GRAPH_RECORD_H

#include "core/stream.h"
#include "sinew/graph_builder.h"

typedef struct snw_record {
    snw_record_kind kind;
    int32_t parent;                      // an earlier record
    bool calls_functions;                // the compiler has found that its condition does
    struct snw_match_index *match_index; // what cooking has made for a match node, or NULL
    union {
        struct {
            uint32_t size;
            const char *where;
        } any; // every descriptor begins like this
        snw_param_desc param;
        snw_graph_clip_desc clip;
        snw_graph_mask_desc mask;
        snw_layer_desc layer;
        snw_node_desc node;
        snw_transition_desc transition;
        snw_modifier_desc modifier;
        snw_socket_desc socket;
        snw_set_desc set;
        snw_proportions_desc proportions;
    };
} snw_record;

// Writes, reads or copies a record. A clip's record leaves out the clip itself.
void snw_stream_record(snw_stream *stream, snw_record *record);

// The versions of a pack's graph section. Each kind of node and modifier names the first that has it.
typedef enum snw_graph_version {
    SNW_GRAPH_V1 = 1,
    SNW_GRAPH_V2, // gives each record its length, and has the select node
    SNW_GRAPH_V3, // has slots, random nodes, sets, held triggers, restarts, functions in conditions, libraries, and
                  // targets at sockets and in the world
    SNW_GRAPH_V4, // has proportions, phases from parameters, feet that align the body or have long legs, springs that
                  // collide, and eyes
    SNW_GRAPH_V5, // has motion matching, warps, points and rates from clips' speeds, strides and full-body IK
    SNW_GRAPH_VERSIONS_END,
} snw_graph_version;

enum { SNW_GRAPH_SECTION_VERSION = SNW_GRAPH_VERSIONS_END - 1 };

// The oldest version of that section that can hold all the records of a graph that has compiled.
uint32_t snw_records_version(const snw_record *records, int32_t count);

static inline bool snw_is_value_given(snw_value value) {
    return value.param || value.is_literal;
}

// Naming a clip makes an empty node a clip node.
static inline snw_node_kind snw_kind_of_node(const snw_node_desc *desc) {
    return desc->kind == SNW_NODE_EMPTY && desc->clip ? SNW_NODE_CLIP : desc->kind;
}

#endif
