// `refold ui`: follows a log and serves the replay page, which polls it for new records. It has no
// cloud and no keys, appends nothing and never joins the workers.
#ifndef ENGINE_UI_UI_H
#define ENGINE_UI_UI_H

#include "adapters/http/server.h"
#include "engine/report/report.h"
#include "engine/runtime/runtime.h"

#define RF_UI_ADDRESS "127.0.0.1:8181"

typedef struct {
    // For the caller to read.
    rf_runtime runtime; // its `error` says why a call below failed
    rf_http_server *server;

    // Private.
    rf_report report;
    rf_stop_signals signals;
    const char *page, *policy, *log_flag;
    uint64_t run; // tells this process's records from those of an earlier one at the same address
    bool caught_up, in_trouble;
} rf_ui;

// Takes the arena, the catalogue, the log and the callbacks from `options`. `log_flag` is what the
// page's commands pass as --log, or NULL. `ui` must stay at its address until it closes. After a
// failure there is nothing to close.
RF_MUST_CHECK bool rf_ui_open(rf_ui *ui, const rf_runtime_options *options, const char *address,
                              const char *log_flag);
// Serves until SIGINT or SIGTERM, and waits out the log's outages.
RF_MUST_CHECK bool rf_ui_run(rf_ui *ui);
void rf_ui_close(rf_ui *ui);

#endif
