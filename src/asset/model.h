// A model holds references to a skeleton and its meshes and clips. Images have no count of their own, so a model either
// has a copy of one, or borrows it from another model that it keeps alive.
#ifndef SNW_ASSET_MODEL_H
#define SNW_ASSET_MODEL_H

#include "core/assert.h"
#include "core/memory.h"
#include "sinew/model.h"

struct snw_model {
    snw_arena arena;
    snw_arena image_bytes; // those that it does not borrow
    snw_model *lender;     // or NULL
    snw_references references;
    snw_model_desc data;
};

// snw_model_create, but each image that `is_lent` marks lies in `lender`, and is not copied. Both may be NULL.
snw_model *snw_model_create_borrowing(const snw_model_desc *desc, const snw_model *lender, const bool *is_lent,
                                      snw_error *error);

// Gives up a model's copies for the images of the model that it was made from. No other thread may have it yet. It is
// inline because sinew-io can call only what the runtime exports.
static inline void snw_model_borrow_images(const snw_model *model, const snw_model *lender) {
    snw_model *borrower = (snw_model *)model;
    SNW_ASSERT(!borrower->lender && borrower->data.image_count == lender->data.image_count);
    borrower->data.images = lender->data.images;
    borrower->lender = snw_model_retain(lender);
    snw_arena_free(&borrower->image_bytes);
}

#endif
