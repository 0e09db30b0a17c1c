#ifndef SNW_IO_GRAPH_FULL_BODY_H
#define SNW_IO_GRAPH_FULL_BODY_H

#include "io/graph/reader.h"

// Fills in the joints, the targets and the body.
void snw_read_graph_full_body(snw_graph_reader *r, snw_item modifier, snw_modifier_desc *desc);

// Fills in the joints, the velocity and the body.
void snw_read_graph_stride(snw_graph_reader *r, snw_item velocity, snw_modifier_desc *desc);

#endif
