// A worker's metrics, in Prometheus's text format. docs/reference/monitoring.md lists them. No
// label holds anything that a user wrote, so the number of series is bounded.
#ifndef ENGINE_REPORT_METRICS_H
#define ENGINE_REPORT_METRICS_H

#include "refold/worker.h"

#define RF_METRICS_TYPE "text/plain; version=0.0.4; charset=utf-8"

typedef struct rf_metrics rf_metrics;

rf_metrics *rf_metrics_new(void);
void rf_metrics_free(rf_metrics *metrics);

// Call it once, when the worker has caught up: events before that are history and aren't counted.
// It walks the state, which nothing else here does. Both arguments are borrowed.
void rf_metrics_follow(rf_metrics *metrics, const rf_state *state, const char *worker_name);
void rf_metrics_event(rf_metrics *metrics, const rf_event *event, const rf_verdict *verdict);
void rf_metrics_call(rf_metrics *metrics, const char *cloud, const char *service, rf_fault fault);

const char *rf_metrics_text(const rf_metrics *metrics, rf_arena *arena, const rf_worker *worker,
                            int64_t now);

#endif
