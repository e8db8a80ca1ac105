// The event loop, on poll(2).
#include "engine/runtime/loop.h"

#include "engine/runtime/system.h"

#include <poll.h>
#include <stdlib.h>

// Wake times are wall-clock times, so a longer sleep could miss that the clock was set forward.
#define LONGEST_SLEEP RF_MINUTE

bool rf_turn_reached(rf_turn *turn, int64_t time) {
    if (turn->now < time && time < turn->wake)
        turn->wake = time;
    return turn->now >= time;
}

void rf_loop_add(rf_loop *loop, rf_event_source source) {
    size_t last = loop->count++;
    loop->sources = rf_heap_resize(loop->sources, loop->count * sizeof *loop->sources);
    loop->fds = rf_heap_resize(loop->fds, loop->count * sizeof *loop->fds);
    loop->sources[last] = source;
    loop->fds[last] = (struct pollfd){.fd = source.fd, .events = POLLIN};
}

void rf_loop_set_fd(rf_loop *loop, size_t source, int fd) {
    loop->sources[source].fd = loop->fds[source].fd = fd;
}

void rf_loop_free(rf_loop *loop) {
    free(loop->sources);
    free(loop->fds);
    *loop = (rf_loop){0};
}

static bool poll_sources(rf_loop *loop, rf_turn *turn, rf_error *err) {
    for (size_t i = 0; i < loop->count; i++) {
        rf_event_source source = loop->sources[i];
        turn->readable = loop->fds[i].revents != 0;
        loop->fds[i].revents = 0;
        if (source.poll && !source.poll(source.context, turn, err))
            return false;
    }
    turn->readable = false;
    return true;
}

// If poll(2) fails, as when a signal interrupts it, the next turn merely comes early.
static void sleep_until(rf_loop *loop, int64_t wake) {
    int64_t now = rf_clock_now(), left = wake > now ? wake - now : 0;
    (void)poll(loop->fds, loop->count, (int)(left < LONGEST_SLEEP ? left : LONGEST_SLEEP));
}

bool rf_loop_run(rf_loop *loop, rf_loop_done *done, void *context, rf_error *err) {
    for (;;) {
        rf_turn turn = {.now = rf_clock_now(), .wake = RF_NEVER};
        if (!poll_sources(loop, &turn, err))
            return false;
        if (done(context, &turn))
            return true;
        sleep_until(loop, turn.wake);
    }
}

typedef struct {
    rf_loop_done *done;
    void *context;
    int64_t deadline;
    bool finished;
} timed_run;

static bool has_ended(void *context, rf_turn *turn) {
    timed_run *run = context;
    run->finished = run->done(run->context, turn);
    return run->finished || rf_turn_reached(turn, run->deadline);
}

bool rf_loop_run_source(rf_event_source source, rf_loop_done *done, rf_time_limit limit,
                        rf_error *err) {
    timed_run run = {done, source.context,
                     .deadline = limit.duration > 0 ? rf_clock_now() + limit.duration : RF_NEVER};
    rf_loop loop = {0};
    rf_loop_add(&loop, source);
    bool ran = rf_loop_run(&loop, has_ended, &run, err);
    rf_loop_free(&loop);
    return ran && (run.finished ||
                   rf_fail(err, RF_UNAVAILABLE, "timed out after %s%s", limit.text, limit.remedy));
}
