// The hash map, and the random number generator.
#include "refold/map.h"
#include "test/support/check.h"

TEST(an_empty_map_answers) {
    rf_map map = {0};
    size_t cursor = 0;
    CHECK(!rf_map_get(&map, "a") && !rf_map_remove(&map, "a") && !rf_map_next(&map, &cursor));
}

enum { MOST_KEYS = 200 };

typedef struct {
    const char *key;
    int *value;
} model_entry;

// Each value holds the index of its key.
static void check_against(const rf_map *map, const model_entry *model, size_t keys) {
    size_t present = 0, cursor = 0;
    bool visited[MOST_KEYS] = {0};
    for (const int *value; (value = rf_map_next(map, &cursor));) {
        CHECK(value == model[*value].value && !visited[*value]);
        visited[*value] = true;
    }
    for (size_t i = 0; i < keys; i++) {
        CHECK(rf_map_get(map, model[i].key) == model[i].value);
        CHECK(visited[i] == (model[i].value != NULL));
        present += visited[i];
    }
    CHECK_INT(map->count, present);
}

// Few keys keep the table small, so that runs of entries wrap around its end.
TEST(agrees_with_a_model) {
    uint64_t seed = 1;
    for (size_t keys = 3; keys <= MOST_KEYS; keys += 1 + keys / 4) {
        model_entry model[MOST_KEYS];
        rf_map map = {0};
        for (size_t i = 0; i < keys; i++)
            model[i] = (model_entry){rf_format(arena, "%zu/%*zu", keys, (int)i % 20, i), NULL};
        for (int step = 0; step < 1000; step++) {
            int at = (int)(rf_random(&seed) % keys);
            if (rf_random(&seed) % 3) {
                model[at].value = rf_memdup(arena, &at, sizeof at);
                rf_map_put(&map, rf_strdup(arena, model[at].key), model[at].value);
            } else {
                CHECK(rf_map_remove(&map, model[at].key) == model[at].value);
                model[at].value = NULL;
            }
            check_against(&map, model, keys);
        }
        rf_map_free(&map);
    }
}

static size_t longest_run(const rf_map *map) {
    size_t longest = 0, run = 0;
    for (size_t cursor = 0, last = 0; rf_map_next(map, &cursor); last = cursor) {
        run = cursor == last + 1 ? run + 1 : 1;
        longest = run > longest ? run : longest;
    }
    return longest;
}

// Look-ups walk runs of full slots, so long runs would make the copy quadratic.
TEST(filling_one_map_from_another_does_not_crowd_it) {
    rf_map from = {0}, to = {0};
    for (int i = 0; i < 20000; i++) {
        char *key = rf_format(arena, "%d", i);
        rf_map_put(&from, key, key);
    }
    size_t cursor = 0, longest = 0;
    for (char *key; (key = rf_map_next(&from, &cursor));) {
        rf_map_put(&to, key, key);
        if (to.count == 3000 || to.count == 12000)
            longest += longest_run(&to);
    }
    rf_map_free(&from);
    rf_map_free(&to);
    CHECK(longest < 400);
}

TEST(random_numbers_are_splitmix64) {
    uint64_t seed = 0;
    CHECK(rf_random(&seed) == UINT64_C(0xE220A8397B1DCDAF));
    CHECK(rf_random(&seed) == UINT64_C(0x6E789E6AA1B965F4));
}
