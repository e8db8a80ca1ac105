// Reads, makes and rotates the key file: a line `hmac BASE64`, then a line `key BASE64` for each
// key, the newest last.
#include "adapters/secrets/keys.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LARGEST_FILE = 1 << 16 };

struct rf_keys {
    rf_arena *arena;
    const char *path;
    rf_keys_mode mode;
    const char *text;
    rf_buf all; // of rf_key
    struct stat read_from;
    bool (*needed)(const void *context);
    const void *context;
};

rf_keys *rf_keys_at(rf_arena *arena, const char *path, rf_keys_mode mode) {
    return rf_memdup(arena, &(rf_keys){arena, rf_strdup(arena, path), .mode = mode},
                     sizeof(rf_keys));
}

void rf_keys_guard(rf_keys *keys, bool (*needed)(const void *context), const void *context) {
    keys->needed = needed;
    keys->context = context;
}

static bool failed(rf_error *err, const char *doing, const char *path) {
    return rf_fail(err, RF_BAD_INPUT, "cannot %s the key file %s: %s", doing, path,
                   strerror(errno));
}

static bool parse(rf_keys *keys, const char *text, rf_error *err) {
    RF_SCRATCH(scratch);
    rf_buf all = {.arena = keys->arena};
    rf_key key = {0};
    bool has_hmac = false, valid = true;
    char *rest = rf_strdup(&scratch, text);
    for (char *line; valid && (line = strsep(&rest, "\r\n"));) {
        char word[8], base64[48];
        rf_bytes bytes;
        int words = sscanf(line, "%7s %47s", word, base64);
        if (words < 1 || *word == '#')
            continue;
        valid = words == 2 && rf_eq(word, has_hmac ? "key" : "hmac") &&
                rf_unbase64(&scratch, base64, &bytes) && bytes.size == RF_KEY_SIZE;
        if (!valid)
            break;
        memcpy(has_hmac ? key.cipher : key.hmac, bytes.data, RF_KEY_SIZE);
        memcpy(key.id, rf_sha256_hex(&scratch, bytes), RF_KEY_ID_DIGITS);
        if (has_hmac)
            rf_buf_add(&all, &key, sizeof key);
        has_hmac = true;
    }
    if (!valid || !all.size)
        return rf_fail(err, RF_BAD_INPUT,
                       "%s is not a key file; restore it, or make one with `refold keys generate`",
                       keys->path);
    keys->all = all;
    keys->text = text;
    return true;
}

static bool read_keys(rf_keys *keys, rf_error *err) {
    RF_SCRATCH(scratch);
    FILE *file = fopen(keys->path, "re");
    if (!file)
        return failed(err, "read", keys->path);
    char *text = rf_alloc(&scratch, LARGEST_FILE);
    size_t size = fread(text, 1, LARGEST_FILE, file);
    bool whole = !ferror(file) || failed(err, "read", keys->path);
    (void)fclose(file);
    return whole && parse(keys, rf_strndup(keys->arena, text, size < LARGEST_FILE ? size : 0), err);
}

static const char *with_line(rf_arena *arena, const char *text, const char *word, rf_error *err) {
    char bytes[RF_KEY_SIZE];
    if (!text)
        return NULL;
    if (getentropy(bytes, sizeof bytes) == 0)
        return rf_format(arena, "%s%s%s %s\n", text, rf_ends(text, "\n") ? "" : "\n", word,
                         rf_base64(arena, (rf_bytes){bytes, sizeof bytes}));
    rf_fail(err, RF_FATAL, "the system gives no random numbers: %s", strerror(errno));
    return NULL;
}

static const char *fresh_text(rf_arena *arena, rf_error *err) {
    const char *heading = "# refold's keys. Without them, sealed secrets can't be opened.\n";
    return with_line(arena, with_line(arena, heading, "hmac", err), "key", err);
}

static int open_folder_of(rf_arena *arena, const char *path) {
    return open(dirname(rf_strdup(arena, path)), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

// Writes a temporary file, syncs it and moves it into place, so that no secret is sealed with a key
// that a crash could lose. mkostemp gives mode 0600.
static bool write_keys(const char *path, const char *text, bool replaces, rf_error *err) {
    RF_SCRATCH(scratch);
    char *draft = rf_format(&scratch, "%s.XXXXXX", path);
    int file = mkostemp(draft, O_CLOEXEC);
    if (file < 0)
        return failed(err, "write", path);
    int folder = open_folder_of(&scratch, path);
    bool written =
        (folder >= 0 && dprintf(file, "%s", text) > 0 && fsync(file) == 0 &&
         (replaces ? rename(draft, path) : link(draft, path)) == 0 && fsync(folder) == 0) ||
        failed(err, "write", path);
    unlink(draft);
    close(file);
    if (folder >= 0)
        close(folder);
    return written;
}

static bool refresh(rf_keys *keys, bool to_seal, rf_error *err) {
    struct stat now;
    if (to_seal && keys->mode != RF_KEYS_GIVEN && !keys->all.size &&
        access(keys->path, F_OK) != 0) {
        if (keys->needed && keys->needed(keys->context))
            return rf_fail(err, RF_BAD_INPUT,
                           "the key file %s is missing, and the log holds sealed secrets; put it "
                           "back, or run `refold keys generate` and apply every secret again",
                           keys->path);
        const char *text = fresh_text(keys->arena, err);
        if (!text || keys->mode == RF_KEYS_REHEARSED)
            return text && parse(keys, text, err);
        // Another process may have won the race to make the file.
        if (!write_keys(keys->path, text, false, err) && access(keys->path, F_OK) != 0)
            return false;
    }
    if (stat(keys->path, &now) != 0)
        return keys->all.size || failed(err, "read", keys->path);
    const struct stat *then = &keys->read_from;
    if (keys->all.size && now.st_ino == then->st_ino && now.st_size == then->st_size &&
        now.st_mtime == then->st_mtime)
        return true;
    if (!read_keys(keys, err))
        return false;
    keys->read_from = now;
    return true;
}

const rf_key *rf_key_find(rf_keys *keys, const char *id, rf_error *err) {
    if (!keys) {
        rf_fail(err, RF_BAD_INPUT,
                "secrets need a key; set REFOLD_KEY_FILE to the log's key file, which `refold keys "
                "generate` makes");
        return NULL;
    }
    if (!refresh(keys, !id, err))
        return NULL;
    const rf_key *all = (const void *)keys->all.data;
    for (size_t i = keys->all.size / sizeof *all; i-- > 0;)
        if (!id || rf_eq(all[i].id, id))
            return &all[i];
    rf_fail(err, RF_BAD_INPUT,
            "a secret was sealed with the key %s, which %s lacks; use the log's newest key file",
            id, keys->path);
    return NULL;
}

static const char *newest_id(rf_arena *arena, const char *path, rf_error *err) {
    const rf_key *key = rf_key_find(rf_keys_at(arena, path, RF_KEYS_GIVEN), NULL, err);
    return key ? key->id : NULL;
}

const char *rf_keys_generate(rf_arena *arena, const char *path, rf_error *err) {
    if (access(path, F_OK) == 0) {
        rf_fail(err, RF_BAD_INPUT, "%s already exists; `refold keys rotate` adds a key to it",
                path);
        return NULL;
    }
    const char *text = fresh_text(arena, err);
    return text && write_keys(path, text, false, err) ? newest_id(arena, path, err) : NULL;
}

const char *rf_keys_rotate(rf_arena *arena, const char *path, rf_error *err) {
    // Lock the folder: without that, two rotations at once could each drop the other's new key.
    int folder = open_folder_of(arena, path);
    rf_keys *keys = rf_keys_at(arena, path, RF_KEYS_GIVEN);
    bool locked = (folder >= 0 && flock(folder, LOCK_EX) == 0) || failed(err, "lock", path);
    const char *text =
        locked && read_keys(keys, err) ? with_line(arena, keys->text, "key", err) : NULL;
    const char *id = text && write_keys(path, text, true, err) ? newest_id(arena, path, err) : NULL;
    if (folder >= 0)
        close(folder);
    return id;
}
