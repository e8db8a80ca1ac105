// Strings, buffers and arenas.
#include "refold/files.h"
#include "refold/map.h"
#include "test/support/check.h"

#include <string.h>

TEST(null_reads_as_empty) {
    CHECK(rf_blank(NULL) && rf_eq(NULL, "") && !rf_eq(NULL, "a"));
    CHECK(!rf_starts(NULL, "a") && !rf_ends(NULL, "a"));
    CHECK(rf_starts("a", NULL) && rf_ends("a", NULL));
    CHECK_STR(rf_strdup(arena, NULL), "");
    CHECK_STR(rf_one_line(arena, NULL, 10), "");
    CHECK_STR(rf_url_encode(arena, NULL, NULL), "");
    CHECK_STR(rf_buf_text(&(rf_buf){.arena = arena}), "");
}

TEST(prefixes_suffixes_and_case) {
    CHECK(rf_starts("abc", "ab") && !rf_starts("ab", "abc") && !rf_starts("abc", "bc"));
    CHECK(rf_ends("abc", "bc") && !rf_ends("bc", "abc") && !rf_ends("abc", "ab"));
    CHECK_STR(rf_lower(arena, "VPC-É1"), "vpc-É1");
    CHECK_STR(rf_strndup(arena, "abc", 2), "ab");
}

TEST(buffers_hold_text_of_every_length) {
    rf_buf buf = {.arena = arena};
    for (int width = 0; width < 600; width++) {
        size_t before = buf.size;
        rf_buf_format(&buf, "%*s|", width, "");
        CHECK_INT(strlen(buf.data + before), width + 1);
        CHECK_INT(buf.size - before, width + 1);
        CHECK_INT(strlen(rf_format(arena, "%*s", width, "")), width);
    }
}

TEST(arena_blocks_are_zeroed_aligned_and_apart) {
    enum { BLOCKS = 200 };
    unsigned char *blocks[BLOCKS];
    size_t sizes[BLOCKS];
    uint64_t seed = 1;
    for (size_t i = 0; i < BLOCKS; i++) {
        sizes[i] = rf_random(&seed) % (i % 50 ? 100 : 200000);
        blocks[i] = rf_alloc(arena, sizes[i]);
        CHECK(blocks[i] && (uintptr_t)blocks[i] % 8 == 0);
        for (size_t at = 0; at < sizes[i]; at++)
            CHECK_INT(blocks[i][at], 0);
        memset(blocks[i], (int)i, sizes[i]);
    }
    for (size_t i = 0; i < BLOCKS; i++)
        for (size_t at = 0; at < sizes[i]; at++)
            CHECK_INT(blocks[i][at], i);
}

TEST(recognises_utf8) {
    CHECK(rf_is_utf8(rf_bytes_of("aé€😀\xed\x9f\xbf\xf4\x8f\xbf\xbf")));
    const char *bad[] = {"\x80",         "\xc3",         "\xc0\x80",         "\xe0\x9f\xbf",
                         "\xed\xa0\x80", "\xe2\x82z",    "\xf0\x8f\xbf\xbf", "\xf4\x90\x80\x80",
                         "\xff",         "\xf0\x9f\x98", "\xf5\x80\x80\x80"};
    for (size_t i = 0; i < RF_COUNT(bad); i++)
        CHECK(!rf_is_utf8(rf_bytes_of(bad[i])));
}

TEST(one_line_is_safe_for_a_terminal) {
    CHECK_STR(rf_one_line(arena, " a\r\n\tb\x1b[2J\x7f\xc2\x9bz \n", 99), "a b [2J z");
    CHECK_STR(rf_one_line(arena, "a\xffz", 99), "a?z");
    CHECK_STR(rf_one_line(arena, "abc \n", 3), "abc");
    CHECK_STR(rf_one_line(arena, "abcd", 3), "abc...");
    CHECK_STR(rf_one_line(arena, "abé", 3), "ab...");
    CHECK_STR(rf_one_line(arena, "abc\xff", 3), "abc...");
}

TEST(encodes_known_vectors) {
    CHECK_STR(rf_hex(arena, (rf_bytes){"\0\x9f\xff", 3}), "009fff");
    CHECK_STR(rf_base64(arena, rf_bytes_of("fooba")), "Zm9vYmE=");
    CHECK_STR(rf_sha256_hex(arena, rf_bytes_of("abc")),
              "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
}

TEST(base64_round_trips_every_length) {
    char data[200];
    uint64_t seed = 1;
    for (size_t size = 0; size < sizeof data; size++) {
        rf_bytes decoded;
        CHECK(rf_unbase64(arena, rf_base64(arena, (rf_bytes){data, size}), &decoded));
        CHECK_INT(decoded.size, size);
        CHECK(memcmp(decoded.data, data, size) == 0 && decoded.data[size] == '\0');
        data[size] = (char)rf_random(&seed);
    }
}

TEST(base64_allows_line_breaks_and_nothing_else) {
    rf_bytes decoded;
    CHECK(rf_unbase64(arena, "Zm9v\nYmE=\n", &decoded));
    CHECK_STR(decoded.data, "fooba");
    const char *bad[] = {"Z", "Zm9", "Zm9v-Zm9v", "Zm9v!", "Zg==Zg==", "====", "Zm9vé"};
    for (size_t i = 0; i < RF_COUNT(bad); i++)
        CHECK(!rf_unbase64(arena, bad[i], &decoded));
}

TEST(percent_encodes) {
    CHECK_STR(rf_url_encode(arena, "aZ9-._~ +/%é", NULL), "aZ9-._~%20%2B%2F%25%C3%A9");
    CHECK_STR(rf_url_encode(arena, "a/b?", "/"), "a/b%3F");
    CHECK_STR(rf_url_decode(arena, "%c3%A9+%2520%zz%4"), "é+%20%zz%4");
    CHECK_STR(rf_url_decode(arena, "a%00b"), "a%00b");
}

TEST(errors_gain_context) {
    rf_error err;
    CHECK(!rf_fail(&err, RF_UNAVAILABLE, "disk %s", "full"));
    CHECK(!rf_wrap(&err, "partition %d", 3));
    CHECK_STR(err.text, "partition 3: disk full");
    CHECK_INT(err.code, RF_UNAVAILABLE);
}

TEST(a_long_error_is_cut_between_characters) {
    rf_error err;
    for (int width = 1015; width < 1025; width++) {
        rf_fail(&err, RF_BAD_INPUT, "%*s😀😀😀", width, "");
        CHECK(rf_is_utf8(rf_bytes_of(err.text)) && strlen(err.text) > 1015);
        rf_wrap(&err, "%*s😀😀😀", width, "");
        CHECK(rf_is_utf8(rf_bytes_of(err.text)));
    }
}

TEST(finds_compiled_in_files) {
    CHECK(rf_get(rf_json_read(arena, rf_file_find("events/Created.v1.avsc").data), "fields"));
    CHECK(!rf_file_find("events").data);
    for (size_t i = 0; i < rf_file_count(); i++) {
        rf_file file = rf_file_at(i);
        CHECK_INT(rf_file_find(file.path).size, strlen(file.contents.data));
    }
}
