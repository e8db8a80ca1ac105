// The event loop, in which refold does its waiting. Whatever has input to wait for, such as the
// log, a cloud or an HTTP listener, registers as an event source; the loop knows nothing else
// about it. Each turn polls every source, asks the caller whether to stop, and then sleeps until a
// source's file descriptor is readable or the earliest wake time that anyone asked for has come.
#ifndef ENGINE_RUNTIME_LOOP_H
#define ENGINE_RUNTIME_LOOP_H

#include "refold/text.h"

// One turn of the loop, as a callback sees it.
typedef struct {
    int64_t now;   // read once, at the start of the turn
    int64_t wake;  // starts each turn as RF_NEVER; lower it to get another turn by that time
    bool readable; // in a source's poll function: the last sleep found that source's fd readable
} rf_turn;

// Whether `time` has come. If it hasn't, asks for a turn at that time.
bool rf_turn_reached(rf_turn *turn, int64_t time);

typedef struct {
    // Ends the sleep when it is readable; -1 for a source that has only timers. A client with many
    // sockets gathers them in one epoll fd, as adapters/http/client.c does.
    int fd;
    // Does a bounded amount of work and never blocks. It is called on every turn, whether or not
    // `fd` is readable, and false ends the loop with that error. NULL if another source's poll
    // function reads `fd`.
    bool (*poll)(void *context, rf_turn *turn, rf_error *err);
    void *context;
} rf_event_source;

// Zero-initialise to get a loop with no sources.
typedef struct {
    rf_event_source *sources;
    struct pollfd *fds; // one for each source
    size_t count;
} rf_loop;

// Sources are polled in the order in which they were added. A callback may add one.
void rf_loop_add(rf_loop *loop, rf_event_source source);
// Gives a source another fd. Sources are numbered from 0, in the order in which they were added.
void rf_loop_set_fd(rf_loop *loop, size_t source, int fd);
void rf_loop_free(rf_loop *loop); // closes no file descriptor

// Asked on each turn, after every source has been polled. True ends the loop.
typedef bool rf_loop_done(void *context, rf_turn *turn);

// Turns until `done` says so, or fails with the error of the first source that fails. The first
// turn comes without a sleep. The loop may be run again afterwards.
RF_MUST_CHECK bool rf_loop_run(rf_loop *loop, rf_loop_done *done, void *context, rf_error *err);

typedef struct {
    int64_t duration;          // 0 for none
    const char *text, *remedy; // for the error, which is "timed out after " and these two
} rf_time_limit;

// Runs one source in a loop of its own, and fails at the limit. `done` gets the source's context.
RF_MUST_CHECK bool rf_loop_run_source(rf_event_source source, rf_loop_done *done,
                                      rf_time_limit limit, rf_error *err);

#endif
