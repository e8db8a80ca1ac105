#include "engine/runtime/monitor.h"

#include "engine/cli/flags.h"

enum { OK = 200, NOT_FOUND = 404, UNAVAILABLE = 503 };

// The trouble's own words name brokers and paths, so they stay in the worker's output.
static rf_http_page readiness(const cli_monitor *monitor) {
    const cli_session *session = monitor->session;
    if (session->stopping)
        return (rf_http_page){UNAVAILABLE, .body = "stopping\n"};
    if (rf_worker_trouble(session->worker))
        return (rf_http_page){UNAVAILABLE, .body = "the log is unavailable\n"};
    if (!monitor->caught_up)
        return (rf_http_page){UNAVAILABLE, .body = "catching up\n"};
    return (rf_http_page){OK, .body = "ok\n"};
}

static rf_http_page serve(void *context, rf_arena *arena, const char *path) {
    const cli_monitor *monitor = context;
    const cli_session *session = monitor->session;
    if (rf_eq(path, "/healthz")) // any answer shows that the one loop turns
        return (rf_http_page){OK, .body = "ok\n"};
    if (rf_eq(path, "/readyz"))
        return readiness(monitor);
    if (rf_eq(path, "/metrics"))
        return (rf_http_page){
            OK, RF_METRICS_TYPE,
            rf_metrics_text(monitor->metrics, arena, session->worker, session->now)};
    return (rf_http_page){NOT_FOUND, .body = "the pages are /healthz, /readyz and /metrics\n"};
}

bool cli_monitor_open(cli_monitor *monitor, rf_error *err) {
    const char *address = cli_text(monitor->session->args, FLAG_LISTEN);
    if (!address)
        return true;
    monitor->server = rf_http_listen(address, serve, monitor, err);
    if (!monitor->server)
        return false;
    monitor->metrics = rf_metrics_new();
    monitor->session->monitor = monitor;
    return true;
}

void cli_monitor_close(cli_monitor *monitor) {
    if (!monitor->server)
        return;
    rf_http_server_close(monitor->server);
    rf_metrics_free(monitor->metrics);
}

void cli_monitor_poll(cli_monitor *monitor, int64_t *wake) {
    const cli_session *session = monitor->session;
    if (!monitor->caught_up && rf_worker_caught_up(session->worker)) {
        monitor->caught_up = true;
        rf_metrics_follow(monitor->metrics, rf_worker_state(session->worker), session->name);
    }
    rf_http_server_poll(monitor->server, session->now, wake);
}

void cli_monitor_called(void *monitor, const char *cloud, const char *service, rf_fault fault) {
    rf_metrics_call(((cli_monitor *)monitor)->metrics, cloud, service, fault);
}
