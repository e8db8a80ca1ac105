// Lists the clouds that refold can reach. No other file outside their folders names them.
#include "adapters/aws/provider.h"
#include "adapters/cloud/table/error_rules.h"
#include "adapters/gcp/provider.h"
#include "adapters/kubernetes/permissions.h"
#include "adapters/kubernetes/provider.h"
#include "refold/cluster_object.h"

const rf_rules *rf_rules_named(const char *name) {
    if (rf_eq(name, rf_cluster_object_rules.name))
        return &rf_cluster_object_rules;
    const rf_rules *rules = rf_aws_rules_named(name);
    return rules ? rules : rf_gcp_rules_named(name);
}

static const rf_provider *const providers[] = {&rf_aws_provider, &rf_gcp_provider,
                                               &rf_kubernetes_provider};

const char *rf_cloud_name_at(size_t position) {
    return position < RF_COUNT(providers) ? providers[position]->cloud : NULL;
}

rf_cloud *rf_cloud_open(const rf_cloud_options *options, rf_error *err) {
    return rf_cloud_open_with(options, providers, RF_COUNT(providers), err);
}

static const rf_dialect *dialect_of(const char *cloud) {
    static const rf_dialect *const dialects[] = {&rf_aws_dialect, &rf_gcp_dialect};
    for (size_t i = 0; i < RF_COUNT(dialects); i++)
        if (rf_eq(cloud, dialects[i]->cloud))
            return dialects[i];
    return NULL;
}

bool rf_cloud_check_kind(const rf_kind *kind, rf_error *err) {
    const rf_dialect *dialect = dialect_of(kind->cloud);
    return !dialect || rf_table_check(dialect, kind, err);
}

bool rf_cloud_check_services(rf_error *err) {
    return rf_error_rules_check_all(err);
}

bool rf_cloud_add_permissions(rf_arena *arena, const rf_kind_use *use, rf_value *permissions,
                              rf_error *err) {
    const rf_dialect *dialect = dialect_of(use->kind->cloud);
    if (rf_is_cluster_kind(use->kind))
        rf_kube_add_permissions(arena, use, permissions);
    return !dialect || rf_table_permissions(arena, dialect, use, permissions, err);
}

const rf_value *rf_cloud_permission_documents(rf_arena *arena, const char *cloud,
                                              const rf_value *permissions) {
    if (rf_eq(cloud, RF_KUBERNETES))
        return rf_kube_permission_documents(arena, permissions);
    const rf_dialect *dialect = dialect_of(cloud);
    return dialect ? dialect->permission_documents(arena, permissions) : NULL;
}
