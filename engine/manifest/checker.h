// Declarations that the source files of manifest validation share. Validation turns parsed nodes
// into typed values. It carries on after reporting a problem, so that one run shows every problem.
#ifndef ENGINE_MANIFEST_CHECKER_H
#define ENGINE_MANIFEST_CHECKER_H

#include "engine/base/node.h"
#include "refold/manifest.h"

// The annotation with which an XRD's author accepts that its CEL rules are not checked.
#define RF_UNCHECKED_RULES "refold.io/unchecked-rules"

enum { RF_MOST_PROBLEMS = 100 };

typedef struct {
    rf_manifests *set; // gives the catalogue and the arena, and takes the problems
    const char *file;
    bool discreet; // don't quote values in problems, since they go into the journal
    size_t faults; // the number of problems, including those past RF_MOST_PROBLEMS
} rf_checker;

// A value's position in a document, as a chain of parents on the stack. It is turned into a path
// such as spec.forProvider.tags only when there is a problem to report.
typedef struct rf_place {
    const struct rf_place *parent;
    const char *key; // NULL for a list's item, and for the document itself
    size_t index;
    const rf_node *node; // NULL if the value is missing
    bool secret;
} rf_place;

// problems.c

rf_place rf_place_of(const rf_place *map, const char *key);
rf_place rf_place_in(const rf_place *container, const rf_node *child, size_t index);
// The path from `top`, or from the document if that is NULL.
const char *rf_place_path(rf_arena *arena, const rf_place *top, const rf_place *at);
// Both return NULL, so that a function can end with `return rf_problem(...)`.
const rf_value *rf_problem(rf_checker *check, const rf_place *at, const char *format, ...)
    RF_PRINTF(3);
// Reports "expected WHAT", and quotes the value that was found unless it may be a secret.
const rf_value *rf_expected(rf_checker *check, const rf_place *at, const char *what);
void rf_problem_on_line(rf_checker *check, int line, const char *text);
void rf_warn(rf_checker *check, const rf_place *at, const char *text);
bool rf_problems_full(const rf_manifests *set);
// Gives "; did you mean X?" if a candidate is close to the word, and `otherwise` if none is.
const char *rf_hint(rf_arena *arena, const char *word, const rf_value *candidates,
                    const char *otherwise);
// Reports a key that isn't one of `known`, a list of strings.
void rf_unknown_key(rf_checker *check, const rf_place *at, const rf_value *known);
void rf_unsupported_key(rf_checker *check, const rf_place *at);

// typing.c

// Converts the node to the field's type. NULL for a YAML null, and after a problem.
const rf_value *rf_typed(rf_checker *check, const rf_field *field, const rf_place *at);
// An object's mapping, which may have been written as a list of one. NULL if there is none.
const rf_node *rf_mapping_of(const rf_node *node);
// Converts an object's members, and skips the keys in `others`, which is NULL-terminated and may be
// NULL.
rf_value *rf_typed_object(rf_checker *check, const rf_field *object, const rf_place *at,
                          const char *const *others);
// Reports a tag key that is empty, or that refold or AWS reserves, and then returns false.
bool rf_check_tag_key(rf_checker *check, const rf_place *at, const char *key);

// required.c

// spec.fieldsFrom, which can supply a required field that forProvider lacks.
typedef struct {
    const rf_place *top;         // where the paths in `fields_from` start
    const rf_value *fields_from; // a typed spec.fieldsFrom
} rf_suppliers;

// Reports the required fields that the value lacks, at any depth. `initial` is the node at the same
// path in initProvider. `initial` and `suppliers` may be NULL.
void rf_check_required(rf_checker *check, const rf_field *field, const rf_place *at,
                       const rf_node *initial, const rf_suppliers *suppliers);
// Whether fieldsFrom fills the field at the path, one of its members, or an object that contains
// it.
bool rf_is_supplied(const rf_value *fields_from, const char *path);

// schema.c and defaults.c

// Checks a typed manifest, with its defaults filled in, against an XRD's schema. Pass false for
// `whole` if earlier problems made validation drop some values. Rules that would be misled by the
// gaps, such as `required`, are then skipped. `old` is the stored manifest, or NULL.
void rf_check_schema(rf_checker *check, const rf_value *schema, const rf_place *root,
                     const rf_value *manifest, const rf_value *old, bool whole);
// Fills in the schema's defaults. Subtracts each default's size from *budget, and stops once that
// is 0.
const rf_value *rf_with_defaults(rf_arena *arena, const rf_field *field, const rf_value *value,
                                 size_t *budget);

// ratchet.c

// The version of a claim or a composite that set->stored has, with today's defaults. Or NULL.
const rf_value *rf_stored_version(const rf_manifests *set, const rf_kind *kind,
                                  const rf_value *manifest);

// definitions.c, xrd_schema.c and composition.c: checks of an XRD or a Composition whose fields
// already have the right types.

void rf_check_xrd_schemas(rf_checker *check, const rf_place *root);
void rf_check_composed(rf_checker *check, const rf_place *spec, const rf_value *composition);
void rf_check_xrd(rf_checker *check, const rf_place *root, const rf_value *xrd);
void rf_check_composition(rf_checker *check, const rf_kind *kind, const rf_place *root,
                          rf_value *composition);

// usage.c

void rf_check_usage(rf_checker *check, const rf_kind *kind, const rf_place *root,
                    const rf_value *manifest);

// pipeline_steps.c

// The step, with a built-in function's input typed. `spec` is the shape of a Composition's spec.
const rf_value *rf_checked_step(rf_checker *check, const rf_field *spec, const rf_place *at,
                                const rf_value *step);
void rf_check_environment(rf_checker *check, const rf_place *at, const rf_value *environment,
                          bool takes_patches);

// shapes.c: the parts of a manifest that are the same for every kind.

// For initialising an rf_field.
#define RF_MEMBERS(members)                                                                        \
    .type = RF_FIELD_OBJECT, .fields = (members), .field_count = RF_COUNT(members)
#define RF_LIST_OF(field) .type = RF_FIELD_LIST, .element = &(field)
#define RF_WORD(text)                                                                              \
    {                                                                                              \
        .value = &(const rf_value) {                                                               \
            .type = RF_STRING, .string = (text)                                                    \
        }                                                                                          \
    }
#define RF_ONE_OF(words)                                                                           \
    .choices = &(const rf_value) {                                                                 \
        .type = RF_LIST, .count = RF_COUNT(words), .entries = (rf_entry *)(words)                  \
    }

extern const rf_field rf_string_shape, rf_metadata_shape, rf_spec_shape;
extern const rf_field rf_ref_shape, rf_refs_shape, rf_selector_shape, rf_secret_key_shape;

// object.c

// The settings of a managed resource's spec: rf_spec_shape, and for an Object some more.
const rf_field *rf_spec_shape_of(rf_arena *arena, const rf_kind *kind);
void rf_check_object_settings(rf_checker *check, const rf_kind *kind, const rf_place *at,
                              rf_value *spec);
// Checks the values of a Secret in `fields`, a typed forProvider, and quotes none.
void rf_check_held_secret(rf_checker *check, const rf_place *for_provider, const rf_value *fields);

// spec.c, fields_from.c, local.c, annotations.c, unknown_kind.c and manifest.c

void rf_check_annotations(rf_checker *check, const rf_place *metadata);
// Reports an unknown kind, at apiVersion or at kind, whichever is more likely to be the mistake.
void rf_refuse_kind(rf_checker *check, const rf_place *version_at, const rf_place *kind_at);
void rf_add_local_body(rf_checker *check, const rf_kind *kind, const rf_place *root,
                       rf_value *manifest);
const rf_value *rf_checked_spec(rf_checker *check, const rf_kind *kind, const rf_place *at);
bool rf_takes_region(const rf_kind *kind);
void rf_check_fields_from(rf_checker *check, const rf_kind *kind, const rf_place *at);
// What a mapping with an apiVersion and a kind is.
typedef enum { RF_KIND_OF_DOCUMENT, RF_KIND_OF_BASE, RF_KIND_OF_SOURCE } rf_kind_role;
// The kind that a mapping's apiVersion and kind name.
const rf_kind *rf_checked_kind(rf_checker *check, const rf_place *map, rf_kind_role role);
// False after a problem. Even then, out->key is set if it could be read.
bool rf_checked_manifest(rf_checker *check, const rf_node *document, rf_manifest *out);
// The list that holds the manifests of a List or an array. NULL for any other document.
const rf_node *rf_list_items(const rf_node *document);

// in_cluster.c

// Whether a composite controls the document. Counts it as deferred if an XRD may yet say so.
bool rf_is_composed_document(rf_manifests *set, const rf_node *document);
// Whether the mapping may name this kind, which has `in_cluster`.
bool rf_may_use_cluster_kind(rf_manifests *set, const rf_kind *kind, const rf_node *map,
                             rf_kind_role role);
void rf_add_cluster_body(rf_checker *check, const rf_kind *kind, const rf_place *root,
                         rf_value *manifest, rf_value *metadata);
void rf_check_delegation(rf_checker *check, const rf_place *root, const rf_value *delegation);

#endif
