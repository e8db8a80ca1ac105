// Lists the hooks and rules that GCP kinds can name in their files.
#include "adapters/gcp/provider.h"

extern const rf_hooks rf_gcp_bucket_hooks;
extern const rf_hooks rf_gcp_bucket_object_hooks;
extern const rf_hooks rf_gcp_crypto_key_hooks;
extern const rf_hooks rf_gcp_record_set_hooks;
extern const rf_hooks rf_gcp_secret_version_hooks;
extern const rf_hooks rf_gcp_service_account_hooks;
extern const rf_hooks rf_gcp_gke_cluster_hooks;
extern const rf_hooks rf_gcp_node_pool_hooks;
extern const rf_hooks rf_gcp_router_nat_hooks;
extern const rf_hooks rf_gcp_sql_instance_hooks;
extern const rf_hooks rf_gcp_sql_user_hooks;
extern const rf_hooks rf_gcp_subnetwork_hooks;
extern const rf_rules rf_gcp_bucket_rules;
extern const rf_rules rf_gcp_gke_cluster_rules;
extern const rf_rules rf_gcp_node_pool_rules;
extern const rf_rules rf_gcp_crypto_key_rules;
extern const rf_rules rf_gcp_record_set_rules;

static const rf_hooks *const all_hooks[] = {
    &rf_gcp_bucket_hooks,       &rf_gcp_bucket_object_hooks,  &rf_gcp_crypto_key_hooks,
    &rf_gcp_record_set_hooks,   &rf_gcp_secret_version_hooks, &rf_gcp_service_account_hooks,
    &rf_gcp_gke_cluster_hooks,  &rf_gcp_node_pool_hooks,      &rf_gcp_router_nat_hooks,
    &rf_gcp_sql_instance_hooks, &rf_gcp_sql_user_hooks,       &rf_gcp_subnetwork_hooks};

static const rf_rules *const all_rules[] = {
    &rf_gcp_bucket_rules,     &rf_gcp_gke_cluster_rules, &rf_gcp_node_pool_rules,
    &rf_gcp_crypto_key_rules, &rf_gcp_record_set_rules,
};

const rf_hooks *rf_gcp_hooks_named(const char *name) {
    for (size_t i = 0; i < RF_COUNT(all_hooks); i++)
        if (rf_eq(all_hooks[i]->name, name))
            return all_hooks[i];
    return NULL;
}

const rf_rules *rf_gcp_rules_named(const char *name) {
    for (size_t i = 0; i < RF_COUNT(all_rules); i++)
        if (rf_eq(all_rules[i]->name, name))
            return all_rules[i];
    return NULL;
}
