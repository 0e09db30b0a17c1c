// XML clips.
#ifndef SNW_IO_XML_H
#define SNW_IO_XML_H

#include "io/load/load.h"
#include "io/scene/output.h"
#include "sinew/keyframes.h"

bool snw_is_xml(const uint8_t *bytes, size_t size);

// Writes UTF-8 as the value of an attribute. The other undoes, in place, what is left of that once Expat has read it.
void snw_xml_escape(snw_output *out, const char *text);
void snw_xml_unescape(char *text);

// What a clip calls each joint. Where several have one name, those that the name does not find are "Tip#2" and so on.
// NULL if the arena fails.
const char **snw_xml_joint_names(snw_arena *arena, const snw_skeleton *skeleton);

// The result lives in the import's arena.
bool snw_parse_keyframes(snw_import *import, snw_keyframes *out);

// Gives the source its rig and its one clip. `fallback` serves a clip that names no rig, and may be NULL.
bool snw_read_xml_clip(snw_source *source, const snw_model *fallback);

#endif
