// The fields that every manifest has, such as metadata and providerConfigRef, described as
// rf_fields.
#include "engine/manifest/checker.h"

#define OBJECT(members)                                                                            \
    .type = RF_FIELD_OBJECT, .fields = (members), .field_count = RF_COUNT(members)
#define LIST_OF(field) .type = RF_FIELD_LIST, .element = &(field)
#define STRING_MAP .type = RF_FIELD_MAP, .element = &rf_string_shape
#define WORD(text)                                                                                 \
    {                                                                                              \
        .value = &(const rf_value) {                                                               \
            .type = RF_STRING, .string = (text)                                                    \
        }                                                                                          \
    }
#define ONE_OF(words)                                                                              \
    .choices = &(const rf_value) {                                                                 \
        .type = RF_LIST, .count = RF_COUNT(words), .entries = (rf_entry *)(words)                  \
    }

static const rf_entry resolutions[] = {WORD("Required"), WORD("Optional")};
static const rf_entry resolves[] = {WORD("Always"), WORD("IfNotPresent")};
static const rf_entry deletion_policies[] = {WORD("Delete"), WORD("Orphan")};
static const rf_entry config_kinds[] = {WORD("ProviderConfig"), WORD("ClusterProviderConfig")};
static const rf_entry actions[] = {WORD("Observe"), WORD("Create"),         WORD("Update"),
                                   WORD("Delete"),  WORD("LateInitialize"), WORD("*")};

const rf_field rf_string_shape = {.type = RF_FIELD_STRING};

static const rf_field policy[] = {
    {"resolution", ONE_OF(resolutions)},
    {"resolve", ONE_OF(resolves)},
};

static const rf_field ref[] = {
    {"name", .required = true},
    {"namespace", .type = RF_FIELD_STRING},
    {"policy", OBJECT(policy)},
};

static const rf_field selector[] = {
    {"matchControllerRef", .type = RF_FIELD_BOOLEAN},
    {"matchLabels", STRING_MAP},
    {"namespace", .type = RF_FIELD_STRING},
    {"policy", OBJECT(policy)},
};

const rf_field rf_ref_shape = {OBJECT(ref)};
const rf_field rf_refs_shape = {LIST_OF(rf_ref_shape)};
const rf_field rf_selector_shape = {OBJECT(selector)};

static const rf_field owner[] = {
    {"apiVersion", .required = true},
    {"kind", .required = true},
    {"name", .required = true},
    {"uid", .type = RF_FIELD_STRING},
    {"controller", .type = RF_FIELD_BOOLEAN},
    {"blockOwnerDeletion", .type = RF_FIELD_BOOLEAN},
};
static const rf_field owner_shape = {OBJECT(owner)};

static const rf_field metadata[] = {
    {"labels", STRING_MAP},
    {"annotations", STRING_MAP},
    {"ownerReferences", LIST_OF(owner_shape)},
};

const rf_field rf_metadata_shape = {OBJECT(metadata)};

static const rf_field config_ref[] = {
    {"name", .required = true},
    {"kind", ONE_OF(config_kinds)},
    {"policy", OBJECT(policy)},
};

static const rf_field secret_ref[] = {
    {"name", .required = true},
    {"namespace", .type = RF_FIELD_STRING},
};

static const rf_field secret_key[] = {
    {"name", .required = true},
    {"namespace", .type = RF_FIELD_STRING},
    {"key", .required = true},
};

const rf_field rf_secret_key_shape = {OBJECT(secret_key)};

static const rf_field source[] = {
    {"apiVersion", .type = RF_FIELD_STRING},
    {"kind", .type = RF_FIELD_STRING},
    {"name", .type = RF_FIELD_STRING},
    {"namespace", .type = RF_FIELD_STRING},
    {"matchLabels", STRING_MAP},
};

static const rf_field flow[] = {
    {"toField", .required = true},     {"from", OBJECT(source), .required = true},
    {"fieldPath", .required = true},   {"format", .type = RF_FIELD_STRING},
    {"join", .type = RF_FIELD_STRING},
};
static const rf_field flow_shape = {OBJECT(flow)};

static const rf_field spec[] = {
    {"providerConfigRef", OBJECT(config_ref)},
    {"providerRef", OBJECT(config_ref)},
    {"deletionPolicy", ONE_OF(deletion_policies)},
    {"managementPolicies", LIST_OF(rf_string_shape), ONE_OF(actions)},
    {"writeConnectionSecretToRef", OBJECT(secret_ref)},
    {"publishConnectionDetailsTo", .unsupported = true},
    {"fieldsFrom", LIST_OF(flow_shape)},
};

const rf_field rf_spec_shape = {OBJECT(spec)};
