// The fields that every manifest has, such as metadata and providerConfigRef, described as
// rf_fields.
#include "engine/manifest/checker.h"

#define STRING_MAP .type = RF_FIELD_MAP, .element = &rf_string_shape

static const rf_entry resolutions[] = {RF_WORD("Required"), RF_WORD("Optional")};
static const rf_entry resolves[] = {RF_WORD("Always"), RF_WORD("IfNotPresent")};
static const rf_entry deletion_policies[] = {RF_WORD("Delete"), RF_WORD("Orphan")};
static const rf_entry config_kinds[] = {RF_WORD("ProviderConfig"),
                                        RF_WORD("ClusterProviderConfig")};
static const rf_entry actions[] = {RF_WORD("Observe"), RF_WORD("Create"),         RF_WORD("Update"),
                                   RF_WORD("Delete"),  RF_WORD("LateInitialize"), RF_WORD("*")};

const rf_field rf_string_shape = {.type = RF_FIELD_STRING};

static const rf_field policy[] = {
    {"resolution", RF_ONE_OF(resolutions)},
    {"resolve", RF_ONE_OF(resolves)},
};

static const rf_field ref[] = {
    {"name", .required = true},
    {"namespace", .type = RF_FIELD_STRING},
    {"policy", RF_MEMBERS(policy)},
};

static const rf_field selector[] = {
    {"matchControllerRef", .type = RF_FIELD_BOOLEAN},
    {"matchLabels", STRING_MAP},
    {"namespace", .type = RF_FIELD_STRING},
    {"policy", RF_MEMBERS(policy)},
};

const rf_field rf_ref_shape = {RF_MEMBERS(ref)};
const rf_field rf_refs_shape = {RF_LIST_OF(rf_ref_shape)};
const rf_field rf_selector_shape = {RF_MEMBERS(selector)};

static const rf_field owner[] = {
    {"apiVersion", .required = true},
    {"kind", .required = true},
    {"name", .required = true},
    {"uid", .type = RF_FIELD_STRING},
    {"controller", .type = RF_FIELD_BOOLEAN},
    {"blockOwnerDeletion", .type = RF_FIELD_BOOLEAN},
};
static const rf_field owner_shape = {RF_MEMBERS(owner)};

static const rf_field metadata[] = {
    {"labels", STRING_MAP},
    {"annotations", STRING_MAP},
    {"ownerReferences", RF_LIST_OF(owner_shape)},
};

const rf_field rf_metadata_shape = {RF_MEMBERS(metadata)};

static const rf_field config_ref[] = {
    {"name", .required = true},
    {"kind", RF_ONE_OF(config_kinds)},
    {"policy", RF_MEMBERS(policy)},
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

const rf_field rf_secret_key_shape = {RF_MEMBERS(secret_key)};

static const rf_field source[] = {
    {"apiVersion", .type = RF_FIELD_STRING},
    {"kind", .type = RF_FIELD_STRING},
    {"name", .type = RF_FIELD_STRING},
    {"namespace", .type = RF_FIELD_STRING},
    {"matchLabels", STRING_MAP},
};

static const rf_field flow[] = {
    {"toField", .required = true},     {"from", RF_MEMBERS(source), .required = true},
    {"fieldPath", .required = true},   {"format", .type = RF_FIELD_STRING},
    {"join", .type = RF_FIELD_STRING},
};
static const rf_field flow_shape = {RF_MEMBERS(flow)};

static const rf_field spec[] = {
    {"providerConfigRef", RF_MEMBERS(config_ref)},
    {"providerRef", RF_MEMBERS(config_ref)},
    {"deletionPolicy", RF_ONE_OF(deletion_policies)},
    {"managementPolicies", RF_LIST_OF(rf_string_shape), RF_ONE_OF(actions)},
    {"writeConnectionSecretToRef", RF_MEMBERS(secret_ref)},
    {"publishConnectionDetailsTo", .unsupported = true},
    {"fieldsFrom", RF_LIST_OF(flow_shape)},
};

const rf_field rf_spec_shape = {RF_MEMBERS(spec)};
