// Issues the kubeconfig of an EKS cluster. Its token is a presigned call of GetCallerIdentity,
// which the cluster makes to learn who the bearer is.
#include "adapters/aws/hooks/eks/auth.h"

#include "adapters/aws/call.h"
#include "adapters/aws/hooks/hooks.h"
#include "refold/yaml.h"

// EKS accepts a token for 15 minutes. The longest period leaves time to renew and publish it.
#define TOKEN_LIFE (15 * RF_MINUTE)
#define LONGEST_PERIOD (10 * RF_MINUTE)
#define SHORTEST_PERIOD RF_MINUTE

const char *rf_eks_certificate(rf_arena *arena, const rf_value *cluster) {
    const char *encoded = rf_str(rf_at(cluster, "certificateAuthority.data"));
    rf_bytes pem;
    return !rf_blank(encoded) && rf_unbase64(arena, encoded, &pem) && rf_is_utf8(pem) ? pem.data
                                                                                      : NULL;
}

static int64_t clamp(int64_t value, int64_t least, int64_t most) {
    return value < least ? least : value > most ? most : value;
}

static int64_t period_of(const rf_operation *op) {
    const char *text = rf_op_text(op, "refreshPeriod");
    int64_t period = 0;
    return text && rf_duration_parse(text, &period) ? clamp(period, SHORTEST_PERIOD, LONGEST_PERIOD)
                                                    : LONGEST_PERIOD;
}

// The host is AWS's own whatever the endpoint settings say, since a cluster calls no other.
static const char *sign_token(rf_operation *op, int64_t *keys_last_until) {
    rf_http_request request = {.method = "GET",
                               .host = rf_str(rf_op_pick(op, NULL, "sts.${region}.${dnsSuffix}")),
                               .query = "Action=GetCallerIdentity&Version=2011-06-15"};
    rf_http_header_set(op->arena, &request.headers, "x-k8s-aws-id", rf_op_text(op, "clusterName"));
    rf_error err;
    const char *url = rf_aws_presign(op->job, "sts", request, TOKEN_LIFE, keys_last_until, &err);
    if (url)
        return rf_format(op->arena, "k8s-aws-v1.%s", rf_base64url(op->arena, rf_bytes_of(url)));
    rf_op_refuse(op, RF_FAULT_DENIED, "cannot sign a token: %s; check the AWS credentials",
                 err.text);
    return NULL;
}

static const char *kubeconfig_of(rf_operation *op, const char *token) {
    rf_set_str(op->arena, op->variables, "bearer", token);
    const rf_value *config = rf_op_params(
        op, "{'apiVersion': 'v1', 'kind': 'Config', 'current-context': '$clusterName',"
            " 'clusters': [{'name': '$clusterName', 'cluster': {'server': '$item.endpoint',"
            "   'certificate-authority-data': '$item.certificateAuthority.data'}}],"
            " 'contexts': [{'name': '$clusterName',"
            "   'context': {'cluster': '$clusterName', 'user': '$clusterName'}}],"
            " 'users': [{'name': '$clusterName', 'user': {'token': '$bearer'}}]}");
    return config ? rf_yaml(op->arena, config) : NULL;
}

static bool issue(rf_operation *op, rf_value *fields) {
    int64_t now = rf_job_now(op->job), keys_last_until = 0;
    const char *token = sign_token(op, &keys_last_until);
    const char *kubeconfig = token ? kubeconfig_of(op, token) : NULL;
    if (!kubeconfig)
        return false;
    // A token ends early if the keys that signed it do.
    int64_t next = clamp(keys_last_until, now + SHORTEST_PERIOD, now + period_of(op));
    rf_set_str(op->arena, fields, "kubeconfig", kubeconfig);
    rf_set_str(op->arena, fields, "lastRefreshTime", rf_time_text(op->arena, now, false));
    rf_set_str(op->arena, fields, RF_NEXT_REFRESH, rf_time_text(op->arena, next, false));
    return true;
}

// Whether the recorded kubeconfig is for this very cluster, and isn't due for renewal.
static bool is_still_good(const rf_operation *op, const rf_value *fields) {
    const rf_value *last = op->task->observed;
    const char *next = rf_get_str(last, RF_NEXT_REFRESH);
    int64_t due = 0;
    return next && rf_time_parse(next, &due) && rf_job_now(op->job) < due &&
           rf_equal(rf_get(last, "endpoint"), rf_get(fields, "endpoint")) &&
           rf_equal(rf_get(last, "clusterCA"), rf_get(fields, "clusterCA"));
}

static bool describe_auth(rf_operation *op, const rf_value *cluster, rf_value *fields) {
    static const char *const issued[] = {"kubeconfig", "lastRefreshTime", RF_NEXT_REFRESH};
    const char *certificate = rf_eks_certificate(op->arena, cluster);
    rf_set_str(op->arena, fields, "clusterCA", certificate);
    rf_set(op->arena, fields, "tagsAll", NULL);
    if (!certificate || !rf_get(fields, "endpoint")) {
        op->presence = RF_PENDING;
        return true;
    }
    if (!is_still_good(op, fields))
        return issue(op, fields);
    for (size_t i = 0; i < RF_COUNT(issued); i++)
        rf_set(op->arena, fields, issued[i], rf_get(op->task->observed, issued[i]));
    return true;
}

// The cluster's owner tags say nothing about who may have a token for it.
static bool fetch_cluster(rf_operation *op, const rf_value **cluster) {
    if (!rf_op_fetch_plainly(op, cluster))
        return false;
    *cluster = *cluster ? rf_with(op->arena, *cluster, "tags", NULL) : NULL;
    return true;
}

const rf_hooks rf_cluster_auth_hooks = {
    .name = "eks.ClusterAuth", .fetch = fetch_cluster, .describe = describe_auth};

static bool check_auth(const rf_value *for_provider, const char **field, rf_error *err) {
    const char *text = rf_get_str(for_provider, "refreshPeriod");
    int64_t period = 0;
    if (rf_blank(text) || rf_duration_parse(text, &period))
        return true;
    *field = "refreshPeriod";
    return rf_fail(err, RF_BAD_INPUT, "expected a duration, such as 10m");
}

const rf_rules rf_cluster_auth_rules = {"eks.ClusterAuth", check_auth, NULL};
