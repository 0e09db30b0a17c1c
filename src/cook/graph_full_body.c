#include "cook/graph_full_body.h"

bool snw_retarget_full_body(const snw_retargeter *retargeter, snw_arena *arena, snw_graph_builder *builder,
                            snw_record *record) {
    (void)retargeter;
    (void)arena;
    snw_caution(&builder->faults, record, "it is left out, as full-body IK is not retargeted yet");
    return false;
}
