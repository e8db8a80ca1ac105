// The event loop, with pipes and timers as its sources.
#include "engine/runtime/loop.h"
#include "engine/runtime/system.h"
#include "test/support/check.h"

#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

// Appends its letter to a shared trace at each poll: in upper case if its pipe was readable.
typedef struct {
    char letter;
    rf_buf *trace;
    int pipe[2];
    bool fails;
} probe;

static bool poll_probe(void *context, rf_turn *turn, rf_error *err) {
    probe *source = context;
    char byte;
    if (turn->readable)
        CHECK_INT(read(source->pipe[0], &byte, 1), 1);
    rf_buf_char(source->trace,
                (char)(turn->readable ? source->letter - 'a' + 'A' : source->letter));
    return !source->fails || rf_fail(err, RF_FATAL, "%c broke", source->letter);
}

static void add_probe(rf_loop *loop, probe *source) {
    CHECK_INT(pipe2(source->pipe, O_NONBLOCK), 0);
    rf_loop_add(loop, (rf_event_source){source->pipe[0], poll_probe, source});
}

// Ends the loop at the given turn. Its own wake time ends a sleep that nothing else has ended.
typedef struct {
    int turns_left;
    int64_t patience, last_wake;
} countdown;

static bool counts_down(void *context, rf_turn *turn) {
    countdown *count = context;
    CHECK(!count->last_wake || turn->now < count->last_wake);
    count->last_wake = count->patience ? turn->now + count->patience : 0;
    rf_turn_reached(turn, turn->now + (count->patience ? count->patience : 1));
    return --count->turns_left == 0;
}

static void run_turns(rf_loop *loop, int turns) {
    rf_error err;
    CHECK(rf_loop_run(loop, counts_down, &(countdown){.turns_left = turns}, &err));
}

// Fails if a source doesn't end the sleep between the two turns.
static void run_until_woken(rf_loop *loop) {
    rf_error err;
    countdown count = {.turns_left = 2, .patience = 20 * RF_SECOND};
    CHECK(rf_loop_run(loop, counts_down, &count, &err));
}

TEST(every_source_is_polled_on_every_turn_in_order) {
    rf_buf trace = {.arena = arena};
    rf_loop loop = {0};
    probe a = {'a', .trace = &trace}, b = {'b', .trace = &trace};
    add_probe(&loop, &a);
    rf_loop_add(&loop, (rf_event_source){-1, poll_probe, &b});
    run_turns(&loop, 3);
    CHECK_STR(rf_buf_text(&trace), "ababab");
    rf_loop_free(&loop);
}

TEST(a_readable_fd_ends_the_sleep_and_only_its_source_is_told_once) {
    rf_buf trace = {.arena = arena};
    rf_loop loop = {0};
    probe a = {'a', .trace = &trace}, b = {'b', .trace = &trace};
    add_probe(&loop, &a);
    add_probe(&loop, &b);
    CHECK_INT(write(b.pipe[1], "x", 1), 1);
    run_until_woken(&loop);
    run_turns(&loop, 1);
    CHECK_STR(rf_buf_text(&trace), "abaBab");
    rf_loop_free(&loop);
}

TEST(a_source_without_a_poll_function_still_ends_the_sleep) {
    rf_loop loop = {0};
    int fds[2];
    CHECK_INT(pipe(fds), 0);
    CHECK_INT(write(fds[1], "x", 1), 1);
    rf_loop_add(&loop, (rf_event_source){.fd = fds[0]});
    run_until_woken(&loop);
    rf_loop_free(&loop);
}

static bool poll_timer(void *delay, rf_turn *turn, rf_error *err) {
    (void)err;
    rf_turn_reached(turn, turn->now + *(const int64_t *)delay);
    return true;
}

TEST(the_earliest_wake_time_ends_the_sleep) {
    rf_loop loop = {0};
    int64_t soon = 5, late = RF_HOUR, began = rf_clock_now();
    rf_loop_add(&loop, (rf_event_source){-1, poll_timer, &soon});
    rf_loop_add(&loop, (rf_event_source){-1, poll_timer, &late});
    run_until_woken(&loop);
    CHECK(rf_clock_now() >= began + soon);
    rf_loop_free(&loop);
}

TEST(a_source_that_fails_ends_the_loop_with_its_error) {
    rf_buf trace = {.arena = arena};
    rf_loop loop = {0};
    probe a = {'a', .trace = &trace, .fails = true}, b = {'b', .trace = &trace};
    add_probe(&loop, &a);
    add_probe(&loop, &b);
    rf_error err;
    CHECK(!rf_loop_run(&loop, counts_down, &(countdown){.turns_left = 1}, &err));
    CHECK_STR(err.text, "a broke");
    CHECK_STR(rf_buf_text(&trace), "a");
    rf_loop_free(&loop);
}

typedef struct {
    rf_loop *loop;
    probe *late;
} adder;

static bool add_once(void *context, rf_turn *turn, rf_error *err) {
    (void)turn, (void)err;
    adder *source = context;
    if (source->late)
        add_probe(source->loop, source->late);
    source->late = NULL;
    return true;
}

TEST(a_source_may_add_another_during_a_turn) {
    rf_buf trace = {.arena = arena};
    rf_loop loop = {0};
    probe a = {'a', .trace = &trace};
    adder source = {&loop, &a};
    rf_loop_add(&loop, (rf_event_source){-1, add_once, &source});
    run_turns(&loop, 2);
    CHECK_STR(rf_buf_text(&trace), "aa");
    rf_loop_free(&loop);
}

TEST(the_first_stop_signal_is_an_event) {
    rf_loop loop = {0};
    rf_stop_signals signals = {0};
    rf_error err;
    CHECK(rf_stop_signals_open(&signals, &loop, &err));
    run_turns(&loop, 2);
    CHECK(!signals.received);
    CHECK_INT(raise(SIGTERM), 0);
    run_until_woken(&loop);
    CHECK(signals.received);
    rf_stop_signals_close(&signals);
    rf_loop_free(&loop);
}
