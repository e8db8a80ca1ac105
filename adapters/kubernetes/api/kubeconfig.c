#include "adapters/kubernetes/api/kubeconfig.h"

#include "adapters/kubernetes/api/entry.h"
#include "adapters/kubernetes/api/exec.h"
#include "refold/yaml.h"

#include <string.h>

enum { SHOWN = 200, MOST_IMPERSONATED = 100 };

static const rf_kube_key CONTEXT_KEYS[] = {
    {"cluster", RF_STRING, false},
    {"user", RF_STRING, false},
    {"namespace", RF_STRING, false},
    {"extensions", RF_LIST, false},
    {0},
};

static const rf_kube_key CLUSTER_KEYS[] = {
    {"server", RF_STRING, false},
    {"tls-server-name", RF_STRING, false},
    {"insecure-skip-tls-verify", RF_BOOL, false},
    {"certificate-authority", RF_STRING, true},
    {"certificate-authority-data", RF_STRING, false},
    {"proxy-url", RF_STRING, true},
    {"disable-compression", RF_BOOL, false},
    {"extensions", RF_LIST, false},
    {0},
};

static const rf_kube_key USER_KEYS[] = {
    {"client-certificate", RF_STRING, true},
    {"client-certificate-data", RF_STRING, false},
    {"client-key", RF_STRING, true},
    {"client-key-data", RF_STRING, false},
    {"token", RF_STRING, false},
    {"tokenFile", RF_STRING, true},
    {"as", RF_STRING, false},
    {"as-uid", RF_STRING, false},
    {"as-groups", RF_LIST, false},
    {"as-user-extra", RF_OBJECT, false},
    {"username", RF_STRING, false},
    {"password", RF_STRING, false},
    {"auth-provider", RF_OBJECT, false},
    {"exec", RF_OBJECT, true},
    {"extensions", RF_LIST, false},
    {0},
};

typedef struct {
    rf_arena *arena;
    const rf_kubeconfig *configs;
    const rf_value **roots; // one for each config
    size_t count;
    const char *names; // of all the configs
    rf_kubeconfig_trust trust;
    rf_error *err;
} reader;

// A context, a cluster or a user.
typedef struct {
    const rf_value *value;
    const char *where;  // for errors
    const char *folder; // of its file
} entry;

static bool read_roots(reader *in) {
    rf_buf names = {.arena = in->arena};
    for (size_t i = 0; i < in->count; i++) {
        const char *name = rf_one_line(in->arena, in->configs[i].name, SHOWN);
        if (in->configs[i].text.size > (size_t)RF_KUBECONFIG_MIB << 20)
            return rf_fail(in->err, RF_BAD_INPUT, "%s: a kubeconfig may have at most %d MiB", name,
                           RF_KUBECONFIG_MIB);
        const rf_value *root = rf_yaml_parse(in->arena, name, in->configs[i].text, in->err);
        if (!root)
            return false;
        if (!rf_is(root, RF_OBJECT) && !rf_is(root, RF_NULL))
            return rf_fail(in->err, RF_BAD_INPUT,
                           "%s: not a kubeconfig, which is a mapping with clusters and contexts",
                           name);
        in->roots[i] = root;
        rf_buf_format(&names, "%s%s", i ? ":" : "", name);
    }
    in->names = rf_buf_text(&names);
    return true;
}

static const char *folder_of(rf_arena *arena, const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? rf_strndup(arena, path, (size_t)(slash - path)) : ".";
}

static bool check_entry(const reader *in, const entry *found, const rf_kube_key *keys) {
    if (!rf_kube_entry_check(in->arena, found->value, keys, in->err))
        return false;
    for (const rf_kube_key *key = keys; key->name && in->trust != RF_KUBECONFIG_TRUSTED; key++)
        if (key->local && !rf_is_zero(rf_get(found->value, key->name)))
            return rf_fail(in->err, RF_BAD_INPUT,
                           "%s is allowed only in the operator's own kubeconfig; put the "
                           "certificates and the token in this one",
                           key->name);
    return true;
}

// `what` is "context", "cluster" or "user".
static bool find_entry(const reader *in, const char *what, const char *name,
                       const rf_kube_key *keys, entry *found) {
    const char *list = rf_format(in->arena, "%ss", what),
               *shown = rf_one_line(in->arena, name, SHOWN);
    for (size_t i = 0; i < in->count; i++) {
        size_t matches = 0;
        RF_EACH(item, rf_get(in->roots[i], list)) {
            if (rf_eq(rf_get_str(item->value, "name"), name) && matches++ == 0)
                found->value = rf_get(item->value, what);
        }
        if (!matches)
            continue;
        const char *file = in->configs[i].name;
        found->folder = folder_of(in->arena, file);
        found->where =
            rf_format(in->arena, "%s: %s \"%s\"", rf_one_line(in->arena, file, SHOWN), what, shown);
        if (matches > 1)
            return rf_fail(in->err, RF_BAD_INPUT, "%s is defined twice; keep one", found->where);
        return check_entry(in, found, keys) || rf_wrap(in->err, "%s", found->where);
    }
    return rf_fail(in->err, RF_BAD_INPUT, "%s: there is no %s \"%s\"", in->names, what, shown);
}

// Reads KEY, which names a file, or KEY-data.
static bool read_pem(const reader *in, const entry *from, const char *key, const char **pem,
                     const char **file) {
    const char *data = rf_kube_entry_text(from->value, rf_format(in->arena, "%s-data", key));
    *file = rf_kube_entry_path(in->arena, from->folder, rf_kube_entry_text(from->value, key));
    if (!data)
        return true;
    if (*file)
        return rf_fail(in->err, RF_BAD_INPUT, "it has both %s and %s-data; keep one", key, key);
    rf_buf joined = {.arena = in->arena};
    for (; *data; data++)
        if (*data != '\n' && *data != '\r')
            rf_buf_char(&joined, *data);
    rf_bytes decoded;
    if (!rf_unbase64(in->arena, rf_buf_text(&joined), &decoded) ||
        !strstr(decoded.data, "-----BEGIN "))
        return rf_fail(in->err, RF_BAD_INPUT, "%s-data: expected PEM text in base64", key);
    *pem = decoded.data;
    return true;
}

// Plain HTTP is only for `kubectl proxy` and its like, on the operator's own machine.
static bool read_server(const reader *in, const char *server, rf_kube_access *access) {
    rf_http_request url = {0};
    if (!server)
        return rf_fail(in->err, RF_BAD_INPUT, "it has no server");
    if (!strstr(server, "://"))
        server = rf_format(in->arena, "https://%s", server);
    if (!rf_http_set_url(in->arena, &url, server, in->err))
        return rf_wrap(in->err, "server");
    if (strpbrk(server, "?#"))
        return rf_fail(in->err, RF_BAD_INPUT, "server: the URL may not have a query");
    bool loopback = rf_http_is_loopback(rf_http_host_name(in->arena, &url));
    if (!rf_eq(url.scheme, "https") && !(loopback && in->trust == RF_KUBECONFIG_TRUSTED))
        return rf_fail(in->err, RF_BAD_INPUT, "server: the URL must start with https://");
    char *text = rf_http_url(in->arena, &url);
    for (char *end = text + strlen(text); end[-1] == '/';)
        *--end = '\0';
    access->server = text;
    access->direct = loopback && !access->proxy;
    return true;
}

static bool is_host_name(const char *name) {
    return !name[strspn(name,
                        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.-_:")];
}

static bool read_cluster(const reader *in, const entry *cluster, rf_kube_access *access) {
    rf_http_tls *tls = &access->tls;
    const char *proxy = access->proxy = rf_kube_entry_text(cluster->value, "proxy-url");
    tls->server_name = rf_kube_entry_text(cluster->value, "tls-server-name");
    tls->insecure = rf_true(rf_get(cluster->value, "insecure-skip-tls-verify"));
    if (!read_server(in, rf_kube_entry_text(cluster->value, "server"), access) ||
        !read_pem(in, cluster, "certificate-authority", &tls->ca, &access->ca_file))
        return false;
    if (tls->insecure && (tls->ca || access->ca_file))
        return rf_fail(
            in->err, RF_BAD_INPUT,
            "it has both a certificate authority and insecure-skip-tls-verify; keep one");
    if (tls->server_name && !is_host_name(tls->server_name))
        return rf_fail(in->err, RF_BAD_INPUT, "tls-server-name: expected a host name");
    if (proxy && !rf_starts(proxy, "http://") && !rf_starts(proxy, "https://") &&
        !rf_starts(proxy, "socks5://"))
        return rf_fail(in->err, RF_BAD_INPUT, "proxy-url: expected an http, https or socks5 URL");
    if (rf_starts(proxy, "socks5://")) // kubectl lets the proxy resolve the server's name
        access->proxy = rf_format(in->arena, "socks5h%s", proxy + strlen("socks5"));
    return true;
}

static bool add_headers(const reader *in, const char *name, const rf_value *list,
                        rf_http_headers *as) {
    if (list && !rf_is(list, RF_LIST) && !rf_is(list, RF_NULL))
        return rf_fail(in->err, RF_BAD_INPUT, "as-user-extra: expected lists of strings");
    RF_EACH(item, list) {
        if (!rf_str(item->value) || as->count >= MOST_IMPERSONATED)
            return rf_fail(in->err, RF_BAD_INPUT,
                           "as-groups and as-user-extra: expected at most %d strings",
                           MOST_IMPERSONATED);
        rf_http_header_add(in->arena, as, name, rf_str(item->value));
    }
    return true;
}

static bool read_impersonation(const reader *in, const rf_value *user, rf_http_headers *as) {
    const char *name = rf_kube_entry_text(user, "as"), *uid = rf_kube_entry_text(user, "as-uid");
    if (name)
        rf_http_header_add(in->arena, as, "Impersonate-User", name);
    if (uid)
        rf_http_header_add(in->arena, as, "Impersonate-Uid", uid);
    if (!add_headers(in, "Impersonate-Group", rf_get(user, "as-groups"), as))
        return false;
    RF_EACH(extra, rf_get(user, "as-user-extra")) {
        const char *key = rf_url_encode(in->arena, extra->key, "");
        if (!add_headers(in, rf_format(in->arena, "Impersonate-Extra-%s", key), extra->value, as))
            return false;
    }
    if (as->count && !name)
        return rf_fail(in->err, RF_BAD_INPUT, "as-uid, as-groups and as-user-extra need `as`");
    return rf_http_headers_check(as, in->err);
}

static bool read_credentials(const reader *in, const entry *user, rf_kube_access *access) {
    rf_http_tls *tls = &access->tls;
    if (!read_pem(in, user, "client-certificate", &tls->certificate, &access->certificate_file) ||
        !read_pem(in, user, "client-key", &tls->key, &access->key_file))
        return false;
    if (!(tls->certificate || access->certificate_file) != !(tls->key || access->key_file))
        return rf_fail(in->err, RF_BAD_INPUT, "it needs both a client certificate and its key");
    access->token_file =
        rf_kube_entry_path(in->arena, user->folder, rf_kube_entry_text(user->value, "tokenFile"));
    const char *token = rf_kube_entry_text(user->value, "token");
    access->token = token ? rf_kube_token(in->arena, token, in->err) : NULL;
    return !token || access->token;
}

static bool read_user(const reader *in, const entry *user, const entry *cluster,
                      rf_kube_access *access) {
    static const char *const retired[] = {"username", "password", "auth-provider"};
    if (!read_credentials(in, user, access) ||
        !read_impersonation(in, user->value, &access->impersonation))
        return false;
    if (access->token || access->token_file || access->tls.key || access->key_file)
        return true; // as in kubectl, these win over a plugin
    const rf_value *exec = rf_get(user->value, "exec");
    if (!rf_is_zero(exec)) {
        access->exec = rf_kube_exec_parse(in->arena, exec, cluster->value, user->folder, in->err);
        return access->exec || rf_wrap(in->err, "exec");
    }
    for (size_t i = 0; i < RF_COUNT(retired); i++)
        if (!rf_is_zero(rf_get(user->value, retired[i])))
            return rf_fail(in->err, RF_BAD_INPUT,
                           "%s is not supported; use a token or a client certificate", retired[i]);
    return true;
}

static bool read_context(const reader *in, const entry *context, rf_kube_access *access) {
    const char *cluster_name = rf_kube_entry_text(context->value, "cluster"),
               *user_name = rf_kube_entry_text(context->value, "user");
    entry cluster = {0}, user = {0};
    access->namespace = rf_kube_entry_text(context->value, "namespace");
    if (!cluster_name)
        return rf_fail(in->err, RF_BAD_INPUT, "%s names no cluster", context->where);
    if (!find_entry(in, "cluster", cluster_name, CLUSTER_KEYS, &cluster) ||
        (user_name && !find_entry(in, "user", user_name, USER_KEYS, &user)))
        return false;
    if (!read_cluster(in, &cluster, access))
        return rf_wrap(in->err, "%s", cluster.where);
    // As kubectl, refold sends no credentials without TLS.
    if (!user_name || !rf_starts(access->server, "https:"))
        return true;
    return read_user(in, &user, &cluster, access) || rf_wrap(in->err, "%s", user.where);
}

bool rf_kubeconfig_parse(rf_arena *arena, const rf_kubeconfig *configs, size_t count,
                         const char *context, rf_kubeconfig_trust trust, rf_kube_access *access,
                         rf_error *err) {
    reader in = {arena, configs, RF_NEW(arena, const rf_value *, count), count, "", trust, err};
    if (!read_roots(&in))
        return false;
    *access = (rf_kube_access){.source = in.names, .expires = RF_NEVER};
    for (size_t i = 0; i < count && rf_blank(context); i++)
        context = rf_get_str(in.roots[i], "current-context");
    if (rf_blank(context))
        return rf_fail(err, RF_BAD_INPUT, "%s: current-context is not set", in.names);
    entry found = {0};
    return find_entry(&in, "context", context, CONTEXT_KEYS, &found) &&
           read_context(&in, &found, access);
}
