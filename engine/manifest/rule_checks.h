// What the checks of a schema and of its CEL rules share, for this folder's files only.
#ifndef ENGINE_MANIFEST_RULE_CHECKS_H
#define ENGINE_MANIFEST_RULE_CHECKS_H

#include "engine/cel/cel.h"
#include "engine/cel/formats.h"
#include "engine/manifest/checker.h"

#define RF_RULES "x-kubernetes-validations"

// schema.c

// Finds the document's node for a place that was built without one. Sets *nearest to the deepest
// node that exists along the path.
const rf_node *rf_node_at(const rf_place *at, const rf_node **nearest);
// The schema of one entry of `value`, whose own place is `at`. Sets *here to the entry's place.
const rf_value *rf_schema_of_part(const rf_value *schema, const rf_place *at, const rf_value *value,
                                  const rf_entry *part, rf_place *here);

// ratchet.c

// A stored manifest, which may be NULL, with the defaults that its XRD has gained since.
const rf_value *rf_with_new_defaults(rf_arena *arena, const rf_field *shape, const rf_value *old);

// The members of an old object, or the items of an old list that has keys.
typedef struct {
    rf_arena *arena;
    const rf_value *keys, *by_name;
} rf_old_parts;
rf_old_parts rf_old_parts_of(rf_arena *arena, const rf_value *schema, const rf_value *old);
const rf_value *rf_old_part(const rf_old_parts *parts, const rf_entry *part); // or NULL

// False if `old` is NULL.
bool rf_is_unchanged(const rf_manifests *set, const rf_value *schema, const rf_place *at,
                     const rf_value *value, const rf_value *old);
// Reports a broken rule as a problem, or as a warning if the value is unchanged.
void rf_report_broken(rf_checker *check, const rf_place *at, bool unchanged, const char *cause);

// rules.c

// Checks a manifest that fits its schema against the rules that don't use oldSelf.
void rf_check_rules(rf_checker *check, const rf_value *schema, const rf_place *root,
                    const rf_value *manifest, const rf_value *old);

// xrd_rules.c

// Checks the rules of one version of an XRD. `schema` is the place of its openAPIV3Schema.
void rf_check_xrd_rules(rf_checker *check, const rf_value *xrd, const rf_value *version,
                        const rf_place *schema);
rf_cel_source rf_rule_source(const rf_value *schema, const rf_value *rule, bool is_root);
// The keys in a rule's fieldPath, such as .a['b.c']. NULL if it is malformed.
const rf_value *rf_rule_field_path(rf_arena *arena, const char *path);

#endif
