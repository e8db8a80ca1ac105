// Fuzzes what refold itself parses of a request to the live page: the Host header and the path.
// libmicrohttpd parses the rest. An input is the address of --listen, the host and the path, each
// on a line.
#include "adapters/http/host.h"
#include "engine/ui/paths.h"

#include <assert.h>
#include <string.h>
#include <strings.h>

// A name in the DNS passes only if it is `localhost` or the server's own.
static void check_host(rf_arena *arena, const char *address, const char *header) {
    const char *own = NULL, *port = NULL;
    if (!rf_http_host_is_allowed(address, header))
        return;
    assert(rf_http_split_address(arena, address, &own, &port));
    bool bracketed = *header == '[';
    const char *name =
        rf_strndup(arena, header + bracketed, strcspn(header + bracketed, bracketed ? "]" : ":"));
    bool is_ip = strchr(name, ':') || !name[strspn(name, "0123456789.")];
    assert(*name && (is_ip || !strcasecmp(name, "localhost") || !strcasecmp(name, own)));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    RF_SCRATCH(arena);
    char *path = rf_strndup(&arena, (const char *)data, size);
    const char *address = strsep(&path, "\n"), *header = strsep(&path, "\n");
    check_host(&arena, address, header);
    size_t first = 0;
    if (path && rf_ui_parse_records_path(path, &first))
        assert(rf_starts(path, "/records/") && rf_ends(path, rf_format(&arena, "%zu", first)));
    return 0;
}
