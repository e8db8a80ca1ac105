// Kinds, as loaded from schemas/kinds/ or defined by an XRD. docs/reference/kind-files.md describes
// the files, whose keys are these members' names in camelCase. Everything here is owned by its
// catalogue.
#ifndef REFOLD_KIND_H
#define REFOLD_KIND_H

#include "refold/value.h"

// Inputs are forProvider with references resolved and without `region`. They also hold the name
// of a kind with RF_NAMED_BY_USER, or else the external name where the manifest gives one.
#define RF_NAME_INPUT "_name"

// The update that starts an object again after refold has stopped it for another update.
#define RF_RESUME "resume"

// In bytes of JSON. It leaves room in one log record for the inputs and a difference too.
#define RF_LARGEST_MANIFEST 262144

#define RF_XRD_ID "compositeresourcedefinition.apiextensions.crossplane.io"
#define RF_COMPOSITION_ID "composition.apiextensions.crossplane.io"

typedef enum {
    RF_FIELD_STRING,
    RF_FIELD_INTEGER,
    RF_FIELD_NUMBER,
    RF_FIELD_BOOLEAN,
    RF_FIELD_LIST,
    RF_FIELD_MAP,
    RF_FIELD_OBJECT, // a manifest may also write it as a list of one
    RF_FIELD_ANY,    // kept as it is written
} rf_field_type;

// What a value means, where that is less than its spelling. On a list it applies to the items.
typedef enum {
    RF_MEANS_ITSELF,
    RF_MEANS_POLICY,   // an IAM policy document
    RF_MEANS_JSON,     // any JSON document
    RF_MEANS_PROTOCOL, // tcp is 6, all is -1
    RF_MEANS_CIDR,
    RF_MEANS_DNS_NAME,
    RF_MEANS_CASELESS,
    RF_MEANS_MEMBER, // a GCP member address
    RF_MEANS_TAGS,   // a map in which keys that others set are left alone
} rf_meaning;

// Whether people put secrets in a field that is not meant for them: the key `private`. What is read
// there is sealed, unless the manifest gives it in clear.
typedef enum {
    RF_PUBLIC,
    RF_PRIVATE,
    RF_PRIVATE_URL, // only a URL with a user, a password or a query
} rf_privacy;

typedef struct {
    const char *ref, *selector; // sibling fields: vpcIdRef or subnetIdRefs, and the selector
    const char *to;             // "ec2.VPC", in the same cloud; may not be in the catalogue
    const char *path;           // under the target's atProvider; NULL for its external name
    bool pins;                  // the cloud won't delete the target while this refers to it
} rf_reference;

typedef struct rf_field {
    const char *name;
    rf_field_type type;
    const struct rf_field *element; // of a list or a map
    const struct rf_field *fields;  // of an object, in the file's order
    size_t field_count;
    const rf_value *choices; // the allowed values, or NULL
    rf_meaning meaning;
    rf_privacy privacy;
    const rf_reference *reference;
    // The name of the update that sets it. Fields with one name go in one intent, and updates are
    // taken in the order of their first fields. An immutable field with an update is replaced
    // when it is edited, and repaired by the update when it drifts.
    const char *update;
    // The key `default`: used for a create, and for the key, when the manifest has no value.
    // "$name" stands for metadata.name.
    const rf_value *fallback;
    // What removing it from the manifest asks for; see engine/diff/removal.h. A block's reset also
    // serves for its members. With none of these, it only stops being managed.
    const rf_value *reset;
    bool clears; // removal sends "", for which the cloud or the adapter puts in a default
    bool whole;  // its update replaces it, so to write it again resets what was removed from it
    // The kind whose resources add to this list: "iam.RolePolicy". Its key is this object's name
    // and then the item's. The list leaves their items alone, and its reset takes out only its own.
    const char *others_add;
    const rf_value *gives_way_to; // siblings that take its place, so that it needs no reset
    const char *grants;           // what it allows, in words: without a reset, its removal is held
    const char *warning;          // told to whoever gives it a value that isn't zero
    // Of a top-level secret_ref: the boolean field that asks for a value where the Secret has none.
    const char *generated_if;
    // What an update of it can harm, in words; see engine/harm/harm.h. Top-level fields only.
    const char *interrupts; // any change: "stops the instance"
    const char *guards;     // a change that weakens it: "its permissions boundary"
    const char *retains;    // a shorter time, or a rule that expires sooner: "its older events"
    const rf_value *weak;   // strings, anywhere in a guard's value, that mean that it is off. With
                            // `retains`, the members or strings of a rule that expires objects
    const rf_value *schema; // in an XRD's kind: the OpenAPI schema, which has its limits
    bool open;              // an object that also takes keys that it doesn't name
    bool required;
    bool immutable;
    bool unordered;    // a list that is a set
    bool after_create; // a create can't set it, so an update follows
    bool write_only;   // reads don't show it: compared with what was last written
    bool local;        // steers refold and is never compared, such as forceDestroy
    bool internal;     // not for manifests: a created object is brought to its `default`
    bool sensitive;
    bool exclusive;     // one object has each value, so to write it takes it from another
    bool in_id;         // shows in the object's id or ARN, so it can't be kept secret
    bool shared;        // another kind's read shows it, so it can't be kept secret either
    bool secret_ref;    // a manifest gives {name, namespace, key}; the input is that Secret's value
    bool blocks_delete; // while the object has it set, the cloud refuses to delete it
    bool unsupported;   // upstream has it and refold doesn't: refused by name unless it is zero
} rf_field;

// How a create is safely repeated.
typedef enum {
    RF_REPEAT_BY_TOKEN, // the API takes a client token
    RF_REPEAT_BY_KEY,   // a name or natural key keeps it unique
    RF_REPEAT_BY_TAG,   // only its tags find it again
    RF_REPEAT_BY_LIST,  // only a list from before and after
} rf_repeat;

// What crossplane.io/external-name holds.
typedef enum {
    RF_NAMED_BY_USER,  // the object's name; metadata.name by default
    RF_NAMED_BY_CLOUD, // an id that the cloud chose
    RF_NAMED_BY_KEY,   // nothing that can be looked up: the object is found by its key fields
} rf_naming;

typedef enum {
    RF_TAGS_NEVER,
    RF_TAGS_AT_CREATE, // refold's tags go on at creation and are not kept up
    RF_TAGS_ALWAYS,    // and the update "tags" repairs them
} rf_tagging;

// Within what a key is unique.
typedef enum { RF_UNIQUE_IN_REGION, RF_UNIQUE_IN_ACCOUNT, RF_UNIQUE_GLOBALLY } rf_uniqueness;

// Where a kind's resources live. With RF_SCOPE_BOTH, the group says which.
typedef enum { RF_SCOPE_BOTH, RF_SCOPE_NAMESPACE, RF_SCOPE_CLUSTER } rf_scope;

// What doesn't fit a kind's file. Pure; either function may be NULL.
typedef struct {
    const char *name;
    // Checks forProvider across fields, before references are resolved. On failure *field is the
    // path to blame.
    bool (*check)(const rf_value *for_provider, const char **field, rf_error *err);
    // Brings resolved inputs that mean the same to one form, such as by dropping ignored ports.
    void (*tidy)(rf_arena *arena, rf_value *inputs);
} rf_rules;

// What is at stake when a kind's object goes: the key `stakes`. The texts complete a sentence.
typedef struct {
    const char *holds;  // it is stateful: "its items"
    const char *guards; // it keeps something out or safe: "the bucket's public access block"
    // Those count only where this field of the object is set; with `is`, to that value. A policy
    // must have a Deny statement, and a reference must be to a resource that guards.
    const char *only_if, *is;
    // The reference to the object that this one is a setting of, and so goes with.
    const char *part_of;
    const char *forced_by; // the field with which a delete clears away what would block it
    const char *rescue; // the command that calls off a scheduled deletion, with ${id} and ${region}
    bool restorable;    // its manifest has all that it needs, so one that vanishes is made again
    bool has_users;     // its adapter answers RF_TASK_USERS
} rf_stakes;

typedef struct rf_definition rf_definition;
typedef struct rf_field_check rf_field_check; // an item of the key `checks`
typedef struct rf_normalizer rf_normalizer;   // an entry of the key `normalize`

typedef struct {
    const char *name, *plural;    // "Subnet", "subnets"
    const char *cloud, *service;  // "aws", "ec2"
    const char *group;            // "ec2.aws.upbound.io"
    const char *id;               // "subnet.ec2.aws.upbound.io": how its resources' keys start
    const char *namespaced_id;    // "subnet.ec2.aws.m.upbound.io"
    const char *about;            // one sentence
    const rf_value *versions;     // a list of strings
    const rf_value *short_names;  // the same, or NULL
    rf_field for_provider;        // an object
    const char *object_type;      // "ec2:subnet"; shared by kinds that manage the same objects
    const rf_value *key;          // names of the inputs that form the natural key, or NULL
    const rf_value *overlap;      // key fields where two keys can clash without being equal
    const rf_value *delete_first; // key fields whose change deletes the old object first
    const char *account_field;    // an input that names the account, such as GCP's project
    rf_uniqueness unique_in;      // the key `uniqueIn`: region, account or world
    rf_naming naming;
    rf_repeat repeat;
    rf_tagging tagging;
    int64_t visibility; // how long a new object may stay unseen
    bool global;        // has no region; a manifest may still give one
    bool disposable;    // holds no data and no address that others rely on
    bool random_id;     // the cloud chooses its id, which no name of the user's spells
    bool has_private;   // some field is private
    bool listable;      // its adapter can list objects by the tag refold-log
    // From schemas/local/: it has no cloud object, `cloud` and `service` are blank, and
    // `for_provider` describes the whole manifest beyond its apiVersion, kind and metadata.
    bool local;
    rf_scope scope;
    rf_stakes stakes;
    bool takes_secrets;         // some field is sensitive
    const rf_value *secrets;    // names of the atProvider values that are sealed, or NULL
    const rf_value *connection; // its connection Secret: {KEY: path in atProvider or the inputs}
    const rf_field_check *checks;
    const rf_normalizer *normalizers;
    size_t check_count, normalizer_count;
    const rf_rules *rules;
    const rf_value *calls; // for the cloud's adapter; the engine never looks inside

    // Of a kind that an XRD defines, which is also `local`. NULL for any other.
    const rf_definition *definition;
    const rf_field *bodies; // `for_provider` for each of its versions
    bool claim;
} rf_kind;

// What a catalogue knows of an XRD.
struct rf_definition {
    const char *key, *manifest;
    const rf_value *spec;
    const rf_kind *composite, *claim; // the claim may be NULL
    const char *fault; // of one that 0.1 admitted: why it would be refused now, or NULL
    int64_t rank;
    bool gone; // deleted: its kinds still name old resources, but fit no manifest
};

typedef struct rf_catalog rf_catalog;

typedef struct {
    const char *name; // for errors
    rf_bytes text;
} rf_kind_source;

// Finds the C rules that a kind's `rules` key names, or gives NULL. The catalogue is below the
// adapters, so its creator hands this in.
typedef const rf_rules *rf_rules_lookup(const char *name);

// The compiled-in kinds, with rf_rules_named from refold/cloud.h. It can't fail, since the build
// has checked every kind, and it parses a kind only on first use. Threads may share a catalogue as
// long as none of them defines an XRD or a Composition.
rf_catalog *rf_catalog_builtin(rf_rules_lookup *rules_named);
// Parses and checks all the sources at once. `rules_named` may be NULL if no kind names rules.
rf_catalog *rf_catalog_new(const rf_kind_source *sources, size_t count,
                           rf_rules_lookup *rules_named, rf_error *err);
void rf_catalog_free(rf_catalog *catalog);

const rf_definition *rf_definition_at(const rf_catalog *catalog, const char *key); // NULL if gone
// Whether it was an XRD's, and is no longer.
bool rf_kind_is_gone(const rf_kind *kind);
// Whether an XRD could define kinds in that group: it isn't a provider's or Kubernetes' own.
bool rf_may_be_defined(const char *api_version);

typedef struct {
    const char *name, *plural, *group, *id; // as in rf_kind
} rf_kind_name;

// Kinds from files come first, then those of XRDs. rf_catalog_at parses the kind, so a loop over
// the whole catalogue should use rf_catalog_name_at if it can.
size_t rf_catalog_size(const rf_catalog *catalog);
const rf_kind *rf_catalog_at(const rf_catalog *catalog, size_t position);
rf_kind_name rf_catalog_name_at(const rf_catalog *catalog, size_t position);
// The kinds whose name, plural or short name is the lower-case word, followed by NULL.
const rf_kind *const *rf_kinds_named(rf_arena *arena, const rf_catalog *catalog, const char *word);

// These give NULL for a kind that isn't there.
const rf_kind *rf_kind_of_key(const rf_catalog *catalog, const char *resource_key);
// Takes any served version, and the namespaced and legacy groups.
const rf_kind *rf_kind_of_manifest(const rf_catalog *catalog, const char *api_version,
                                   const char *kind);
const rf_kind *rf_kind_of_reference(const rf_catalog *catalog, const rf_kind *from, const char *to);
// "KIND.GROUP" in lower case, whether or not there is such a kind.
const char *rf_kind_id(rf_arena *arena, const char *api_version, const char *kind);
bool rf_is_namespaced(const rf_kind *kind, const char *api_version);
const rf_field *rf_field_named(const rf_field *object, const char *name);

// "KIND.GROUP/NAME" or "KIND.GROUP/NAMESPACE/NAME". A blank namespace means cluster scope.
const char *rf_resource_key(rf_arena *arena, const rf_kind *kind, const char *namespace,
                            const char *name);
// For people: "Subnet/core-a", or "Subnet/NAMESPACE/core-a".
const char *rf_resource_label(rf_arena *arena, const rf_catalog *catalog, const char *key);

// Runs the kind's C rules and then its `checks` on a manifest's forProvider, before references are
// resolved. On failure *field is the path to blame, or is left as it was.
bool rf_kind_check(const rf_kind *kind, const rf_value *for_provider, const char **field,
                   rf_error *err);
// Applies the kind's `normalize` section and then its C rules to resolved inputs.
void rf_kind_normalize(rf_arena *arena, const rf_kind *kind, rf_value *inputs);

#endif
