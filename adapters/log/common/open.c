// Makes and checks the journal's first event, and passes on warnings, when a log is opened.
#include "adapters/log/common/open.h"

#include "refold/codec.h"

#include <errno.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

bool rf_created_make(rf_arena *arena, int32_t partitions, rf_bytes *out, rf_error *err) {
    char id[6];
    if (out->data)
        return true;
    if (getentropy(id, sizeof id))
        return rf_fail(err, RF_UNAVAILABLE, "cannot make a log id: %s", strerror(errno));
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    rf_event created = {.type = RF_CREATED,
                        .time = now.tv_sec * RF_SECOND + now.tv_nsec / 1000000,
                        .created.log_id = rf_hex(arena, (rf_bytes){id, sizeof id}),
                        .created.partitions = partitions,
                        .created.format = RF_FORMAT_VERSION};
    rf_codec *codec = rf_codec_new(err);
    bool made = codec && rf_event_encode(codec, arena, &created, out, err);
    rf_codec_free(codec);
    return made;
}

bool rf_created_check(rf_bytes first, int32_t partitions, rf_error *err) {
    RF_SCRATCH(arena);
    rf_event created;
    rf_codec *codec = rf_codec_new(err);
    bool decoded = codec && rf_event_decode(codec, &arena, first, &created, err);
    rf_codec_free(codec);
    if (!decoded || created.type != RF_CREATED)
        return rf_fail(err, RF_FATAL,
                       "it does not start with a Created event, so it is not a journal that this "
                       "refold can read; check --log");
    if (created.created.format > RF_FORMAT_VERSION)
        return rf_fail(err, RF_FATAL, "it has format %d, and this refold reads %d; upgrade refold",
                       created.created.format, RF_FORMAT_VERSION);
    if (created.created.partitions != partitions)
        return rf_fail(err, RF_FATAL,
                       "it was created with %d partitions and now has %d; restore it from a backup",
                       created.created.partitions, partitions);
    return true;
}

void rf_log_warn(const rf_log_options *options, const char *line) {
    if (options->warn)
        options->warn(line);
}

void rf_log_warn_of_partitions(const rf_log_options *options, int32_t partitions) {
    RF_SCRATCH(arena);
    if (options->partitions && options->partitions != partitions)
        rf_log_warn(
            options,
            rf_format(&arena, "the log exists already, and keeps its %d partitions", partitions));
}
