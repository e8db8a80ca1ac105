// A kind's call table: which API calls create, read, update and delete its objects.
//
// The table is the `calls` key of the kind's file, laid over the defaults in its service's file.
// docs/reference/call-tables.md describes each key; the members here have the same names.
//
// Three words recur. An "item" is one object as the cloud's API shows it. A "template" is a value
// in which "$name" and "${name}" stand for variables. A "source" is a path in an item, or a
// template.
#ifndef ADAPTERS_CLOUD_TABLE_TABLE_H
#define ADAPTERS_CLOUD_TABLE_TABLE_H

#include "refold/kind.h"

typedef struct rf_dialect rf_dialect;
typedef struct rf_hooks rf_hooks;
typedef struct rf_lookup rf_lookup;
typedef struct rf_operation rf_operation;

// Named forms, each private to its file in adapters/cloud/forms/.
typedef struct rf_alternative rf_alternative;
typedef struct rf_attachment rf_attachment;
typedef struct rf_changed_only rf_changed_only;
typedef struct rf_corrections rf_corrections;
typedef struct rf_delta rf_delta;
typedef struct rf_denied rf_denied;
typedef struct rf_discovery_lists rf_discovery_lists; // private to interpreter/discover.c
typedef struct rf_first_steps rf_first_steps;
typedef struct rf_parts rf_parts;
typedef struct rf_other_creates rf_other_creates;
typedef struct rf_picks rf_picks;
typedef struct rf_respellings rf_respellings;
typedef struct rf_setting rf_setting;
typedef struct rf_sweep rf_sweep;
typedef struct rf_switches rf_switches;
typedef struct rf_token_record rf_token_record;

#define RF_ARRAY(type)                                                                             \
    struct {                                                                                       \
        const type *items;                                                                         \
        size_t count;                                                                              \
    }

// Visits an RF_ARRAY by pointer: `RF_EACH_OF(update, table->updates) use(update->name);`
#define RF_EACH_OF(each, array)                                                                    \
    for (__typeof__(*(array).items) *each = (array).items;                                         \
         (each) && (each) < (array).items + (array).count; (each)++)

// One API call.
typedef struct {
    const char *call;     // NULL if the table has no such step
    const rf_value *with; // a template for the parameters; NULL to send the table's `target`
    const char *where;    // the step's place in the file, for errors: "calls.also[1]"
} rf_call_spec;

// A call that a kind may make.
typedef struct {
    const char *api, *call;
    const rf_value *for_fields; // it is made only if one of these inputs is set; NULL for always
} rf_named_call;

// An error code that a write foresees, and what to tell the user about it.
typedef struct {
    const char *code, *advice;
    bool passes; // the refusal may end by itself, so the write is tried again soon
} rf_blocked;

// How one call reads many objects.
typedef struct {
    const char *by;     // "id" or a key field, whose values form $batch; NULL for no batching
    const char *member; // the path of that value in an item
    const rf_value *with;
    size_t size;
} rf_batching;

// A call other than the read that lists all of the kind's objects, for sweeps.
typedef struct {
    rf_call_spec request;
    const char *items;  // the path of the list in the reply
    const char *member; // the path of an item's name
    const char *name;   // a template for this object's name there
} rf_listing;

typedef struct {
    rf_call_spec request;
    rf_listing list;
    const rf_lookup *lookup;
    const rf_value *by_key; // the parameters while the object has no id
    const rf_value *items;  // paths in the reply; NULL for the whole reply
    const char *lift, *within;
    bool any_name; // the call takes other names than the id, so the item's id isn't compared
    const rf_value *match; // {PATH: template}: the values that identify this object's item
    rf_batching batch;
    const char *filters; // the parameter that takes tag filters
    size_t page_size;    // of a search by tag; 0 if the call has no pages
} rf_read_step;

// A further read of an object that has been found: an entry of `also` or of `extras`. Those of
// `lookups` have the same shape as the latter.
typedef struct {
    rf_call_spec request;
    const rf_value *empty; // error codes that mean "nothing is set"
    // In `also`.
    const rf_value *for_fields;
    rf_batching batch;
    bool just_tags;
    const char
        *for_each; // a list in the item, with a call for each entry; then `name` and `at` apply
    // In `extras`: the name in atProvider, and the path of its value in the reply.
    const char *name, *at;
} rf_further_read;

// An entry of `ready`, `pending`, `failed` or `gone`.
typedef struct {
    const char *path;
    const rf_value *values; // a list of strings; NULL matches any value but zero
    const rf_value *words;  // in place of `values`: {VALUE: what the state means}
    const char *reason;     // in `failed` and `gone`: the path of the cloud's explanation
} rf_state_test;

typedef RF_ARRAY(rf_state_test) rf_state_tests;

// An entry of `substrings`: a variable that is a part of another's text.
typedef struct {
    const char *name, *of;
    const rf_value *part; // patterns
} rf_substring;

// The key `settling`: failed states that are only pending while the object is new.
typedef struct {
    rf_state_tests states;
    const char *since; // the path of the item's creation time
    int64_t period;
} rf_settling;

// The keys `items`, `only` and `except`, which choose entries from a list.
typedef struct {
    const rf_value *items; // the paths of the entries; NULL to test the object itself
    // Both are lists of tests, all of which an entry must pass. A test is {PATH: values}, and is
    // passed if any one path has one of its values.
    const rf_value *only, *except;
} rf_selection;

// An entry of `delete.users`: things that would make the cloud refuse the delete.
typedef struct {
    const rf_value *unless;
    rf_call_spec list; // without a call, the users are in the object's own item
    bool one_page;
    rf_selection selection;
    const char *what, *name, *id;
    const rf_value *alias;
    bool idle;
    rf_call_spec unlink;         // the call with which the delete frees the object from this user
    const rf_value *unlink_each; // {PARAMETER: source in the user's entry}
    // If `interfaces` is set, it names a filter of DescribeNetworkInterfaces, and `of` is the
    // source of the filter's value. The users are then the owners of the matching network
    // interfaces.
    const char *interfaces, *of;
    bool only_public;
} rf_users_step;

// A create, an update or a delete.
typedef struct {
    rf_call_spec request;
    rf_blocked blocked;
    // The key `failure`: the paths at which a reply with a good status reports an error.
    const char *failure_code, *failure_message;
    // The path in the request of the object that takes the fields. NULL for the request itself.
    const char *into;
    const char *mask; // of an update: the path of the parameter that names the members sent
    const rf_corrections *corrections;
    // Of an update or a delete: the object is read first, because the call or one of its forms
    // needs $item, or because the call would succeed on a missing object.
    bool reads_first;
    bool about_part; // the call's "not found" doesn't show that the object itself is absent
    const rf_first_steps *first;
    // Of a create.
    const char *id;          // the new id's source in the reply; NULL if the table's `id` serves
    bool overwrites;         // the call succeeds on an existing object, so a read goes first
    rf_call_spec undelete;   // made instead if a read shows the object in a `gone` state
    const char *birth;       // a source in the create's reply
    const rf_value *secrets; // {NAME in atProvider: source}: what only the create's reply shows
    const rf_value *decoded; // the same, for text that the reply has in base64
    // Of an update.
    const char *name;
    const char *clear; // the call to make instead when all of the update's fields are zero
    const rf_attachment *attachment; // in place of `request`
    const rf_delta *delta;
    const rf_alternative *alternative;
    const rf_changed_only *changed_only;
    const rf_parts *parts;
    bool keep_fields;
    // Of a delete.
    const rf_value *kept_by;  // inputs, such as skipDestroy, with which the object stays
    rf_state_tests under_way; // the states in which the cloud is deleting the object already
    RF_ARRAY(rf_users_step) users;
} rf_write_step;

// How a service spells tags. The defaults are filled in.
typedef struct {
    const char *field; // the name of the kind's field with `update: tags`, or NULL
    const char *member;
    const char *read, *create;  // paths in an item and in the create; NULL if they aren't there
    const char *type, *type_at; // the resource type that a create names beside its tags, and where
    bool map;
    const char *key, *value; // the members of a pair, unless `map`
    const char *set, *remove;
    rf_write_step put; // one call that writes all tags, in place of `set` and `remove`
    bool merges;       // `put` gets only the tags that differ, with null for each that goes
    const char *keys;  // the parameter that lists the keys to remove
    const rf_value *with;
    size_t most;
    size_t per_call; // the most that one call sets or removes
    bool listed;
} rf_tag_style;

typedef enum { RF_IN_CREATE, RF_IN_READ, RF_IN_UPDATE, RF_IN_DELETE, RF_USAGE_COUNT } rf_usage;

// Where a field is in requests and replies. It comes from the field's `aws` or `gcp` key.
typedef struct rf_mapping {
    const rf_field *field;
    // The field's path for each use. NULL where the field isn't sent or read.
    const char *member[RF_USAGE_COUNT];
    bool text, single;
    const rf_value *part;      // patterns: a read shows the field within a longer text
    bool omit_zero;            // a zero value isn't sent
    bool json, base64, commas; // the field's text is a document, bytes or a list in the API
    // The mapping that takes this one's place while the field `variant_by` has that value.
    const struct rf_mapping *variant;
    const char *variant_by;
    const rf_value *variant_for;
    const char *pair_key; // the member that holds `pair`
    const char *pair;     // the member is a list of {Key, Value}, and this is the field's Key
    const rf_value *otherwise;
    const rf_value *when_empty; // a template for what an update sends in place of ""
    const char *prefix;         // a template for the prefix that completes a short name
    const rf_value *spellings;  // the key `as`: {the field's value as text: the API's value}
    const char *switched_by;    // the API's member that says whether a block is there
    const char *keyed_by;       // the API holds a list as a map, by this member of each item
    bool keeps_key;             // with `keyed_by`: the map's values have that member too
    const char *pairs; // the API holds a map as a list of pairs, with the key in this member
    const struct rf_mapping *element; // of a list
    const struct rf_mapping *parts;   // of an object: one for each of its fields
} rf_mapping;

// The key `attributes`: see forms/attributes.c.
typedef struct {
    const char *map;          // the map's path in an item and in requests
    const char *set;          // the call that sets one attribute, or NULL
    const char *name, *value; // that call's parameters
} rf_attribute_map;

// A table borrows values from its kind. The rest of it lives in the arena that it was parsed into.
typedef struct {
    const rf_kind *kind;
    const rf_dialect *dialect;
    const rf_hooks *hooks; // never NULL
    const char *api;       // the name of the service's API table
    bool camel_case, encodes_policies;
    bool protobuf_json, patch, retry_not_found;
    const char *cloud_form; // for the dialect's own use: see rf_dialect.read_forms

    const rf_value *variables; // {NAME: template, or a list of which the first with a value counts}
    const rf_value *needs;     // {VARIABLE: the message that refuses a task if it has no value}
    size_t shortest_token;     // $token is padded to this length
    RF_ARRAY(rf_substring) substrings;
    const rf_value *target;
    const char *id, *birth, *made, *shows_token; // sources
    const rf_value *locator;
    const rf_value *status; // {NAME in atProvider: source}
    rf_state_tests ready, pending, failed, gone;
    rf_settling settling;
    const rf_picks *picks;
    const rf_switches *switches;
    const char *queued; // a path in the item
    const rf_respellings *respellings;
    const rf_sweep *sweep;
    const rf_token_record *token_record;

    rf_write_step create;
    const rf_other_creates *other_creates;
    rf_read_step read;
    RF_ARRAY(rf_further_read) also, extras, lookups;
    RF_ARRAY(rf_write_step) updates;
    rf_write_step remove; // the key `delete`
    rf_tag_style tags;
    rf_attribute_map attributes;
    const rf_setting *setting;
    const rf_denied *denied;
    const rf_discovery_lists *discovery; // the kind's `discover.list`, or NULL
    // Set by a form that replaces the single read. A `fetch` hook wins over it.
    bool (*form_fetch)(rf_operation *op, const rf_value **item);
    rf_call_spec operation;        // asks about the long-running operation $operation
    RF_ARRAY(rf_mapping) mappings; // one for each field of forProvider, in the same order
} rf_table;

// The name of the API table that has this call.
const char *rf_table_api_of(const rf_table *table, rf_arena *arena, const char *call);

#endif
