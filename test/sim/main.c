// Runs a range of seeds, and prints the trace of the first that fails.
#include "test/sim/sim.h"

#include <inttypes.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>

static const char usage[] =
    "usage: sim [--trace | --keep-going] FIRST [LAST [STEP]]\n"
    "\n"
    "Simulates each seed from FIRST to LAST, and stops with a trace at the first that fails.\n"
    "With STEP, it takes only every STEPth seed. Multiples of 10 have a composition function,\n"
    "revisions or a Usage. Seeds that end in 5 have teams.\n"
    "\n"
    "  --trace       print the trace of every seed\n"
    "  --keep-going  print one line for each seed that fails, and no trace\n";

static bool run(const sim_setup *setup, uint64_t seed) {
    RF_SCRATCH(arena);
    sim =
        (sim_world){.setup = *setup, .arena = &arena, .random = seed, .now = RF_HOUR, .strays = ""};
    sim.has = (sim_features){.function = seed % 20 == 0,
                             .revisions = seed % 40 == 0 || seed % 40 == 10,
                             .reports = seed % 10 == 3,
                             .usage = seed % 40 == 30,
                             .teams = seed % 10 == 5};
    sim_run_faults();
    if (!sim.failure)
        sim_final_checks();
    if (sim.failure)
        printf("seed %" PRIu64 " failed: %s\n", seed, sim.failure);
    for (int i = 0; i < sim.process_count; i++)
        sim_kill(sim.processes[i]);
    rf_state_free(sim.state);
    rf_map_free(&sim.intents);
    rf_map_free(&sim.parsed);
    rf_map_free(&sim.slots_by_key);
    rf_map_free(&sim.function.responses);
    sim.arena = NULL;
    return !sim.failure;
}

static bool parse_seed(const char *text, uint64_t *seed) {
    char *rest = NULL;
    *seed = strtoull(text, &rest, 10);
    return *text >= '0' && *text <= '9' && !*rest && *seed < UINT64_MAX;
}

static int run_range(sim_setup *setup, uint64_t first, uint64_t last, uint64_t step,
                     bool keeps_going) {
    uint64_t seed = first, count = 0, failures = 0;
    int64_t events = 0, writes = 0;
    for (; count <= (last - first) / step && (keeps_going || !failures); count++) {
        seed = first + count * step;
        failures += !run(setup, seed);
        events += sim.events;
        writes += sim.writes;
        (void)fflush(stdout);
    }
    if (failures && !keeps_going && !setup->tracing) {
        setup->tracing = true;
        run(setup, seed);
    }
    printf("%" PRIu64 " seeds, %" PRIu64 " failed, %" PRId64 " events, %" PRId64 " cloud writes\n",
           count, failures, events, writes);
    return failures > 0;
}

int main(int argc, char **argv) {
    sim_setup setup = {.tracing = rf_eq(argv[1], "--trace"), .checking = true};
    bool keeps_going = rf_eq(argv[1], "--keep-going"), helps = rf_eq(argv[1], "--help");
    int at = 1 + (setup.tracing || keeps_going);
    uint64_t first = 0, last = 0, step = 1;
    if (argc <= at || argc > at + 3 || !parse_seed(argv[at], &first) ||
        !parse_seed(argv[at + (argc > at + 1)], &last) || last < first ||
        (argc > at + 2 && !parse_seed(argv[at + 2], &step)) || !step) {
        (void)fputs(usage, helps ? stdout : stderr);
        return helps ? 0 : 2;
    }
    (void)mallopt(M_TRIM_THRESHOLD, 64 << 20); // each seed would give back what the next needs
    rf_error err;
    bool loaded = true;
    for (int i = 0; loaded && i < SIM_WORKERS; i++)
        loaded = (setup.catalogs[i] = sim_catalog(&err)) != NULL;
    setup.codec = loaded ? rf_codec_new(&err) : NULL;
    if (!setup.codec) {
        (void)fprintf(stderr, "sim: %s\n", err.text);
        return 2;
    }
    for (size_t i = 0; i < SIM_KINDS; i++)
        setup.kinds[i] = rf_catalog_at(setup.catalogs[0], i);
    int status = run_range(&setup, first, last, step, keeps_going);
    rf_codec_free(setup.codec);
    for (int i = 0; i < SIM_WORKERS; i++)
        rf_catalog_free(setup.catalogs[i]);
    return status;
}
