// JSON text, through Jansson. Its trees come from the C library's allocator, as its hook is process-wide.
#ifndef SNW_IO_JSON_H
#define SNW_IO_JSON_H

#include "io/scene/scene.h"

#include <jansson.h>

// Decodes and parses the file, for the caller to json_decref. `flags` are Jansson's, such as JSON_REJECT_DUPLICATES.
// Fails with "NAME:LINE:COLUMN: MESSAGE", which names comments and trailing commas.
json_t *snw_import_parse_json(snw_import *import, size_t flags);

#endif
