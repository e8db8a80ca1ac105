// A kind's key `discover`: how its objects are found, and what their manifests leave out.
// docs/reference/discovery.md describes each key. The cloud's adapter reads `list`.
#ifndef ENGINE_DISCOVER_RULES_H
#define ENGINE_DISCOVER_RULES_H

#include "refold/kind.h"

// Beside an object's inputs: its external name, and whether the cloud made it.
#define RF_ID_INPUT "_id"
#define RF_STOCK_INPUT "_stock"
// In `stockIf`: the field refers to an object that the cloud made.
#define RF_REFERS_TO_STOCK "$stock"

typedef struct {
    const rf_kind *kind;
    const rf_value *terraform;  // a list of resource types
    const rf_value *attributes; // {INPUT: the attribute in a state, or false}
    bool is_inline;             // Terraform's resource for the parent can hold these objects
    const rf_value *additions;  // the kinds that `describe` and `plan` look for in its objects
    // The key `in`: the kind is listed once for each object of the parent kind, with these inputs.
    const rf_kind *parent;
    const rf_value *from_parent; // {INPUT: path in the parent's atProvider, or RF_ID_INPUT}
    bool lists;                  // it has a `list`; otherwise a parent's inputs name the object
    const char *unlisted;        // why it has neither `list` nor `in`
    const char *region_in;       // the input that takes --region
    const rf_value *parts;       // {INPUT: a pattern, whose last group replaces the value}
    const rf_value *stock_if;    // a list of {FIELD: a pattern, or RF_REFERS_TO_STOCK}
    const rf_value *covered_by;  // a list of {kind, by, where, sets, same}
    // Paths in forProvider, without the indices of lists.
    const rf_value *omit, *keep, *if_zero, *literal;
    const rf_value *omit_with; // {FIELD: the field that takes its place}
    const rf_value *only_with; // {FIELD: the path without which it says nothing}
    const rf_value *defaults;  // {PATH: a list of values that the cloud fills in}
} rf_discovery;

// The kind must have been checked, as the built-in ones are.
rf_discovery rf_discovery_of(rf_arena *arena, const rf_catalog *catalog, const rf_kind *kind);
// An error starts with the key at fault, such as "discover.omit: ".
RF_MUST_CHECK bool rf_discovery_check(const rf_catalog *catalog, const rf_kind *kind,
                                      rf_error *err);

#endif
