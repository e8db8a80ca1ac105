// The health of plain Kubernetes objects, and auto-ready's use of it.
#include "engine/builtin/health.h"

#include "engine/builtin/builtin.h"
#include "test/support/journal.h"

#define IS(type) "{'type': '" type "', 'status': 'True'}"
#define AT(hour) "'2030-01-01T" hour ":00:00Z'"

// Each object is healthy, and stops being so when one field is given another value or removed.
static const struct {
    const char *api_version, *kind, *rest, *path, *value;
} cases[] = {
    {"v1", "ConfigMap", "{}", "apiVersion", "'example.org/v1'"},
    {"v1", "Namespace", "{}", "kind", "'Node'"},
    {"v1", "Secret", "{}", "kind", NULL},
    {"v1", "ServiceAccount", "{}", "apiVersion", NULL},
    {"v1", "Service", "{}", "spec.type", "'LoadBalancer'"},
    {"v1", "Service",
     "{'spec': {'type': 'LoadBalancer'}, 'status': {'loadBalancer': {'ingress': [{}]}}}",
     "status.loadBalancer.ingress", "[]"},
    {"networking.k8s.io/v1", "Ingress", "{'status': {'loadBalancer': {'ingress': [{}]}}}", "status",
     NULL},
    {"v1", "PersistentVolumeClaim", "{'status': {'phase': 'Bound'}}", "status.phase", "'Lost'"},
    {"v1", "Pod", "{'status': {'phase': 'Succeeded'}}", "status.phase", "'Running'"},
    {"v1", "Pod",
     "{'spec': {'restartPolicy': 'Always'}, 'status': {'phase': 'Running', 'conditions': [" IS(
         "Ready") "]}}",
     "status.conditions[0].status", "'False'"},
#define DEPLOYED                                                                                   \
    "{'status': {'updatedReplicas': 1, 'availableReplicas': 1, 'conditions': [" IS(                \
        "Available") "]}}"
    {"apps/v1", "Deployment", DEPLOYED, "spec.replicas", "2"},
    {"apps/v1", "Deployment", DEPLOYED, "status.updatedReplicas", NULL},
    {"apps/v1", "Deployment", DEPLOYED, "status.availableReplicas", "2"},
    {"apps/v1", "Deployment", DEPLOYED, "status.conditions", NULL},
#define ROLLED_OUT                                                                                 \
    "{'status': {'readyReplicas': 1, 'currentReplicas': 1, 'currentRevision': 'a', "               \
    "'updateRevision': 'a'}}"
    {"apps/v1", "StatefulSet", ROLLED_OUT, "status.updateRevision", "'b'"},
    {"apps/v1", "StatefulSet", ROLLED_OUT, "status.readyReplicas", "0"},
    {"apps/v1", "DaemonSet",
     "{'status': {'desiredNumberScheduled': 3, 'numberReady': 3, 'updatedNumberScheduled': 3, "
     "'numberAvailable': 3}}",
     "status.numberAvailable", "2"},
    {"apps/v1", "ReplicaSet", "{'status': {'availableReplicas': 2}}", "metadata.generation", "1"},
    {"apps/v1", "ReplicaSet", "{'spec': {'replicas': 0}}", "status.conditions",
     "[" IS("ReplicaFailure") "]"},
    {"batch/v1", "Job", "{'status': {'conditions': [" IS("Other") ", " IS("Complete") "]}}",
     "status.conditions[0].type", "'Failed'"},
    {"batch/v1", "CronJob", "{'spec': {'suspend': true}}", "spec.suspend", "false"},
    {"batch/v1", "CronJob", "{'status': {'lastScheduleTime': " AT("09") ", 'active': [{}]}}",
     "status.active", NULL},
    {"batch/v1", "CronJob",
     "{'status': {'lastScheduleTime': " AT("09") ", 'lastSuccessfulTime': " AT("09") "}}",
     "status.lastScheduleTime", AT("10")},
    {"autoscaling/v2", "HorizontalPodAutoscaler",
     "{'status': {'conditions': [" IS("AbleToScale") ", " IS("ScalingActive") "]}}",
     "status.conditions[0].type", "'FailedGetScale'"},
};

TEST(one_field_decides_whether_an_object_is_healthy) {
    CHECK(!rf_is_healthy(NULL));
    for (size_t i = 0; i < RF_COUNT(cases); i++) {
        rf_value *object = rf_edit(arena, json(arena, cases[i].rest));
        rf_set_str(arena, object, "apiVersion", cases[i].api_version);
        rf_set_str(arena, object, "kind", cases[i].kind);
        const rf_value *value = cases[i].value ? json(arena, cases[i].value) : NULL;
        CHECK(rf_is_healthy(object));
        CHECK(!rf_is_healthy(rf_with(arena, object, cases[i].path, value)));
    }
}

TEST(auto_ready_marks_a_healthy_object_that_no_step_has_judged) {
    const rf_value *map = json(arena, "{'resource': {'apiVersion': 'v1', 'kind': 'ConfigMap'}}");
    const rf_value *request = json(
        arena, "{'desired': {'resources': {'a': {}, 'b': {'ready': 'READY_FALSE'}, 'c': {}}}}");
    request = rf_with(arena, rf_with(arena, request, "observed.resources.a", map),
                      "observed.resources.b", map);
    CHECK(rf_equal(
        rf_at(rf_auto_ready.run(arena, request), "desired.resources"),
        json(arena, "{'a': {'ready': 'READY_TRUE'}, 'b': {'ready': 'READY_FALSE'}, 'c': {}}")));
}
