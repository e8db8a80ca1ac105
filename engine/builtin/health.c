#include "engine/builtin/health.h"

#include <string.h>

static bool has_text(const rf_value *object, const char *path, const char *text) {
    return rf_eq(rf_str(rf_at(object, path)), text);
}

static bool has_number(const rf_value *object, const char *path, double number) {
    return rf_is(rf_at(object, path), RF_NUMBER) && rf_num(rf_at(object, path)) == number;
}

// The type of the first true condition among `types`, which ends in NULL. NULL if none is true.
static const char *first_true(const rf_value *object, const char *const *types) {
    RF_EACH(each, rf_at(object, "status.conditions"))
        for (const char *const *type = types; *type; type++)
            if (has_text(each->value, "type", *type) && has_text(each->value, "status", "True"))
                return *type;
    return NULL;
}

#define FIRST_TRUE(object, ...) first_true(object, (const char *const[]){__VA_ARGS__, NULL})

static double wanted_replicas(const rf_value *object) {
    const rf_value *replicas = rf_at(object, "spec.replicas");
    return rf_is(replicas, RF_NUMBER) ? rf_num(replicas) : 1;
}

static bool exists(const rf_value *object) {
    return object != NULL;
}

static bool has_address(const rf_value *object) {
    return rf_count(rf_at(object, "status.loadBalancer.ingress")) > 0;
}

static bool service_works(const rf_value *object) {
    return !has_text(object, "spec.type", "LoadBalancer") || has_address(object);
}

static bool is_bound(const rf_value *object) {
    return has_text(object, "status.phase", "Bound");
}

static bool pod_works(const rf_value *object) {
    return has_text(object, "status.phase", "Succeeded") ||
           (has_text(object, "status.phase", "Running") &&
            has_text(object, "spec.restartPolicy", "Always") && FIRST_TRUE(object, "Ready"));
}

static bool deployment_works(const rf_value *object) {
    double wanted = wanted_replicas(object);
    return has_number(object, "status.updatedReplicas", wanted) &&
           has_number(object, "status.availableReplicas", wanted) &&
           FIRST_TRUE(object, "Available");
}

static bool stateful_set_works(const rf_value *object) {
    double wanted = wanted_replicas(object);
    const char *revision = rf_str(rf_at(object, "status.updateRevision"));
    return has_number(object, "status.readyReplicas", wanted) &&
           has_number(object, "status.currentReplicas", wanted) && revision &&
           has_text(object, "status.currentRevision", revision);
}

static bool daemon_set_works(const rf_value *object) {
    const rf_value *wanted = rf_at(object, "status.desiredNumberScheduled");
    return wanted && has_number(object, "status.numberReady", rf_num(wanted)) &&
           has_number(object, "status.updatedNumberScheduled", rf_num(wanted)) &&
           has_number(object, "status.numberAvailable", rf_num(wanted));
}

static bool replica_set_works(const rf_value *object) {
    return rf_num(rf_at(object, "status.observedGeneration")) >=
               rf_num(rf_at(object, "metadata.generation")) &&
           !FIRST_TRUE(object, "ReplicaFailure") &&
           rf_num(rf_at(object, "status.availableReplicas")) >= wanted_replicas(object);
}

static bool job_works(const rf_value *object) {
    return rf_eq(FIRST_TRUE(object, "Complete", "Failed", "Suspended"), "Complete");
}

// Kubernetes writes every time in UTC and to the second, so times sort as text.
static bool cron_job_works(const rf_value *object) {
    const char *scheduled = rf_str(rf_at(object, "status.lastScheduleTime"));
    const char *succeeded = rf_str(rf_at(object, "status.lastSuccessfulTime"));
    if (rf_true(rf_at(object, "spec.suspend")))
        return true;
    return scheduled && (rf_count(rf_at(object, "status.active")) ||
                         (succeeded && strcmp(succeeded, scheduled) >= 0));
}

static bool autoscaler_works(const rf_value *object) {
    return rf_starts(FIRST_TRUE(object, "ScalingActive", "ScalingLimited", "FailedGetScale",
                                "FailedUpdateScale", "FailedGetResourceMetric", "InvalidSelector"),
                     "Scaling");
}

bool rf_is_healthy(const rf_value *object) {
    static const struct {
        const char *api_version, *kind;
        bool (*works)(const rf_value *object);
    } rules[] = {{"v1", "ConfigMap", exists},
                 {"v1", "Namespace", exists},
                 {"v1", "PersistentVolumeClaim", is_bound},
                 {"v1", "Pod", pod_works},
                 {"v1", "Secret", exists},
                 {"v1", "Service", service_works},
                 {"v1", "ServiceAccount", exists},
                 {"apps/v1", "DaemonSet", daemon_set_works},
                 {"apps/v1", "Deployment", deployment_works},
                 {"apps/v1", "ReplicaSet", replica_set_works},
                 {"apps/v1", "StatefulSet", stateful_set_works},
                 {"autoscaling/v2", "HorizontalPodAutoscaler", autoscaler_works},
                 {"batch/v1", "CronJob", cron_job_works},
                 {"batch/v1", "Job", job_works},
                 {"networking.k8s.io/v1", "Ingress", has_address}};
    for (size_t i = 0; i < RF_COUNT(rules); i++)
        if (has_text(object, "apiVersion", rules[i].api_version) &&
            has_text(object, "kind", rules[i].kind))
            return rules[i].works(object);
    return false;
}
