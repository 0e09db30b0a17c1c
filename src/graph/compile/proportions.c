// The proportions that a graph is written with. They are only checked here, since a world makes their bodies.
#include "graph/compile/compiler.h"

#include "graph/body/proportions.h"

#include <string.h>

static void check_proportions_record(snw_graph_builder *builder, const snw_record *record, snw_name_table *names,
                                     snw_joint_measures *measures) {
    const snw_skeleton *skeleton = builder->graph->skeleton;
    const snw_proportions_desc *desc = &record->proportions;
    snw_faults *faults = &builder->faults;
    snw_error error;
    if (names->count == SNW_MAX_WRITTEN_PROPORTIONS) {
        snw_fault_limit(faults, record, "proportions", SNW_MAX_WRITTEN_PROPORTIONS);
        return;
    }
    if (!snw_check_proportions_name(desc->name, &error))
        snw_fault_error(faults, record, NULL, &error);
    else
        snw_claim_name(builder, names, desc->name, 0, record);

    int32_t faults_before = faults->count;
    memset(measures, 0, (size_t)skeleton->data.joint_count * sizeof *measures);
    for (int32_t i = 0; i < desc->joint_count; i++)
        if (!snw_add_measures(skeleton, &desc->joints[i], snw_wants_detail(faults), measures, &error))
            snw_fault_error(faults, record, desc->joints[i].joint, &error);
    if (faults->count == faults_before && !snw_finish_measures(skeleton, measures, &error))
        snw_fault_error(faults, record, NULL, &error);
}

void snw_check_proportions(snw_graph_builder *builder) {
    snw_graph *graph = builder->graph;
    snw_name_table names = {0};
    snw_joint_measures *measures = NULL;
    for (int32_t i = 0; i < graph->info.record_count; i++) {
        if (graph->records[i].kind != SNW_RECORD_PROPORTIONS)
            continue;
        if (!measures)
            measures = SNW_NEW(&graph->arena, snw_joint_measures, graph->skeleton->data.joint_count);
        if (measures)
            check_proportions_record(builder, &graph->records[i], &names, measures);
    }
}
