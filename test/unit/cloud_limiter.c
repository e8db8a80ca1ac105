// The limiter, on a virtual clock.
#include "adapters/cloud/limiter.h"
#include "refold/files.h"
#include "refold/value.h"
#include "test/support/check.h"

enum { MANY = 1000 };

static rf_limiter *limiter;
static int64_t now;

static void open_limiter(bool budgets, size_t writers) {
    if (limiter)
        rf_limiter_free(limiter);
    limiter = rf_limiter_new(budgets, writers);
    now = 1000 * RF_SECOND;
}

static rf_gate *gate_at(rf_route route) {
    return rf_limiter_gate(limiter, &route, now);
}

static rf_gate *ec2(const char *operation) {
    return gate_at(
        (rf_route){"aws", "1", "r", "ec2", operation, !rf_starts(operation, "Describe")});
}

// How many go at once.
static int enter(rf_arena *arena, rf_gate *gate, rf_pass_type type, int count) {
    rf_pass *passes = RF_NEW(arena, rf_pass, (size_t)count);
    int through = 0;
    for (int i = 0; i < count; i++) {
        passes[i] = (rf_pass){.gate = gate, .type = type};
        through += rf_limiter_enter(limiter, &passes[i], now);
    }
    return through;
}

// How many go in that time, when the limiter is asked only as often as it wants to be.
static int run_for(int64_t duration) {
    int through = 0;
    for (int64_t end = now + duration;;) {
        int64_t wake = end;
        while (rf_limiter_next(limiter, now, &wake))
            through++;
        if (now == end)
            return through;
        CHECK(wake > now);
        now = wake;
    }
}

TEST(a_burst_goes_at_once_and_the_rest_at_the_rate) {
    static const struct {
        const char *operation;
        int burst, rate;
    } budgets[] = {{"DescribeVpcs", 100, 20},
                   {"CreateVpc", 50, 5},
                   {"CreateTags", 100, 10},
                   {"RunInstances", 5, 2},
                   {"CreateSubnetCidrReservation", 5, 1}};
    for (size_t i = 0; i < RF_COUNT(budgets); i++) {
        open_limiter(true, MANY);
        rf_gate *gate = ec2(budgets[i].operation);
        now += 3600 * RF_SECOND;
        CHECK_INT(enter(arena, gate, RF_PASS_WRITE, MANY), budgets[i].burst);
        CHECK_INT(run_for(10 * RF_SECOND + 10), 10 * budgets[i].rate);
    }
}

TEST(each_account_region_and_action_has_its_own_budget) {
    open_limiter(true, MANY);
    const rf_route routes[] = {{"aws", "1", "r", "ec2", "A", true},
                               {"aws", "2", "r", "ec2", "A", true},
                               {"aws", "1", "s", "ec2", "A", true},
                               {"aws", "1", "r", "ec2", "B", true},
                               {"aws", "1", "r", "unheard-of", "A", true}};
    for (size_t i = 0; i < RF_COUNT(routes); i++) {
        CHECK_INT(enter(arena, gate_at(routes[i]), RF_PASS_WRITE, 60), 50);
        rf_gate_note_reply(gate_at(routes[i]), true, now);
    }
    CHECK(gate_at((rf_route){"aws", "1", "r", "lambda", "CreateFunction", true}) ==
          gate_at((rf_route){"aws", "1", "r", "lambda", "ListTags", false}));
}

TEST(a_worker_uses_its_share_and_can_always_make_one_call) {
    open_limiter(true, MANY);
    rf_gate *gate = ec2("DescribeVpcs");
    rf_limiter_share(limiter, 0.25);
    CHECK_INT(enter(arena, gate, RF_PASS_READ, MANY), 25);
    CHECK_INT(run_for(10 * RF_SECOND + 10), 50);
    rf_limiter_share(limiter, 1.0 / 16);
    CHECK_INT(enter(arena, ec2("RunInstances"), RF_PASS_WRITE, 5), 1);
}

TEST(a_volley_of_throttling_halves_the_rate_once_and_it_grows_back) {
    open_limiter(true, MANY);
    rf_gate *gate = ec2("DescribeVpcs");
    for (int i = 0; i < 5; i++)
        rf_gate_note_reply(gate, true, now);
    CHECK_INT(enter(arena, gate, RF_PASS_READ, MANY), 0);
    CHECK_INT(run_for(RF_SECOND), 10);
    rf_gate_note_reply(gate, true, now);
    CHECK_INT(run_for(RF_SECOND), 5);
    run_for(30 * RF_SECOND);
    int later = run_for(5 * RF_SECOND);
    CHECK(later >= 99 && later <= 101);
}

TEST(a_sweep_leaves_a_reserve_and_goes_last) {
    open_limiter(true, MANY);
    rf_gate *gate = ec2("DescribeVpcs");
    CHECK_INT(enter(arena, gate, RF_PASS_SWEEP, MANY) + run_for(0), 75);
    CHECK_INT(enter(arena, gate, RF_PASS_READ, 26), 25);
    CHECK_INT(enter(arena, gate, RF_PASS_SEQUEL, 1), 0);
    int64_t wake = RF_NEVER;
    now += 10 * RF_SECOND;
    CHECK_INT(rf_limiter_next(limiter, now, &wake)->type, RF_PASS_SEQUEL);
    CHECK_INT(rf_limiter_next(limiter, now, &wake)->type, RF_PASS_READ);
    CHECK_INT(rf_limiter_next(limiter, now, &wake)->type, RF_PASS_SWEEP);
}

TEST(only_a_sweep_is_shed_by_a_gate_that_always_throttles) {
    open_limiter(true, MANY);
    rf_gate *gate = ec2("DescribeVpcs");
    int64_t wake = RF_NEVER;
    for (int i = 0; i < 7; i++)
        rf_gate_note_reply(gate, true, now);
    CHECK_INT(enter(arena, gate, RF_PASS_READ, 1) + enter(arena, gate, RF_PASS_SWEEP, 1), 0);
    CHECK_INT(run_for(0), 0);
    rf_gate_note_reply(gate, true, now);
    const rf_pass *pass = rf_limiter_next(limiter, now, &wake);
    CHECK(pass->shed && pass->type == RF_PASS_SWEEP);
    CHECK_INT(run_for(0), 0);
}

TEST(calls_that_cannot_wait_are_made_up_for_and_an_unused_token_returns) {
    open_limiter(true, MANY);
    rf_pass unused = {.gate = ec2("RunInstances"), .type = RF_PASS_WRITE};
    CHECK(rf_limiter_enter(limiter, &unused, now));
    for (int i = 0; i < 7; i++)
        rf_gate_charge(unused.gate, now);
    rf_limiter_leave(&unused, false, now);
    CHECK_INT(enter(arena, unused.gate, RF_PASS_WRITE, 5) + run_for(1400), 0);
    CHECK_INT(run_for(200), 1);
}

TEST(a_clock_that_is_set_back_does_not_stop_calls) {
    open_limiter(true, MANY);
    enter(arena, ec2("CreateVpc"), RF_PASS_WRITE, MANY);
    now -= 500 * RF_SECOND;
    CHECK_INT(run_for(RF_SECOND + 10), 5);
}

TEST(without_budgets_only_the_writers_are_bounded) {
    open_limiter(false, 3);
    CHECK_INT(enter(arena, ec2("DescribeVpcs"), RF_PASS_SWEEP, MANY), MANY);
    rf_pass first = {.gate = ec2("CreateSubnet"), .type = RF_PASS_WRITE};
    CHECK(rf_limiter_enter(limiter, &first, now));
    CHECK_INT(enter(arena, ec2("CreateVpc"), RF_PASS_WRITE, MANY) + run_for(RF_SECOND), 2);
    rf_limiter_leave(&first, true, now);
    CHECK_INT(run_for(RF_SECOND), 1);
}

static void check_budget(const rf_value *budget) {
    CHECK(rf_num(rf_get(budget, "burst")) >= 1 && rf_num(rf_get(budget, "rate")) > 0);
    CHECK_INT(rf_count(budget), rf_get(budget, "pool") ? 3 : 2);
}

TEST(every_budget_is_whole) {
    const rf_value *budgets = rf_json_read(arena, rf_file_find("services/budgets.json").data);
    CHECK(rf_at(budgets, "default.read") && rf_at(budgets, "default.write"));
    RF_EACH(service, budgets) {
        RF_EACH(sort, service->value) {
            if (rf_eq(sort->key, "read") || rf_eq(sort->key, "write"))
                check_budget(sort->value);
            else
                CHECK_STR(sort->key, "actions");
        }
        RF_EACH(action, rf_get(service->value, "actions"))
            check_budget(action->value);
    }
}
