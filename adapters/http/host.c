// Hosts and ports, as --listen and the Host header write them.
#include "adapters/http/host.h"

#include <arpa/inet.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { LAST_PORT = 65535 };

bool rf_http_split_address(rf_arena *arena, const char *address, const char **host,
                           const char **port) {
    const char *colon = strrchr(address, ':');
    if (!colon)
        return false;
    size_t length = (size_t)(colon - address);
    bool bracketed = length > 2 && address[0] == '[' && colon[-1] == ']';
    *host =
        bracketed ? rf_strndup(arena, address + 1, length - 2) : rf_strndup(arena, address, length);
    *port = colon + 1;
    long number = (*port)[strspn(*port, "0123456789")] ? 0 : strtol(*port, NULL, 10);
    return number > 0 && number <= LAST_PORT && !strpbrk(*host, bracketed ? "[]/" : "[]/:");
}

bool rf_http_host_is_allowed(const char *address, const char *header) {
    RF_SCRATCH(scratch);
    const char *own = NULL, *host = NULL, *port = NULL;
    if (rf_blank(header) || !rf_http_split_address(&scratch, address, &own, &port))
        return false;
    if (!rf_http_split_address(&scratch, header, &host, &port) &&
        !rf_http_split_address(&scratch, rf_format(&scratch, "%s:80", header), &host, &port))
        return false;
    struct in6_addr parsed;
    return inet_pton(AF_INET, host, &parsed) == 1 || inet_pton(AF_INET6, host, &parsed) == 1 ||
           strcasecmp(host, "localhost") == 0 || (*own && strcasecmp(host, own) == 0);
}
