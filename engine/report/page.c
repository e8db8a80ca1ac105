// Puts the page together from page.html, its style sheet, its scripts and the frames.
#include "engine/report/report.h"

#include "refold/files.h"

#include <errno.h>
#include <fcntl.h>
#include <openssl/sha.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *part(rf_arena *arena, const char *name) {
    return rf_file_find(rf_format(arena, "report/%s", name)).data;
}

static const char *script(rf_arena *arena) {
    return rf_format(arena, "\"use strict\";\n%s%s%s%s%s", part(arena, "model.js"),
                     part(arena, "timeline.js"), part(arena, "graph.js"), part(arena, "details.js"),
                     part(arena, "page.js"));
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

// Writes the template with each {{NAME}} replaced. Inserted text is not searched for more of them.
static void fill(FILE *file, const char *template, const rf_value *parts) {
    RF_SCRATCH(scratch);
    for (const char *open; (open = strstr(template, "{{"));) {
        size_t length = strcspn(open + 2, "}");
        (void)fwrite(template, 1, (size_t)(open - template), file);
        (void)fputs(rf_get_str(parts, rf_strndup(&scratch, open + 2, length)), file);
        template = open + length + 4;
    }
    (void)fputs(template, file);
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

bool rf_report_write(const rf_report *report, rf_state *state, const char *path, rf_error *err) {
    RF_SCRATCH(scratch);
    rf_value *parts = rf_object(&scratch);
    rf_set_str(&scratch, parts, "style", part(&scratch, "page.css"));
    rf_set_str(&scratch, parts, "script", script(&scratch));
    rf_set_str(&scratch, parts, "style-hash", hash(&scratch, rf_get_str(parts, "style")));
    rf_set_str(&scratch, parts, "script-hash", hash(&scratch, rf_get_str(parts, "script")));
    rf_set_str(&scratch, parts, "data",
               escape_for_script(&scratch, rf_report_data(&scratch, report, state)));
    FILE *file = open_privately(path);
    if (file) {
        fill(file, part(&scratch, "page.html"), parts);
        bool written = !ferror(file);
        if (fclose(file) == 0 && written)
            return true;
    }
    return rf_fail(err, RF_BAD_INPUT, "cannot write %s: %s; give --html another file", path,
                   strerror(errno));
}
