// Reads a cluster's address and credentials from a ProviderConfig, or from the operator's settings.
#include "adapters/kubernetes/config.h"

#include "adapters/kubernetes/api/kubeconfig.h"
#include "adapters/kubernetes/api/locate.h"

#include <sys/stat.h>

static bool load_own(rf_arena *arena, const rf_config *config, rf_kube_access *access,
                     rf_error *err) {
    const char *path = config->options->kubeconfig;
    bool is_injected = config->spec && rf_blank(path) && rf_kube_is_in_cluster();
    if (is_injected || rf_eq(path, RF_POD_KUBECONFIG))
        return rf_kube_in_cluster(arena, access, err);
    if (rf_blank(path))
        return rf_fail(err, RF_BAD_INPUT,
                       "no Kubernetes cluster is given; use --kubeconfig FILE, or in a Pod, "
                       "--kubeconfig " RF_POD_KUBECONFIG);
    // A second read of a pipe would give nothing, or block the worker.
    struct stat file;
    if (stat(path, &file) == 0 && S_ISFIFO(file.st_mode))
        return rf_fail(
            err, RF_BAD_INPUT,
            "--kubeconfig is a pipe, but is read again for each call; save it in a file");
    return rf_kube_from_file(arena, path, NULL, access, err);
}

static bool read_text(rf_arena *arena, const rf_config *config, const char *source, rf_bytes *text,
                      rf_error *err) {
    if (rf_eq(source, "Secret"))
        return rf_config_secret(arena, config, text, err);
    if (rf_eq(source, "Filesystem"))
        return rf_config_file(arena, config, text, err);
    if (rf_eq(source, "Environment"))
        return rf_config_variable(config, text, err);
    return rf_fail(err, RF_BAD_INPUT,
                   "its source names no cluster; use Secret or InjectedIdentity");
}

bool rf_kube_config_load(rf_arena *arena, const rf_config *config, rf_kube_access *access,
                         rf_error *err) {
    const char *source = rf_str(rf_at(config->spec, "credentials.source"));
    if (!config->spec || rf_eq(source, "InjectedIdentity"))
        return load_own(arena, config, access, err);
    // A manifest chose this text, even if it is in a file, so it may run no program.
    rf_kubeconfig given = {.name = "its kubeconfig"};
    return read_text(arena, config, source, &given.text, err) &&
           rf_kubeconfig_parse(arena, &given, 1, NULL, RF_KUBECONFIG_UNTRUSTED, access, err);
}
