// Runs a trace: a text file of commands, each block followed by the steps that `decide` should
// take. It uses the simulator's kinds and cloud with every random fault turned off, so only the
// file says what happens. test/traces/README.md describes the commands.
#ifndef TEST_TRACES_RUNNER_RUNNER_H
#define TEST_TRACES_RUNNER_RUNNER_H

#include "engine/compose/compose.h"
#include "test/sim/sim.h"

enum { MOST_WORDS = 16 };

// One line of a trace: words, then perhaps a YAML mapping.
typedef struct {
    const char *words[MOST_WORDS + 1]; // NULL after the last
    const rf_value *fields;
} command;

// A reply that the trace has scripted for a resource's next read or write.
typedef struct scripted_reply {
    struct scripted_reply *next;
    const char *what, *detail;
} scripted_reply;

// What a worker would keep in memory for one resource.
typedef struct {
    const rf_resource *resource;
    rf_local local;
    int64_t basis; // the resource's, when its reads began
    int64_t wake;  // RF_NEVER for none
    bool woken, must_read;
    bool has_call; // its last Intended or Retried is yet to be sent
    const rf_task *late_call;
    scripted_reply *reads, *writes;
    // What it printed when it last ran, and whether polls have printed the same since.
    const char *last_pass;
    int64_t last_pass_time;
    bool repeats;
} reconcile;

typedef struct {
    rf_catalog *catalog;
    rf_graph *graph;
    rf_map reconciles; // by resource key
    int64_t source;    // the last offset given to a request
    rf_buf output;
    bool quiet;
} runner;

// A command appends to the output, or fails because the trace is written wrongly.
typedef bool command_handler(runner *r, const command *c, rf_error *err);

// journal.c
rf_view view_of(const runner *r);
const char *label_of(const runner *r, const char *key);
reconcile *reconcile_of(runner *r, const rf_resource *resource);
// By its label, "Net/a", or by the start of one, "Store/shop-*". The newest that fits wins.
reconcile *reconcile_named(runner *r, const char *label, rf_error *err);
void print_line(runner *r, const char *key, const char *format, ...) RF_PRINTF(3);
// Folds the event, prints it, and wakes the resources that it concerns.
rf_verdict record(runner *r, rf_event *event);
command_handler print_status;

// requests.c
void admit(runner *r, const rf_request *requests, size_t count);
command_handler apply_manifest, apply_unchecked, apply_composition, request_for_each;

// calls.c
rf_result answer_read(runner *r, reconcile *rec, const rf_task *task);
void send_write(runner *r, reconcile *rec);
command_handler script_reply, land_late_call;

// outside.c
command_handler change_cloud, print_cloud;

// steps.c
command_handler run_steps, converge, pass_time, sweep;

#endif
