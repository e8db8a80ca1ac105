// Finds the resources that a reported change may concern, without a scan and without knowing any
// service's parameters.
//
// An object is indexed, within its account and region, in two ways:
//
//   by its own names   its id, its ARN and the like. A report from the object's service that has
//                      one of these concerns the object.
//   by its key         for an object that calls address through others, such as a rule through
//                      its group. The action must be about the same thing as one of the kind's own
//                      write calls. Of the objects that share a value of the key, those whose keys
//                      fit the report best are chosen.
#ifndef ENGINE_HINTS_INDEX_H
#define ENGINE_HINTS_INDEX_H

#include "refold/changes.h"
#include "refold/state.h"

#define RF_MOST_SUSPECTS 256 // for one change; sweeps see to the rest
// If no key fits a report in full, the closest are chosen only if there are at most this many.
#define RF_MOST_GUESSES 16

typedef struct rf_name_index rf_name_index;

// As rf_cloud_writes_of, which lives in the adapters.
typedef const rf_value *rf_writes_lookup(rf_arena *arena, const rf_kind *kind);

// The state and the catalogue are borrowed. The index starts empty.
rf_name_index *rf_name_index_new(const rf_state *state, const rf_catalog *catalog,
                                 rf_writes_lookup *writes_of);
void rf_name_index_free(rf_name_index *index);
// Call when the resource's current object may have changed.
void rf_name_index_update(rf_name_index *index, const rf_resource *resource);

typedef struct {
    const rf_resource *resource;
    // The action is about objects of this kind. Otherwise it may only mention the object, as the
    // creation of a subnet mentions its VPC.
    bool is_subject;
} rf_suspect;

// Fills `suspects` with distinct resources, and returns how many there are.
size_t rf_name_index_find(const rf_name_index *index, const rf_change *change,
                          rf_suspect suspects[RF_MOST_SUSPECTS]);

#endif
