// Parses a listener's address and a request's Host header.
#ifndef ADAPTERS_HTTP_HOST_H
#define ADAPTERS_HTTP_HOST_H

#include "refold/text.h"

// Takes HOST:PORT, [IPV6]:PORT or :PORT. The host comes without its brackets.
bool rf_http_split_address(rf_arena *arena, const char *address, const char **host,
                           const char **port);

// Whether a Host header is an IP address, `localhost`, or the host in the listener's address. Any
// other name may be a web site's, which has pointed its DNS here to read the answers. The port
// doesn't count, since a tunnel changes it. `header` may be NULL.
bool rf_http_host_is_allowed(const char *address, const char *header);

#endif
