// A GKE cluster: its default node pool, its kubeconfig, and the requests that its mappings can't
// make alone.
#include "adapters/gcp/hooks/gke_nodes.h"

#include <string.h>

#define IP_ENDPOINTS "ipEndpointsConfig"
#define PROVISIONING "clusterAutoscaling.autoProvisioningDefaults"

// A zone, such as us-central1-a, is its region and a letter.
static bool is_zone(const char *location) {
    return location && strchr(location, '-') != strrchr(location, '-');
}

static bool prepare(rf_operation *op) {
    const char *at = rf_op_text(op, "location");
    rf_set_str(op->arena, op->variables, "clusterRegion",
               is_zone(at) ? rf_strndup(op->arena, at, (size_t)(strrchr(at, '-') - at)) : at);
    return true;
}

static const rf_value *default_pool(rf_operation *op, const rf_value *item) {
    return rf_first_with(rf_get(item, "nodePools"), "name", rf_string(op->arena, "default-pool"));
}

// The cluster's own nodeConfig is that of whichever pool is first. After removeDefaultNodePool, a
// pool of that name is a NodePool's, and Autopilot's pools are GKE's.
static const rf_value *choose(rf_operation *op, const rf_value *items) {
    const rf_value *found = rf_item(items, 0), *pool = default_pool(op, found);
    if (!pool || rf_true(rf_op_var(op, "removeDefaultNodePool")) ||
        rf_true(rf_at(found, "autopilot.enabled")))
        return found;
    rf_value *item = rf_edit(op->arena, found);
    rf_set(op->arena, item, "config", rf_get(pool, "config"));
    rf_set(op->arena, item, "defaultPoolVersion", rf_get(pool, "version"));
    return item;
}

// As upstream's, it has no credentials unless the cluster issued a client certificate.
static const char *kubeconfig_of(rf_operation *op, const rf_value *item) {
    rf_arena *arena = op->arena;
    const char *endpoint = rf_get_str(item, "endpoint");
    rf_value *config = rf_op_params(
        op,
        "{'apiVersion': 'v1', 'kind': 'Config', 'current-context': '$_name', "
        "'clusters': [{'name': '$_name'}], 'users': [{'name': '$_name', 'user': {}}], "
        "'contexts': [{'name': '$_name', 'context': {'cluster': '$_name', 'user': '$_name'}}]}");
    if (!config || rf_blank(endpoint))
        return NULL;
    const rf_value *auth = rf_get(item, "masterAuth");
    rf_set_at(arena, config, "clusters[0].cluster.server",
              rf_string(arena, rf_format(arena, "https://%s", endpoint)));
    // The DNS endpoint's certificate is from a public authority.
    if (!rf_eq(endpoint,
               rf_str(rf_at(item, "controlPlaneEndpointsConfig.dnsEndpointConfig.endpoint"))))
        rf_set_at(arena, config, "clusters[0].cluster.certificate-authority-data",
                  rf_get(auth, "clusterCaCertificate"));
    rf_set_at(arena, config, "users[0].user.client-certificate-data",
              rf_get(auth, "clientCertificate"));
    rf_set_at(arena, config, "users[0].user.client-key-data", rf_get(auth, "clientKey"));
    return rf_json(arena, config);
}

// Shows the manifest's value if it and the cluster's are both among these spellings.
static void accept_either(rf_operation *op, rf_value *fields, const char *path, const char *one,
                          const char *other) {
    const char *given = rf_op_text(op, path), *shown = rf_str(rf_at(fields, path));
    if ((rf_eq(given, one) && rf_eq(shown, other)) || (rf_eq(given, other) && rf_eq(shown, one)))
        rf_set_at(op->arena, fields, path, rf_op_var(op, path));
}

static void show_as_given(rf_operation *op, rf_value *fields, const char *path) {
    if (rf_op_var(op, path))
        rf_set_at(op->arena, fields, path, rf_op_var(op, path));
}

// GKE drops or overrules some settings, so sending them again would change nothing.
static void accept_moot_settings(rf_operation *op, rf_value *fields) {
    static const char platform[] = PROVISIONING ".minCpuPlatform";
    const rf_value *by_ip = rf_at(fields, "controlPlaneEndpointsConfig." IP_ENDPOINTS ".enabled");
    if (by_ip && !rf_true(by_ip)) {
        show_as_given(op, fields, "privateClusterConfig.enablePrivateEndpoint");
        show_as_given(op, fields, "privateClusterConfig.masterGlobalAccessConfig");
    }
    if (rf_eq(rf_str(rf_at(fields, "databaseEncryption.state")), "DECRYPTED"))
        show_as_given(op, fields, "databaseEncryption.keyName");
    if (rf_eq(rf_op_text(op, platform), "automatic") && rf_is_zero(rf_at(fields, platform)))
        show_as_given(op, fields, platform);
}

static bool describe(rf_operation *op, const rf_value *item, rf_value *fields) {
    rf_arena *arena = op->arena;
    if (rf_get(item, "config")) {
        rf_gke_describe_nodes(op, fields);
        rf_gke_describe_version(op, fields, "nodeVersion", true);
    } else { // they were only for a pool that has gone
        rf_set(arena, fields, "nodeConfig", rf_op_var(op, "nodeConfig"));
        rf_set(arena, fields, "nodeVersion", rf_op_var(op, "nodeVersion"));
    }
    rf_gke_describe_version(op, fields, "minMasterVersion", true);
    const rf_value *own_zone = rf_with(arena, NULL, "[0]", rf_op_var(op, "location"));
    if (!rf_has_str(rf_op_var(op, "nodeLocations"), rf_op_text(op, "location")))
        rf_set(arena, fields, "nodeLocations",
               rf_strings_without(arena, rf_get(item, "locations"), own_zone));
    accept_either(op, fields, "databaseEncryption.state", "ENCRYPTED",
                  "ALL_OBJECTS_ENCRYPTION_ENABLED");
    accept_either(op, fields, "maintenancePolicy.recurringWindow.recurrence", "FREQ=DAILY",
                  "FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR,SA,SU");
    accept_moot_settings(op, fields);
    rf_gke_describe_scopes(op, fields, PROVISIONING ".oauthScopes");
    rf_set_str(arena, fields, "kubeconfig", kubeconfig_of(op, item));
    return true;
}

// A zonal cluster's manifest names only its further zones, and the API wants all.
static void add_own_zone(rf_operation *op, rf_value *body, const char *member) {
    const rf_value *zones = rf_get(body, member);
    const char *location = rf_op_text(op, "location");
    if (zones && is_zone(location) && !rf_has_str(zones, location))
        rf_push_under(op->arena, body, member, rf_op_var(op, "location"));
}

// The API refuses settings beside a switch that is off.
static void settle_endpoints(rf_operation *op, rf_value *body, const char *member) {
    rf_arena *arena = op->arena;
    const char *path = rf_format(arena, "%s." IP_ENDPOINTS, member);
    if (!rf_at(body, path))
        return;
    const rf_value *off = rf_with(arena, NULL, "enabled", rf_bool(false));
    rf_value *ip = rf_edit(arena, rf_at(body, path));
    if (op->task->type == RF_TASK_CREATE)
        ip = rf_merge(arena, rf_op_params(op, "{'enabled': true, 'enablePublicEndpoint': true}"),
                      ip);
    if (rf_get(ip, "authorizedNetworksConfig") &&
        !rf_true(rf_at(ip, "authorizedNetworksConfig.enabled")))
        rf_set(arena, ip, "authorizedNetworksConfig", off);
    rf_set_at(arena, body, path, rf_true(rf_get(ip, "enabled")) ? ip : off);
}

static void amend_create(rf_operation *op, rf_value *cluster) {
    rf_arena *arena = op->arena;
    const rf_value *aliases = rf_at(cluster, "ipAllocationPolicy.useIpAliases");
    bool routes =
        aliases ? !rf_true(aliases)
                : rf_get(cluster, "clusterIpv4Cidr") && !rf_get(cluster, "ipAllocationPolicy");
    rf_set_at(arena, cluster,
              routes ? "ipAllocationPolicy.useRoutes" : "ipAllocationPolicy.useIpAliases",
              rf_bool(true));
    if (!rf_true(rf_at(cluster, "autopilot.enabled"))) {
        rf_gke_default_scopes(arena, cluster, "nodeConfig");
        if (rf_is_zero(rf_get(cluster, "initialNodeCount"))) // GKE makes no cluster without a node
            rf_set(arena, cluster, "initialNodeCount", rf_number(arena, 1));
    }
    const char *driver = "addonsConfig.gcePersistentDiskCsiDriverConfig.enabled";
    if (rf_at(cluster, driver)) // only an update can turn it off
        rf_set_at(arena, cluster, driver, rf_bool(true));
    if (rf_at(cluster, "privateClusterConfig.masterIpv4CidrBlock")) // it counts only beside this
        rf_set_at(arena, cluster, "privateClusterConfig.enablePrivateNodes",
                  rf_at(cluster, "networkConfig.defaultEnablePrivateNodes"));
    add_own_zone(op, cluster, "locations");
    settle_endpoints(op, cluster, "controlPlaneEndpointsConfig");
}

// An update without the switch would turn auto-provisioning off, which Autopilot can't be without.
static void keep_provisioning(rf_operation *op, rf_value *update) {
    const rf_value *given = rf_get(update, "desiredClusterAutoscaling");
    const rf_value *now = rf_op_var(op, "item.autoscaling");
    if (given && !rf_get(given, "enableNodeAutoprovisioning") &&
        rf_true(rf_get(now, "enableNodeAutoprovisioning"))) {
        rf_value *all = rf_edit(op->arena, now);
        RF_EACH(member, given)
            rf_set(op->arena, all, member->key, member->value);
        rf_set(op->arena, update, "desiredClusterAutoscaling", all);
    }
}

static void amend_update(rf_operation *op, rf_value *update) {
    rf_arena *arena = op->arena;
    keep_provisioning(op, update);
    add_own_zone(op, update, "desiredLocations");
    settle_endpoints(op, update, "desiredControlPlaneEndpointsConfig");
    const rf_value *wanted = rf_at(update, "additionalPodRangesConfig.podRangeNames");
    if (!wanted)
        return;
    const rf_value *had =
        rf_op_var(op, "item.ipAllocationPolicy.additionalPodRangesConfig.podRangeNames");
    const rf_value *gone = rf_strings_without(arena, had, wanted);
    rf_set_at(arena, update, "additionalPodRangesConfig.podRangeNames",
              rf_strings_without(arena, wanted, had));
    rf_set_at(arena, update, "removedAdditionalPodRangesConfig.podRangeNames",
              rf_count(gone) ? gone : NULL);
}

// A window that was removed from the manifest has only null members.
static void amend_maintenance(rf_operation *op, rf_value *policy) {
    if (rf_is_zero(rf_at(policy, "window.dailyMaintenanceWindow.startTime")))
        rf_set_at(op->arena, policy, "window.dailyMaintenanceWindow", NULL);
    if (rf_is_zero(rf_at(policy, "window.recurringWindow.recurrence")))
        rf_set_at(op->arena, policy, "window.recurringWindow", NULL);
    rf_set(op->arena, policy, "resourceVersion",
           rf_op_var(op, "item.maintenancePolicy.resourceVersion"));
}

static bool amend(rf_operation *op, rf_value *params) {
    static const struct {
        const char *path;
        void (*amend)(rf_operation *, rf_value *);
    } requests[] = {{"body.cluster", amend_create},
                    {"body.update", amend_update},
                    {"body.maintenancePolicy", amend_maintenance}};
    for (size_t i = 0; i < RF_COUNT(requests); i++) {
        if (!rf_at(params, requests[i].path))
            continue;
        rf_value *body = rf_edit(op->arena, rf_at(params, requests[i].path));
        requests[i].amend(op, body);
        rf_set_at(op->arena, params, requests[i].path, body);
    }
    return true;
}

static bool remove_default_pool(rf_operation *op, const rf_value *item) {
    return !rf_true(rf_op_var(op, "removeDefaultNodePool")) || !default_pool(op, item) ||
           rf_op_step_on_part(op, "container.projects.locations.clusters.nodePools.delete",
                              rf_op_params(op, "{'name': '$pool'}"), true);
}

static bool check(const rf_value *fields, const char **field, rf_error *err) {
    if (!rf_at_loosely(fields, "maintenancePolicy.dailyMaintenanceWindow.startTime") ||
        !rf_at_loosely(fields, "maintenancePolicy.recurringWindow.startTime"))
        return true;
    *field = "maintenancePolicy";
    return rf_fail(err, RF_BAD_INPUT,
                   "give only one of dailyMaintenanceWindow and recurringWindow");
}

static void tidy(rf_arena *arena, rf_value *inputs) {
    static const char daily[] = "maintenancePolicy.dailyMaintenanceWindow.startTime";
    rf_gke_tidy(arena, inputs);
    const char *start = rf_str(rf_at(inputs, daily));
    if (start && strlen(start) == strlen("3:00"))
        rf_set_at(arena, inputs, daily, rf_string(arena, rf_format(arena, "0%s", start)));
}

const rf_hooks rf_gcp_gke_cluster_hooks = {
    .name = "gke_cluster",
    .variables = "clusterRegion",
    .calls = "container.projects.locations.clusters.nodePools.delete",
    .prepare = prepare,
    .choose = choose,
    .describe = describe,
    .amend = amend,
    .update = remove_default_pool};
const rf_rules rf_gcp_gke_cluster_rules = {"gcp.Cluster", check, tidy};
