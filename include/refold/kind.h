// Kinds, and the catalogue that holds them. A kind comes from a file in schemas/kinds/ or from a
// CompositeResourceDefinition (XRD). docs/reference/kind-files.md describes the files, whose keys
// are mostly these members' names in camelCase. A catalogue owns its kinds and all that they point
// to.
#ifndef REFOLD_KIND_H
#define REFOLD_KIND_H

#include "refold/value.h"

// A resource's "inputs" are its forProvider, with references resolved and without `region`. This
// extra input holds crossplane.io/external-name if the manifest gives one. Otherwise it holds
// metadata.name, if the kind is RF_NAMED_BY_USER.
#define RF_NAME_INPUT "_name"

// The name of the update that restarts an object, such as an EC2 instance, after refold has stopped
// it for another update.
#define RF_RESUME "resume"

// The largest manifest, in bytes of JSON. The limit leaves room in one log record for the
// resource's inputs and a diff as well.
#define RF_LARGEST_MANIFEST 262144

#define RF_XRD_ID "compositeresourcedefinition.apiextensions.crossplane.io"
#define RF_COMPOSITION_ID "composition.apiextensions.crossplane.io"
#define RF_REVISION_ID "compositionrevision.apiextensions.crossplane.io"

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

// How a field's values are compared, where different spellings can mean the same. On a list, the
// meaning applies to the items.
typedef enum {
    RF_MEANS_ITSELF,
    RF_MEANS_POLICY,   // an IAM policy document
    RF_MEANS_JSON,     // any JSON document
    RF_MEANS_PROTOCOL, // tcp is 6, all is -1
    RF_MEANS_CIDR,
    RF_MEANS_DNS_NAME,
    RF_MEANS_CASELESS,
    RF_MEANS_PATH,   // leading and repeated slashes don't count
    RF_MEANS_MEMBER, // a GCP principal, such as user:ann@example.com
    RF_MEANS_LINK,   // a Compute Engine object: its URL, or the end of it, such as its name
    RF_MEANS_TAGS,   // a map in which refold leaves alone the keys that others have set
} rf_meaning;

// The key `private`, for a field that isn't meant for secrets but often holds some, such as a
// Lambda function's environment. A value that refold reads from such a field is sealed (encrypted)
// in the journal, unless the manifest has the same value in clear.
typedef enum {
    RF_PUBLIC,
    RF_PRIVATE,
    RF_PRIVATE_URL, // only a URL with a user, a password or a query
} rf_privacy;

typedef struct {
    const char *ref, *selector; // names of the sibling fields: vpcIdRef and vpcIdSelector
    const char *to;             // "ec2.VPC", in the same cloud; refold may not support it
    const char *path; // the value's path in the target's atProvider; NULL for its external name
    bool pins;        // the cloud won't delete the target while this object refers to it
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
    // The name of the call table's update that sets the field. Fields with the same update are sent
    // in one call, and updates run in the order of their first fields. If the field is also
    // immutable, an edit replaces the object, and the update only repairs drift.
    const char *update;
    int64_t shows_within; // on a top-level field, replaces the kind's; 0 if the file gives none
    bool by_presence;     // the block turns something on even if all of its members are zero
    const rf_value *former_default; // what an earlier release used in place of `default`
    // The key `default`: the value for a create, and for the natural key, if the manifest gives
    // none. "$name" stands for metadata.name.
    const rf_value *fallback;
    // The next six members say what happens when a manifest stops setting the field; see
    // engine/diff/removal.h. With none of them, refold just stops managing the field. `reset` is
    // the value to write then. An object's reset also covers its members.
    const rf_value *reset;
    bool clears; // send "", so that the cloud or the adapter puts in its default
    bool whole;  // the update replaces the whole value, which resets any removed member
    // The name of another kind whose resources add items to this list, as iam.RolePolicy adds to a
    // Role's inlinePolicy. The other kind's natural key is this object's name and then the item's
    // name. refold leaves such items alone when it updates this list, and a reset removes only the
    // items that this manifest had.
    const char *others_add;
    // The name of another kind whose resource sets this whole field, as sqs.QueuePolicy sets a
    // Queue's policy. That kind's natural key is this object's id or ARN. While such a resource
    // exists, this field is not reset, and a manifest that gives it another value is held.
    const char *set_by;
    // The name of another kind whose object is the link that this field switches, and the members
    // of atProvider that give that kind's natural key. While a resource has that object, a change
    // to this field is held.
    const char *linked_by;
    const rf_value *link_key;
    // Sibling fields that can take this field's place, as `records` does for a DNS record's
    // `alias`. While such a sibling is set, this field is not reset.
    const rf_value *gives_way_to;
    // Sibling fields with which the create can't set this one, as a restore takes no password.
    const rf_value *after_create_with;
    // The access that the field gives, in words. If the field has no reset, the access would
    // outlast its removal from the manifest, so the resource is held.
    const char *grants;
    const char *warning; // printed when a manifest gives the field a non-zero value
    // For a top-level secret_ref field: the name of the boolean field that asks refold to generate
    // a value if the Secret has none.
    const char *generated_if;
    // The harm that updating a top-level field can do, as text for messages; see
    // engine/harm/harm.h.
    const char *interrupts; // what any change does: "stops the instance"
    const char *guards;     // what turning the field off weakens: "its permissions boundary"
    const char *retains;    // what a shorter retention loses: "its older events"
    // With `guards`: strings that mean "off", wherever they appear in the value. With `retains`:
    // the members or strings that mark a lifecycle rule as one that expires objects.
    const rf_value *weak;
    const rf_value *schema; // in an XRD's kind: the field's OpenAPI schema
    bool open;              // an object that also accepts keys beyond its `fields`
    bool required;
    bool immutable;
    bool unordered;    // a list that is a set
    bool after_create; // the create call can't set the field, so an update follows
    bool write_only;   // reads don't show it, so it is compared with the last value written
    bool local;        // only steers refold and is never compared, such as forceDestroy
    bool internal;     // manifests can't set it; refold sets a new object's to `default`
    bool sensitive;
    // Each value can belong to only one object, so writing the value takes it from any other
    // object. An example is a subnet in a network ACL's list.
    bool exclusive;
    bool in_id;         // appears in the object's id or ARN, so it can't hold a secret
    bool shared;        // another kind's read shows it, so it can't hold a secret
    bool secret_ref;    // a manifest gives {name, namespace, key}; the input is that Secret's value
    bool blocks_delete; // while the object has it set, the cloud refuses to delete it
    bool unsupported;   // only upstream has the field, so a non-zero value is refused
} rf_field;

// How refold repeats a create whose reply was lost, without making a second object.
typedef enum {
    RF_REPEAT_BY_TOKEN, // the API takes a client token
    RF_REPEAT_BY_KEY,   // the cloud refuses a second object with that name or natural key
    RF_REPEAT_BY_TAG,   // refold looks for an object that has the create's tags
    RF_REPEAT_BY_LIST,  // refold compares lists of objects from before and after the create
} rf_repeat;

// What crossplane.io/external-name holds.
typedef enum {
    RF_NAMED_BY_USER,  // the object's name; metadata.name by default
    RF_NAMED_BY_CLOUD, // an id that the cloud chose
    RF_NAMED_BY_KEY,   // nothing that can be looked up: the object is found by its key fields
} rf_naming;

typedef enum {
    RF_TAGS_NEVER,
    RF_TAGS_AT_CREATE, // refold's owner tags are set by the create, and never repaired
    RF_TAGS_ALWAYS,    // they are set by the create, and the update "tags" repairs them
} rf_tagging;

// The scope within which a natural key is unique.
typedef enum { RF_UNIQUE_IN_REGION, RF_UNIQUE_IN_ACCOUNT, RF_UNIQUE_GLOBALLY } rf_uniqueness;

// Whether a kind's resources are namespaced. With RF_SCOPE_BOTH the manifest's group decides:
// ec2.aws.m.upbound.io is namespaced, and ec2.aws.upbound.io is not. RF_SCOPE_UNKNOWN is for a
// cluster's custom kind, whose resource is namespaced if its manifest has a namespace.
typedef enum { RF_SCOPE_BOTH, RF_SCOPE_NAMESPACE, RF_SCOPE_CLUSTER, RF_SCOPE_UNKNOWN } rf_scope;

// C rules, for what the keys `checks` and `normalize` can't express. Both functions are pure, and
// either may be NULL.
typedef struct {
    const char *name;
    // Checks forProvider across fields, before references are resolved. On failure *field is the
    // path to blame.
    bool (*check)(const rf_value *for_provider, const char **field, rf_error *err);
    // Rewrites resolved inputs to one spelling, for example by dropping ports that the cloud
    // ignores.
    void (*tidy)(rf_arena *arena, rf_value *inputs);
} rf_rules;

// The key `stakes`: the harm of deleting or replacing a kind's object. The texts are inserted into
// messages.
typedef struct {
    const char *holds;  // the data that is lost with the object: "its items"
    const char *guards; // the protection that is lost: "the bucket's public access block"
    // `holds` and `guards` apply only if the object has the field `only_if` set, or set to the
    // value `is`. A policy counts as set only if it has a Deny statement. A reference counts as set
    // only if its target guards something.
    const char *only_if, *is;
    // The reference field that names this object's parent, if the object is only a setting of that
    // parent and disappears with it. An example is a BucketPolicy's `bucket`.
    const char *part_of;
    // The field that lets a delete remove whatever would block it, such as forceDestroy.
    const char *forced_by;
    // The command that cancels a scheduled deletion, with ${id} and ${region}.
    const char *rescue;
    bool restorable; // a vanished object is recreated from the manifest, without approval
    bool has_users;  // the adapter can list what uses the object (RF_TASK_USERS)
} rf_stakes;

// In the observation of a `credential` kind: the time from which a read gives a new secret.
#define RF_NEXT_REFRESH "nextRefreshTime"

typedef struct rf_definition rf_definition;
typedef struct rf_field_check rf_field_check; // an item of the key `checks`
typedef struct rf_normalizer rf_normalizer;   // an entry of the key `normalize`

typedef struct {
    const char *name, *plural;   // "Subnet", "subnets"
    const char *cloud, *service; // "aws", "ec2"
    const char *group;           // "ec2.aws.upbound.io"
    const char *id;              // "subnet.ec2.aws.upbound.io": the start of resource keys
    const char *namespaced_id;   // "subnet.ec2.aws.m.upbound.io"
    const char *about;           // one sentence
    const rf_value *versions;    // a list of strings
    const rf_value *short_names; // a list of strings, or NULL
    rf_field for_provider;       // an object
    const char *object_type;     // "ec2:subnet"; shared by kinds that manage the same objects
    const rf_value *key;         // names of the inputs that form the natural key, or NULL
    // Key fields whose values can clash without being equal, such as CIDR blocks.
    const rf_value *overlap;
    // If these key fields change, the old object is deleted before the new is made.
    const rf_value *delete_first;
    // The paths of the sizes and versions that the cloud raises but won't lower, or NULL.
    const rf_value *only_rise;
    const char *account_field; // an input that names the account, such as GCP's project
    rf_uniqueness unique_in;   // the key `uniqueIn`: region, account or world
    rf_naming naming;
    rf_repeat repeat;
    rf_tagging tagging;
    int64_t visibility; // how long reads may fail to show a new object
    // How long reads may fail to show an accepted update; 0 if that is the visibility window.
    int64_t shows_within;
    bool global;     // has no region; a manifest may still give one
    bool disposable; // holds no data and no address that others rely on
    // Has no cloud object: a read issues a short-lived secret, which the engine renews.
    bool credential;
    bool random_id;   // the cloud chooses an id that can't be derived from the manifest
    bool has_private; // some field is private
    bool listable;    // the adapter can list objects by the tag refold-log
    // A local kind, such as Secret or ProviderConfig, has no cloud object. Its `cloud` and
    // `service` are blank, and its `for_provider` describes the whole manifest apart from
    // apiVersion, kind and metadata.
    bool local;
    rf_scope scope;
    rf_stakes stakes;
    bool takes_secrets;      // some field is sensitive
    const rf_value *secrets; // names of the atProvider values that are sealed, or NULL
    // The connection Secret: {KEY: path in atProvider or the inputs}.
    const rf_value *connection;
    const rf_field_check *checks;
    const rf_normalizer *normalizers;
    size_t check_count, normalizer_count;
    const rf_rules *rules;
    const rf_value *calls;     // the call table, which only the cloud's adapter reads
    const rf_value *discovery; // the key `discover`, or NULL: see engine/discover/rules.h

    // A kind of the worker's cluster, such as Deployment, which is made on demand: see
    // engine/catalog/cluster_kinds.h. Its manifests are plain objects, and it is otherwise an
    // Object.
    bool in_cluster;
    rf_field references; // of such a kind: its fields, at any depth, that can name refold's kinds

    // The rest is set only for a kind that an XRD defines. Such a kind is also `local`.
    const rf_definition *definition;
    const rf_field *bodies; // a `for_provider` for each of the kind's versions
    bool claim;
} rf_kind;

// What a catalogue knows of an XRD.
struct rf_definition {
    const char *key, *manifest;
    const rf_value *spec;
    const rf_kind *composite, *claim; // the claim may be NULL
    // Why validation would refuse the XRD today, or NULL. Release 0.1 admitted schemas with rules
    // that refold can't enforce.
    const char *fault;
    // The offset of the request that applied the XRD, or RF_NONE.
    int64_t rank;
    // The XRD was deleted. Its kinds still describe old resources, but no new manifest can use
    // them.
    bool gone;
};

typedef struct rf_catalog rf_catalog;

typedef struct {
    const char *name; // for errors
    rf_bytes text;
} rf_kind_source;

// Finds the C rules that a kind's `rules` key names, or gives NULL. The rules live in the adapters,
// which the catalogue may not depend on, so whoever creates a catalogue passes this function in.
typedef const rf_rules *rf_rules_lookup(const char *name);

// The catalogue of the compiled-in kinds. Pass rf_rules_named from refold/cloud.h. The call can't
// fail, since the build has checked every kind. Each kind is parsed on first use. Threads may share
// a catalogue as long as none of them defines an XRD or a Composition.
rf_catalog *rf_catalog_builtin(rf_rules_lookup *rules_named);
// Parses and checks all the sources at once. `rules_named` may be NULL if no kind names rules.
rf_catalog *rf_catalog_new(const rf_kind_source *sources, size_t count,
                           rf_rules_lookup *rules_named, rf_error *err);
void rf_catalog_free(rf_catalog *catalog);

const rf_definition *rf_definition_at(const rf_catalog *catalog, const char *key); // NULL if gone
// Whether an XRD once defined the kind, and no XRD does now.
bool rf_kind_is_gone(const rf_kind *kind);
// Whether an XRD may define kinds in the apiVersion's group. False for the groups of providers,
// Crossplane and Kubernetes.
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

// The next three give NULL if the catalogue lacks the kind.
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
// The value of a field whose default is "$name": metadata.name, with any suffix that the inputs
// call for.
const char *rf_default_name(rf_arena *arena, const rf_kind *kind, const rf_field *field,
                            const char *name, const rf_value *inputs);

#endif
