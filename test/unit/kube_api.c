// Kubeconfigs, paths and Status objects.
#include "adapters/kubernetes/api/exec.h"
#include "adapters/kubernetes/api/kubeconfig.h"
#include "adapters/kubernetes/api/paths.h"
#include "adapters/kubernetes/api/status.h"
#include "test/support/check.h"

#include <string.h>

#define SERVER "server: 'https://k.test:6443'"
#define PEM "LS0tLS1CRUdJTiBYLS0tLS0=" // -----BEGIN X-----
#define EXEC "apiVersion: client.authentication.k8s.io/v1"

// The error, or "".
static const char *parse(rf_arena *arena, const char *cluster, const char *user,
                         rf_kubeconfig_trust trust, rf_kube_access *access) {
    const char *text = rf_format(arena,
                                 "current-context: x\n"
                                 "contexts: [{name: x, context: {cluster: c, user: u}}]\n"
                                 "clusters: [{name: c, cluster: {%s}}]\n"
                                 "users: [{name: u, user: {%s}}]\n",
                                 cluster, user);
    rf_kubeconfig config = {"/etc/k/config", rf_bytes_of(text)};
    rf_error err;
    return rf_kubeconfig_parse(arena, &config, 1, NULL, trust, access, &err)
               ? ""
               : rf_strdup(arena, err.text);
}

TEST(only_the_operators_kubeconfig_reaches_the_machine) {
    static const char *const cases[][3] = {
        {SERVER ", certificate-authority: ca.crt", "", "certificate-authority is allowed only"},
        {SERVER ", proxy-url: 'http://p.test'", "", "proxy-url is allowed only"},
        {SERVER, "tokenFile: /t", "tokenFile is allowed only"},
        {SERVER, "client-certificate: c, client-key-data: " PEM, "client-certificate is allowed"},
        {SERVER, "client-certificate-data: " PEM ", client-key: k", "client-key is allowed only"},
        {SERVER, "exec: {" EXEC ", command: aws}", "exec is allowed only"},
        {"server: 'http://127.0.0.1:8001'", "", "must start with https://"},
    };
    rf_kube_access access;
    for (size_t i = 0; i < RF_COUNT(cases); i++) {
        CHECK_HAS(parse(arena, cases[i][0], cases[i][1], RF_KUBECONFIG_UNTRUSTED, &access),
                  cases[i][2]);
        CHECK_STR(parse(arena, cases[i][0], cases[i][1], RF_KUBECONFIG_TRUSTED, &access), "");
    }
}

TEST(a_mistake_is_named_and_shows_no_credential) {
    static const char *const cases[][3] = {
        {SERVER, "tokn: Hunter2", "user \"u\": unknown key \"tokn\"; did you mean token?"},
        {SERVER, "'token:Hunter2Hunter2'", "it has an unknown key"},
        {SERVER, "token: [Hunter2]", "token: expected a string"},
        {SERVER, "token: \"Hunter2\\nX: y\"", "not one word"},
        {SERVER, "client-key-data: Hunter22", "client-key-data: expected PEM text in base64"},
        {SERVER, "client-key-data: " PEM, "both a client certificate and its key"},
        {SERVER, "username: a, password: Hunter2", "username is not supported"},
        {SERVER, "auth-provider: {name: oidc}", "auth-provider is not supported"},
        {SERVER, "as-groups: [a]", "need `as`"},
        {SERVER, "as: \"a\\nb\"", "line break"},
        {SERVER, "exec: {command: aws}", "exec: apiVersion: expected"},
        {SERVER, "exec: {" EXEC ", command: a, interactiveMode: Always}", "no terminal"},
        {SERVER, "exec: {" EXEC ", command: a, env: [{name: 'A;b', value: c}]}", "env: each entry"},
        {"", "", "cluster \"c\": it has no server"},
        {"server: 'https://a:Hunter2@k.test'", "", "not a usable URL"},
        {"server: 'https://k.test/?'", "", "may not have a query"},
        {"server: 'http://k.test'", "", "must start with https://"},
        {SERVER ", insecure-skip-tls-verify: 'false'", "", "expected true or false"},
        {SERVER ", insecure-skip-tls-verify: true, certificate-authority: a", "", "keep one"},
        {SERVER ", tls-server-name: a/b", "", "expected a host name"},
    };
    rf_kube_access access;
    for (size_t i = 0; i < RF_COUNT(cases); i++) {
        const char *error = parse(arena, cases[i][0], cases[i][1], RF_KUBECONFIG_TRUSTED, &access);
        CHECK_HAS(error, cases[i][2]);
        CHECK(!strstr(error, "Hunter2"));
    }
}

TEST(the_first_file_to_set_a_name_wins_and_paths_start_from_it) {
    rf_kubeconfig configs[] = {
        {"empty", rf_bytes_of("")},
        {"/a/config",
         rf_bytes_of("current-context: one\nusers: [{name: u, user: {tokenFile: t}}]")},
        {"b/config",
         rf_bytes_of("current-context: two\n"
                     "contexts: [{name: one, context: {cluster: c, user: u, namespace: shop}},\n"
                     "  {name: two, context: {cluster: c, user: v}}]\n"
                     "clusters: [{name: c, cluster: {server: k.test, certificate-authority: ca}}]\n"
                     "users: [{name: u, user: {token: second}}]")},
    };
    rf_kube_access access;
    rf_error err;
    CHECK(rf_kubeconfig_parse(arena, configs, 3, NULL, RF_KUBECONFIG_TRUSTED, &access, &err));
    CHECK_STR(access.server, "https://k.test");
    CHECK_STR(access.namespace, "shop");
    CHECK_STR(access.token_file, "/a/t");
    CHECK_STR(access.ca_file, "b/ca");
    CHECK(!access.token);
    CHECK(!rf_kubeconfig_parse(arena, configs, 3, "two", RF_KUBECONFIG_TRUSTED, &access, &err));
    CHECK_STR(err.text, "empty:/a/config:b/config: there is no user \"v\"");
}

TEST(a_request_keeps_the_servers_path_and_has_a_token_only_under_tls) {
    rf_kube_access access;
    rf_http_request request = {0}, plain = {0};
    rf_error err;
    CHECK_STR(parse(arena, "server: 'https://k.test/k8s/c-1/'", "token: t", RF_KUBECONFIG_UNTRUSTED,
                    &access),
              "");
    CHECK(rf_kube_request(arena, &access, "/api/v1/pods?limit=1", &request, &err));
    CHECK_STR(rf_http_url(arena, &request), "https://k.test/k8s/c-1/api/v1/pods?limit=1");
    CHECK_STR(rf_http_header_get(&request.headers, "Authorization"), "Bearer t");
    CHECK_STR(
        parse(arena, "server: 'http://localhost:8001'", "token: t", RF_KUBECONFIG_TRUSTED, &access),
        "");
    CHECK(rf_kube_request(arena, &access, "/api", &plain, &err));
    CHECK(!rf_http_header_get(&plain.headers, "Authorization"));
}

TEST(a_digest_follows_the_credentials_but_not_a_plugins_token) {
    rf_kube_access one, two;
    rf_error err;
    parse(arena, SERVER, "token: a", RF_KUBECONFIG_TRUSTED, &one);
    parse(arena, SERVER, "token: b", RF_KUBECONFIG_TRUSTED, &two);
    CHECK(!rf_eq(rf_kube_access_digest(arena, &one), rf_kube_access_digest(arena, &two)));
    parse(arena, SERVER, "exec: {" EXEC ", command: bin/login}", RF_KUBECONFIG_TRUSTED, &one);
    CHECK_STR(one.exec->command, "/etc/k/bin/login");
    two = one;
    const rf_value *output =
        json(arena, "{'apiVersion':'client.authentication.k8s.io/v1','kind':'ExecCredential',"
                    "'status':{'token':'t','expirationTimestamp':'1970-01-01T00:01:00Z'}}");
    CHECK(rf_kube_exec_read(arena, rf_bytes_of(rf_json(arena, output)), &two, &err));
    CHECK_INT(two.expires, RF_MINUTE);
    CHECK_STR(rf_kube_access_digest(arena, &one), rf_kube_access_digest(arena, &two));
}

TEST(a_path_addresses_only_its_own_object) {
    rf_error err;
    rf_kube_ref role = {"rbac.authorization.k8s.io/v1", "roles", "shop", "a:b c?d#", "status"};
    CHECK_STR(rf_kube_object_path(arena, &role, &err),
              "/apis/rbac.authorization.k8s.io/v1/namespaces/shop/roles/a%3Ab%20c%3Fd%23/status");
    const char *pods =
        rf_kube_collection_path(arena, &(rf_kube_ref){.api_version = "v1", .plural = "pods"}, &err);
    CHECK_STR(rf_kube_with_query(arena, rf_kube_with_query(arena, pods, "a", "b&c=d"), "e", "f"),
              "/api/v1/pods?a=b%26c%3Dd&e=f");
    static const rf_kube_ref refused[] = {
        {"v1", "pods", "n", "", ""},     {"v1", "pods", "n", NULL, ""},
        {"v1", "pods", "n", "..", ""},   {"v1", "pods", "n", "a/exec", ""},
        {"v1", "pods", "n", "%2e", ""},  {"v1", "pods", "..", "a", ""},
        {"v1", "pods", "n/x", "a", ""},  {"v1", "", "n", "a", ""},
        {"../v1", "pods", "n", "a", ""}, {"a/b/v1", "pods", "n", "a", ""},
        {"/v1", "pods", "n", "a", ""},   {NULL, "pods", "n", "a", ""},
        {"v1", "pods", "n", "a", "x?y"},
    };
    for (size_t i = 0; i < RF_COUNT(refused); i++)
        CHECK(!rf_kube_object_path(arena, &refused[i], &err));
}

static rf_kube_status status_of(rf_arena *arena, int code, const char *body) {
    rf_http_response response = {.status = code,
                                 .body = rf_bytes_of(rf_json(arena, json(arena, body)))};
    return rf_kube_status_of(arena, &response);
}

TEST(only_the_apis_word_on_that_object_proves_absence) {
    rf_kube_status own = status_of(
        arena, 404, "{'kind':'Status','reason':'NotFound','details':{'kind':'pods','name':'a'}}");
    CHECK(rf_kube_is_absent(&own, "pods", "a"));
    CHECK(!rf_kube_is_absent(&own, "pods", "b") && !rf_kube_is_absent(&own, "namespaces", "a"));
    CHECK_INT(status_of(arena, 404, "{'kind':'Status','reason':'NotFound'}").fault,
              RF_FAULT_NOT_YET);
    CHECK_INT(status_of(arena, 404, "{'reason':'NotFound','details':{'name':'a'}}").fault,
              RF_FAULT_NOT_YET);
}

TEST(a_failure_is_one_line_with_a_bounded_wait) {
    rf_kube_status slow = status_of(
        arena, 429,
        "{'kind':'Status','message':'a\\n\\u001bb','details':{'retryAfterSeconds':1e30}}");
    CHECK_INT(slow.fault, RF_FAULT_THROTTLED);
    CHECK_STR(slow.message, "a b");
    CHECK_INT(slow.retry_after, 5 * RF_MINUTE);
    CHECK_INT(status_of(arena, 502, "'bad gateway'").fault, RF_FAULT_UNKNOWN);
    CHECK_STR(status_of(arena, 502, "'bad gateway'").message, "the cluster answered 502");
}
