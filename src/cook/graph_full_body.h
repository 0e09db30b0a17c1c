// Giving a full-body or a stride modifier the roles of its rig. A pack stores them, so a game that loads one finds none
// itself.
#ifndef SNW_COOK_GRAPH_FULL_BODY_H
#define SNW_COOK_GRAPH_FULL_BODY_H

#include "graph/compile/compiler.h"
#include "retarget/retarget.h"

// Fits the record to the builder's rig, with new lists in `arena`. False, with a warning, if it must be left out.
bool snw_retarget_full_body(const snw_retargeter *retargeter, snw_arena *arena, snw_graph_builder *builder,
                            snw_record *record);

#endif
