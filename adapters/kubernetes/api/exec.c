#include "adapters/kubernetes/api/exec.h"

#include "adapters/kubernetes/api/entry.h"

#include <ctype.h>
#include <string.h>

#define GROUP "client.authentication.k8s.io/"

enum { SHOWN = 200 };

static const rf_kube_key EXEC_KEYS[] = {
    {"apiVersion", RF_STRING, false},
    {"command", RF_STRING, false},
    {"args", RF_LIST, false},
    {"env", RF_LIST, false},
    {"installHint", RF_STRING, false},
    {"provideClusterInfo", RF_BOOL, false},
    {"interactiveMode", RF_STRING, false},
    {0},
};

static void add_quoted(rf_buf *line, const char *word) {
    rf_buf_char(line, '\'');
    for (; *word; word++)
        if (*word == '\'')
            rf_buf_str(line, "'\\''");
        else
            rf_buf_char(line, *word);
    rf_buf_char(line, '\'');
}

static bool is_variable_name(const char *name) {
    if (!name || !*name || isdigit((unsigned char)*name))
        return false;
    while (isalnum((unsigned char)*name) || *name == '_')
        name++;
    return !*name;
}

static bool add_variable(rf_buf *line, const char *name, const char *value, rf_error *err) {
    if (!is_variable_name(name) || !value)
        return rf_fail(err, RF_BAD_INPUT,
                       "env: each entry needs a variable's name, and a string as its value");
    rf_buf_format(line, "export %s=", name);
    add_quoted(line, value);
    rf_buf_str(line, "; ");
    return true;
}

static const rf_value *cluster_info(rf_arena *arena, const rf_value *cluster) {
    rf_value *info = rf_edit(arena, cluster);
    RF_EACH(extension, rf_get(cluster, "extensions")) {
        if (rf_eq(rf_get_str(extension->value, "name"), GROUP "exec"))
            rf_set(arena, info, "config", rf_get(extension->value, "extension"));
    }
    rf_set(arena, info, "extensions", NULL);
    rf_set(arena, info, "certificate-authority", NULL);
    return info;
}

static const char *exec_info(rf_arena *arena, const rf_value *entry, const rf_value *cluster) {
    rf_value *info = rf_object(arena), *spec = rf_object(arena);
    rf_set(arena, spec, "interactive", rf_bool(false));
    if (rf_true(rf_get(entry, "provideClusterInfo")))
        rf_set(arena, spec, "cluster", cluster_info(arena, cluster));
    rf_set(arena, info, "apiVersion", rf_get(entry, "apiVersion"));
    rf_set_str(arena, info, "kind", "ExecCredential");
    rf_set(arena, info, "spec", spec);
    return rf_json(arena, info);
}

static bool add_command(rf_buf *line, const char *command, const rf_value *args, rf_error *err) {
    rf_buf_str(line, "exec ");
    add_quoted(line, command);
    RF_EACH(arg, args) {
        if (!rf_str(arg->value))
            return rf_fail(err, RF_BAD_INPUT, "args: expected strings; quote numbers");
        rf_buf_char(line, ' ');
        add_quoted(line, rf_str(arg->value));
    }
    return true;
}

static bool check(rf_arena *arena, const rf_value *entry, rf_error *err) {
    const char *version = rf_get_str(entry, "apiVersion");
    if (!rf_kube_entry_check(arena, entry, EXEC_KEYS, err))
        return false;
    if (!rf_eq(version, GROUP "v1") && !rf_eq(version, GROUP "v1beta1"))
        return rf_fail(err, RF_BAD_INPUT, "apiVersion: expected " GROUP "v1 or v1beta1");
    if (rf_eq(rf_get_str(entry, "interactiveMode"), "Always"))
        return rf_fail(err, RF_BAD_INPUT,
                       "interactiveMode is Always, but refold gives a plugin no terminal");
    return rf_kube_entry_text(entry, "command") || rf_fail(err, RF_BAD_INPUT, "it has no command");
}

const rf_kube_exec *rf_kube_exec_parse(rf_arena *arena, const rf_value *entry,
                                       const rf_value *cluster, const char *folder, rf_error *err) {
    if (!check(arena, entry, err))
        return NULL;
    const char *command = rf_get_str(entry, "command");
    if (strchr(command, '/'))
        command = rf_kube_entry_path(arena, folder, command);
    rf_buf line = {.arena = arena};
    RF_EACH(each, rf_get(entry, "env")) {
        if (!add_variable(&line, rf_get_str(each->value, "name"), rf_get_str(each->value, "value"),
                          err))
            return NULL;
    }
    if (!add_variable(&line, "KUBERNETES_EXEC_INFO", exec_info(arena, entry, cluster), err) ||
        !add_command(&line, command, rf_get(entry, "args"), err))
        return NULL;
    rf_kube_exec exec = {rf_buf_text(&line), rf_one_line(arena, command, SHOWN),
                         rf_get_str(entry, "apiVersion")};
    return rf_memdup(arena, &exec, sizeof exec);
}

static bool read_status(rf_arena *arena, const rf_value *status, rf_kube_access *access,
                        rf_error *err) {
    const char *token = rf_kube_entry_text(status, "token"),
               *certificate = rf_kube_entry_text(status, "clientCertificateData"),
               *key = rf_kube_entry_text(status, "clientKeyData"),
               *expiry = rf_kube_entry_text(status, "expirationTimestamp");
    int64_t expires = RF_NEVER;
    if (!certificate != !key || (!token && !key))
        return rf_fail(err, RF_BAD_INPUT, "it gave neither a token nor a certificate with its key");
    if (expiry && !rf_time_parse(expiry, &expires))
        return rf_fail(err, RF_BAD_INPUT, "its expirationTimestamp is not an RFC 3339 time");
    const char *trimmed = token ? rf_kube_token(arena, token, err) : NULL;
    if (token && !trimmed)
        return false;
    access->token = trimmed;
    access->tls.certificate = certificate;
    access->tls.key = key;
    access->expires = expires;
    return true;
}

bool rf_kube_exec_read(rf_arena *arena, rf_bytes output, rf_kube_access *access, rf_error *err) {
    const rf_kube_exec *exec = access->exec;
    const rf_value *given = rf_json_parse(arena, output, err);
    if (!rf_eq(rf_get_str(given, "kind"), "ExecCredential") ||
        !rf_eq(rf_get_str(given, "apiVersion"), exec->api_version))
        rf_fail(err, RF_BAD_INPUT, "it printed no ExecCredential of %s", exec->api_version);
    else if (read_status(arena, rf_get(given, "status"), access, err))
        return true;
    return rf_wrap(err, "the exec plugin %s", exec->command);
}
