// Puts the page together from page.html, its style sheet, its scripts and the records.
#include "engine/report/report.h"

#include "engine/base/phrases.h"
#include "refold/files.h"

#include <errno.h>
#include <fcntl.h>
#include <openssl/sha.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *part(rf_arena *arena, const char *name) {
    return rf_file_find(rf_format(arena, "report/page/%s", name)).data;
}

static const char *script(rf_arena *arena) {
    static const char *const names[] = {"lists.js",   "text.js",    "model.js",   "view.js",
                                        "search.js",  "causes.js",  "address.js", "timeline.js",
                                        "graph.js",   "details.js", "compare.js", "attention.js",
                                        "actions.js", "live.js",    "page.js"};
    rf_buf text = {.arena = arena};
    rf_buf_str(&text, "\"use strict\";\n");
    for (size_t i = 0; i < RF_COUNT(names); i++)
        rf_buf_str(&text, part(arena, names[i]));
    return rf_buf_text(&text);
}

// For the page's Content-Security-Policy, which allows only the script and the style sheet with
// these hashes.
static const char *hash(rf_arena *arena, const char *text) {
    unsigned char digest[SHA256_DIGEST_LENGTH];
    SHA256((const unsigned char *)text, strlen(text), digest);
    return rf_base64(arena, (rf_bytes){(const char *)digest, sizeof digest});
}

// Makes JSON safe inside a <script> element. Only "<" can end that element or start a comment in
// it, and JSON has "<" only in strings, where it can be escaped.
static const char *escape_for_script(rf_arena *arena, const char *json) {
    rf_buf out = {.arena = arena};
    for (; *json; json++) {
        if (*json == '<')
            rf_buf_str(&out, "\\u003c");
        else
            rf_buf_char(&out, *json);
    }
    return rf_buf_text(&out);
}

// The template with each {{NAME}} replaced. Inserted text is not searched for more of them.
static const char *filled(rf_arena *arena, const char *template, const rf_value *parts) {
    rf_buf out = {.arena = arena};
    for (const char *open; (open = strstr(template, "{{"));) {
        size_t length = strcspn(open + 2, "}");
        rf_buf_add(&out, template, (size_t)(open - template));
        rf_buf_str(&out, rf_get_str(parts, rf_strndup(arena, open + 2, length)));
        template = open + length + 4;
    }
    rf_buf_str(&out, template);
    return rf_buf_text(&out);
}

// With NULL for `data`, the page may connect to its own server.
static const char *page_with(rf_arena *arena, const char *data, const char **policy) {
    const char *style = part(arena, "page.css"), *code = script(arena);
    *policy = rf_format(
        arena,
        "default-src 'none'; script-src 'sha256-%s'; style-src 'sha256-%s'; "
        "img-src data:; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'%s",
        hash(arena, code), hash(arena, style), data ? "" : "; connect-src 'self'");
    rf_value *parts = rf_object(arena);
    rf_set_str(arena, parts, "style", style);
    rf_set_str(arena, parts, "script", code);
    rf_set_str(arena, parts, "policy", *policy);
    rf_set_str(arena, parts, "data", data ? escape_for_script(arena, data) : "null");
    return filled(arena, part(arena, "page.html"), parts);
}

const char *rf_report_live_page(rf_arena *arena, const char **policy) {
    return page_with(arena, NULL, policy);
}

static const char *whole_data(rf_arena *arena, rf_report *report, rf_state *state) {
    rf_buf data = {.arena = arena};
    rf_buf_format(&data, "{\"log\":%s,\"digest\":\"%s\",\"records\":",
                  rf_json(arena, rf_string(arena, rf_log_id(state))),
                  rf_state_digest(arena, state));
    rf_report_records(&data, report, 0, SIZE_MAX);
    rf_buf_format(&data, ",\"teamFlags\":%s}", rf_report_team_flags(arena, report, state));
    return rf_buf_text(&data);
}

// The page holds the journal's content, so it gets mode 0600, even if it replaces an existing file.
static FILE *open_privately(const char *path) {
    int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    if (fd < 0)
        return NULL;
    struct stat about;
    bool safe = fstat(fd, &about) == 0 && (!S_ISREG(about.st_mode) || fchmod(fd, 0600) == 0);
    FILE *file = safe ? fdopen(fd, "w") : NULL;
    if (!file)
        close(fd);
    return file;
}

bool rf_report_write(rf_report *report, rf_state *state, const char *path, rf_error *err) {
    RF_SCRATCH(scratch);
    const char *policy = NULL;
    const char *page = page_with(&scratch, whole_data(&scratch, report, state), &policy);
    FILE *file = open_privately(path);
    if (file) {
        bool written = fputs(page, file) >= 0;
        if (fclose(file) == 0 && written)
            return true;
    }
    return rf_fail(err, RF_BAD_INPUT, "cannot write %s: %s; give --html another file", path,
                   strerror(errno));
}
