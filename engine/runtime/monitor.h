// What `worker --listen` serves: /healthz, /readyz and /metrics.
#ifndef ENGINE_RUNTIME_MONITOR_H
#define ENGINE_RUNTIME_MONITOR_H

#include "adapters/http/server.h"
#include "engine/report/metrics.h"
#include "engine/runtime/runtime.h"

// Set the session and zero the rest.
typedef struct cli_monitor {
    cli_session *session;
    rf_http_server *server;
    rf_metrics *metrics;
    bool caught_up;
} cli_monitor;

// Listens, and becomes the session's monitor, if --listen was given. Call it before the session
// opens, and close it after the session has closed.
RF_MUST_CHECK bool cli_monitor_open(cli_monitor *monitor, rf_error *err);
void cli_monitor_close(cli_monitor *monitor);

// The session calls these.
void cli_monitor_poll(cli_monitor *monitor, int64_t *wake);
void cli_monitor_called(void *monitor, const char *cloud, const char *service, rf_fault fault);

#endif
