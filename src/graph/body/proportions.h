// Proportions as they are given: checking them, and listing them by joint.
#ifndef SNW_GRAPH_BODY_PROPORTIONS_H
#define SNW_GRAPH_BODY_PROPORTIONS_H

#include "pose/anatomy.h"
#include "sinew/graph_builder.h"

// What takes an instance's proportions away.
#define SNW_NO_PROPORTIONS "default"

// `measures` is by joint, and starts as zeros. Add each entry, and then finish. A message does not name the entry.
bool snw_add_measures(const snw_skeleton *skeleton, const snw_joint_proportions *entry, bool suggests,
                      snw_joint_measures *measures, snw_error *error);
bool snw_finish_measures(const snw_skeleton *skeleton, snw_joint_measures *measures, snw_error *error);

// All of that, with the entry's name in the message.
bool snw_read_measures(const snw_skeleton *skeleton, const snw_proportions_desc *desc, snw_joint_measures *measures,
                       snw_error *error);

bool snw_check_proportions_name(const char *name, snw_error *error);

#endif
