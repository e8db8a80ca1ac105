// A worker's endpoints for Kubernetes probes and Prometheus: /healthz, /readyz and /metrics.
#ifndef ENGINE_RUNTIME_MONITOR_H
#define ENGINE_RUNTIME_MONITOR_H

#include "engine/runtime/loop.h"
#include "refold/worker.h"

typedef struct rf_monitor rf_monitor;

// Binds the address, so that a bad one fails before the log is opened. Connections wait until
// rf_monitor_start.
rf_monitor *rf_monitor_open(const char *address, rf_error *err);
// Registers the listener with the loop. The worker and its name are borrowed.
void rf_monitor_start(rf_monitor *monitor, rf_loop *loop, const rf_worker *worker,
                      const char *worker_name);
void rf_monitor_set_stopping(rf_monitor *monitor); // /readyz fails from now on
void rf_monitor_close(rf_monitor *monitor);        // takes NULL

void rf_monitor_count_event(rf_monitor *monitor, const rf_event *event, const rf_verdict *verdict);
// Fits rf_cloud_options.called.
void rf_monitor_count_call(void *monitor, const char *cloud, const char *service, rf_fault fault);

#endif
