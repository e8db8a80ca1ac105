#include "adapters/kubernetes/api/locate.h"

#include "adapters/kubernetes/api/entry.h"
#include "adapters/kubernetes/api/kubeconfig.h"
#include "refold/cloud.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define SERVICE_ACCOUNT_DIR "/var/run/secrets/kubernetes.io/serviceaccount"

enum { SHOWN = 200 };

// Reads to the end, and not by size, since `--kubeconfig <(COMMAND)` gives a pipe.
static bool read_file(rf_arena *arena, const char *path, rf_bytes *text, rf_error *err) {
    const size_t most = (size_t)RF_KUBECONFIG_MIB << 20;
    const char *shown = rf_one_line(arena, path, SHOWN);
    FILE *file = fopen(path, "re");
    if (!file)
        return rf_fail(err, RF_BAD_INPUT, "cannot read %s: %s", shown, strerror(errno));
    rf_buf all = {.arena = arena};
    char piece[4096];
    for (size_t size = sizeof piece; size == sizeof piece && all.size <= most;) {
        size = fread(piece, 1, sizeof piece, file);
        rf_buf_add(&all, piece, size);
    }
    int failure = ferror(file) ? errno : 0;
    (void)fclose(file);
    *text = (rf_bytes){rf_buf_text(&all), all.size};
    if (failure)
        return rf_fail(err, RF_BAD_INPUT, "cannot read %s: %s", shown, strerror(failure));
    return all.size <= most || rf_fail(err, RF_BAD_INPUT, "cannot read %s: it is over %d MiB",
                                       shown, RF_KUBECONFIG_MIB);
}

// An empty file of authorities must not pass for none, which would trust the system's.
static bool read_pem(rf_arena *arena, const char *path, const char **pem, rf_error *err) {
    rf_bytes text = {"", 0};
    if (!path)
        return true;
    if (!read_file(arena, path, &text, err))
        return false;
    if (!strstr(text.data, "-----BEGIN "))
        return rf_fail(err, RF_BAD_INPUT, "%s is not PEM text", rf_one_line(arena, path, SHOWN));
    *pem = text.data;
    return true;
}

bool rf_kube_read_files(rf_arena *arena, rf_kube_access *access, rf_error *err) {
    rf_bytes token = {"", 0};
    if (!read_pem(arena, access->ca_file, &access->tls.ca, err) ||
        !read_pem(arena, access->certificate_file, &access->tls.certificate, err) ||
        !read_pem(arena, access->key_file, &access->tls.key, err))
        return false;
    if (!access->token_file)
        return true;
    if (!read_file(arena, access->token_file, &token, err))
        return false;
    access->token = rf_kube_token(arena, token.data, err);
    return access->token || rf_wrap(err, "%s", rf_one_line(arena, access->token_file, SHOWN));
}

static bool from_files(rf_arena *arena, const rf_value *paths, const char *context,
                       rf_kube_access *access, rf_error *err) {
    rf_kubeconfig *configs = RF_NEW(arena, rf_kubeconfig, rf_count(paths));
    for (size_t i = 0; i < rf_count(paths); i++) {
        configs[i].name = rf_str(rf_item(paths, i));
        if (!read_file(arena, configs[i].name, &configs[i].text, err))
            return false;
    }
    return rf_kubeconfig_parse(arena, configs, rf_count(paths), context, RF_KUBECONFIG_TRUSTED,
                               access, err) &&
           (rf_kube_read_files(arena, access, err) || rf_wrap(err, "%s", access->source));
}

bool rf_kube_from_file(rf_arena *arena, const char *path, const char *context,
                       rf_kube_access *access, rf_error *err) {
    rf_value *paths = rf_list(arena);
    rf_push(arena, paths, rf_string(arena, rf_bytes_of(path).data));
    return from_files(arena, paths, context, access, err);
}

bool rf_kube_is_in_cluster(void) {
    return !rf_blank(getenv("KUBERNETES_SERVICE_HOST")) &&
           !rf_blank(getenv("KUBERNETES_SERVICE_PORT"));
}

bool rf_kube_in_cluster(rf_arena *arena, rf_kube_access *access, rf_error *err) {
    const char *host = getenv("KUBERNETES_SERVICE_HOST"), *port = getenv("KUBERNETES_SERVICE_PORT"),
               *folder = getenv("REFOLD_SERVICE_ACCOUNT_DIR");
    if (!host || !port || !rf_kube_is_in_cluster())
        return rf_fail(err, RF_BAD_INPUT, "refold is not running in a Pod; give it --kubeconfig");
    folder = rf_blank(folder) ? SERVICE_ACCOUNT_DIR : folder;
    *access = (rf_kube_access){
        .source = "the Pod's service account",
        .server =
            rf_format(arena, strchr(host, ':') ? "https://[%s]:%s" : "https://%s:%s", host, port),
        .direct = true, // a proxy that is there for the clouds can't reach a Service's address
        .ca_file = rf_format(arena, "%s/ca.crt", folder),
        .token_file = rf_format(arena, "%s/token", folder),
        .expires = RF_NEVER,
    };
    rf_bytes namespace = {"", 0};
    if (read_file(arena, rf_format(arena, "%s/namespace", folder), &namespace, err))
        access->namespace = rf_kube_token(arena, namespace.data, err);
    return rf_kube_read_files(arena, access, err) || rf_wrap(err, "%s", access->source);
}

// A file that can't be read is still listed, so that it is an error and no other cluster is used.
static void add_unless_missing(rf_arena *arena, rf_value *paths, const char *path) {
    if (access(path, F_OK) == 0 || (errno != ENOENT && errno != ENOTDIR))
        rf_push(arena, paths, rf_string(arena, path));
}

bool rf_kube_locate(rf_arena *arena, const char *path, const char *context, rf_kube_access *access,
                    rf_error *err) {
    if (rf_eq(path, RF_POD_KUBECONFIG))
        return rf_kube_in_cluster(arena, access, err);
    if (!rf_blank(path))
        return rf_kube_from_file(arena, path, context, access, err);
    const char *list = getenv("KUBECONFIG"), *home = getenv("HOME");
    rf_value *paths = rf_list(arena);
    if (!rf_blank(list)) {
        for (char *rest = rf_strdup(arena, list); rest;)
            add_unless_missing(arena, paths, strsep(&rest, ":"));
    } else if (!rf_blank(home)) {
        add_unless_missing(arena, paths, rf_format(arena, "%s/.kube/config", home));
    }
    if (rf_count(paths))
        return from_files(arena, paths, context, access, err);
    if (rf_blank(context) && rf_kube_is_in_cluster())
        return rf_kube_in_cluster(arena, access, err);
    return rf_fail(err, RF_BAD_INPUT, "no cluster to use: %s; give --kubeconfig",
                   rf_blank(list) ? "there is no ~/.kube/config" : "no file of $KUBECONFIG exists");
}
