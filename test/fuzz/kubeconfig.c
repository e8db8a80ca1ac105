// Fuzzes the kubeconfig parser. It must give an error of one printable line, or an access from
// which a request can be made. From an untrusted text, that access reaches nothing on refold's
// machine.
#include "adapters/kubernetes/api/kubeconfig.h"
#include "adapters/kubernetes/api/exec.h"

#include <assert.h>
#include <string.h>

static void check_error(const rf_error *err) {
    assert(err->code == RF_BAD_INPUT && rf_is_utf8(rf_bytes_of(err->text)) &&
           !strchr(err->text, '\n'));
}

static void parse(rf_arena *arena, const rf_kubeconfig *config, rf_kubeconfig_trust trust) {
    rf_kube_access access;
    rf_http_request request = {0};
    rf_error err;
    if (!rf_kubeconfig_parse(arena, config, 1, NULL, trust, &access, &err)) {
        check_error(&err);
        return;
    }
    assert(rf_kube_request(arena, &access, "/api", &request, &err));
    assert(rf_http_headers_check(&request.headers, &err) && rf_ends(request.path, "/api"));
    assert(*rf_kube_access_digest(arena, &access));
    if (trust == RF_KUBECONFIG_UNTRUSTED) {
        assert(!access.exec && !access.proxy && rf_eq(request.scheme, "https"));
        assert(!access.ca_file && !access.certificate_file && !access.key_file &&
               !access.token_file);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    RF_SCRATCH(arena);
    rf_kubeconfig config = {"config", {(const char *)data, size}};
    parse(&arena, &config, RF_KUBECONFIG_UNTRUSTED);
    parse(&arena, &config, RF_KUBECONFIG_TRUSTED);

    rf_kube_access access = {.exec =
                                 &(rf_kube_exec){"", "plugin", "client.authentication.k8s.io/v1"}};
    rf_error err;
    if (rf_kube_exec_read(&arena, config.text, &access, &err))
        assert(access.token || access.tls.key);
    else
        check_error(&err);
    return 0;
}
