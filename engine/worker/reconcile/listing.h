// A sweep's listings of the cloud objects that carry this log's tag, and the duplicates and strays
// that they show. For sweep.c alone.
#ifndef ENGINE_WORKER_RECONCILE_LISTING_H
#define ENGINE_WORKER_RECONCILE_LISTING_H

#include "engine/decide/decide.h"
#include "engine/worker/common/context.h"

typedef struct rf_listings rf_listings;

// Call when the sweep begins. `on_done` is called as each listing ends.
rf_listings *rf_listings_new(const rf_worker *w,
                             void (*on_done)(rf_worker *w, bool failed, int64_t strays));
void rf_listings_free(rf_listings *listings);

// Plans a listing for each account and region in which the resource has an object.
void rf_listings_include(rf_worker *w, rf_listings *listings, rf_resource *resource);
// Starts the planned listings, and those for creates whose outcome was unknown. Returns how many.
size_t rf_listings_start(rf_worker *w, rf_listings *listings);

bool rf_listings_have_duplicates(const rf_listings *listings);
// The duplicate that the resource made, or NULL.
const rf_duplicate *rf_listings_duplicate(const rf_listings *listings, const rf_resource *resource);
void rf_listings_forget_duplicate(rf_listings *listings, const rf_resource *resource);

#endif
