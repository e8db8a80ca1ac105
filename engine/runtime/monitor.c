// Serves /healthz, /readyz and /metrics from the event loop.
#include "engine/runtime/monitor.h"

#include "adapters/http/server.h"
#include "engine/report/metrics.h"

#include <stdlib.h>

enum { OK = 200, NOT_FOUND = 404, UNAVAILABLE = 503 };

struct rf_monitor {
    rf_http_server *server;
    rf_metrics *metrics;
    const rf_worker *worker;
    const char *worker_name;
    int64_t now;
    bool caught_up, stopping;
};

// The log's own error names brokers and paths, so it goes to the worker's output and not here.
static rf_http_page readiness(const rf_monitor *monitor) {
    if (monitor->stopping)
        return (rf_http_page){UNAVAILABLE, .body = "stopping\n"};
    if (rf_worker_trouble(monitor->worker))
        return (rf_http_page){UNAVAILABLE, .body = "the log is unavailable\n"};
    if (!monitor->caught_up)
        return (rf_http_page){UNAVAILABLE, .body = "catching up\n"};
    return (rf_http_page){OK, .body = "ok\n"};
}

static rf_http_page serve(void *context, rf_arena *arena, const rf_http_visit *visit) {
    const rf_monitor *monitor = context;
    if (rf_eq(visit->path,
              "/healthz")) // the worker shares this loop, so any answer shows that it runs
        return (rf_http_page){OK, .body = "ok\n"};
    if (rf_eq(visit->path, "/readyz"))
        return readiness(monitor);
    if (rf_eq(visit->path, "/metrics"))
        return (rf_http_page){
            OK, RF_METRICS_TYPE,
            .body = rf_metrics_text(monitor->metrics, arena, monitor->worker, monitor->now)};
    return (rf_http_page){NOT_FOUND, .body = "the pages are /healthz, /readyz and /metrics\n"};
}

rf_monitor *rf_monitor_open(const char *address, rf_error *err) {
    rf_monitor *monitor = rf_heap_alloc(sizeof *monitor);
    monitor->server = rf_http_listen(address, serve, monitor, err);
    if (!monitor->server) {
        free(monitor);
        return NULL;
    }
    monitor->metrics = rf_metrics_new();
    return monitor;
}

static bool poll_listener(void *context, rf_turn *turn, rf_error *err) {
    (void)err;
    rf_monitor *monitor = context;
    monitor->now = turn->now;
    if (!monitor->caught_up && rf_worker_caught_up(monitor->worker)) {
        monitor->caught_up = true;
        rf_metrics_follow(monitor->metrics, rf_worker_state(monitor->worker), monitor->worker_name);
    }
    rf_http_server_poll(monitor->server, turn->now, &turn->wake);
    return true;
}

void rf_monitor_start(rf_monitor *monitor, rf_loop *loop, const rf_worker *worker,
                      const char *worker_name) {
    monitor->worker = worker;
    monitor->worker_name = worker_name;
    rf_loop_add(loop,
                (rf_event_source){rf_http_server_fd(monitor->server), poll_listener, monitor});
}

void rf_monitor_set_stopping(rf_monitor *monitor) {
    monitor->stopping = true;
}

void rf_monitor_close(rf_monitor *monitor) {
    if (!monitor)
        return;
    rf_http_server_close(monitor->server);
    rf_metrics_free(monitor->metrics);
    free(monitor);
}

void rf_monitor_count_event(rf_monitor *monitor, const rf_event *event, const rf_verdict *verdict) {
    rf_metrics_event(monitor->metrics, event, verdict);
}

void rf_monitor_count_call(void *monitor, const char *cloud, const char *service, rf_fault fault) {
    rf_metrics_call(((rf_monitor *)monitor)->metrics, cloud, service, fault);
}
