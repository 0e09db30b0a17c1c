// The armour that goes with the maul. As a download might, it has only the joints that it needs.
#ifndef THIRD_PERSON_MAKER_ARMOUR_H
#define THIRD_PERSON_MAKER_ARMOUR_H

#include "sinew/model.h"

snw_model *armour_create(snw_error *error);

#endif
