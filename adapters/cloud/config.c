// Reads the credentials that a ProviderConfig names, within what the operator allows.
#include "adapters/cloud/config.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { FILE_KIB = 64 };

bool rf_config_secret(rf_arena *arena, const rf_config *config, rf_bytes *secret, rf_error *err) {
    const char *text = rf_get_str(config->spec, RF_CONFIG_SECRET);
    *secret = rf_bytes_of(rf_strdup(arena, text));
    return !rf_blank(text) ||
           rf_fail(err, RF_BAD_INPUT,
                   "it has no credentials; give it a secretRef to a Secret's key that isn't empty");
}

bool rf_config_may_read(const rf_config *config, rf_error *err) {
    return config->options->config_files ||
           rf_fail(err, RF_BAD_INPUT,
                   "it would read the worker's own files or variables; use a Secret, or run "
                   "workers with --config-files on");
}

bool rf_credentials_file(rf_arena *arena, const char *path, rf_bytes *text, rf_error *err) {
    struct stat status;
    if (stat(rf_bytes_of(path).data, &status) != 0)
        return rf_fail(err, RF_BAD_INPUT, "%s", strerror(errno));
    if (!S_ISREG(status.st_mode) || status.st_size > (off_t)FILE_KIB << 10)
        return rf_fail(err, RF_BAD_INPUT, "it is not a regular file of at most %d KiB", FILE_KIB);
    FILE *file = fopen(path, "re");
    if (!file)
        return rf_fail(err, RF_BAD_INPUT, "%s", strerror(errno));
    char *data = rf_alloc(arena, (size_t)status.st_size + 1);
    *text = (rf_bytes){data, fread(data, 1, (size_t)status.st_size, file)};
    (void)fclose(file);
    return true;
}

bool rf_config_file(rf_arena *arena, const rf_config *config, rf_bytes *text, rf_error *err) {
    const char *path = rf_str(rf_at(config->spec, "credentials.fs.path"));
    return rf_config_may_read(config, err) &&
           (rf_credentials_file(arena, path, text, err) || rf_wrap(err, "credentials.fs.path"));
}

bool rf_config_variable(const rf_config *config, rf_bytes *text, rf_error *err) {
    if (!rf_config_may_read(config, err))
        return false;
    const char *name = rf_str(rf_at(config->spec, "credentials.env.name"));
    *text = rf_bytes_of(name ? getenv(name) : NULL);
    return true;
}

const char *rf_token_text(rf_arena *arena, rf_bytes text) {
    return rf_one_line(arena, rf_strndup(arena, text.data, text.size), (size_t)FILE_KIB << 10);
}
