#include "adapters/kubernetes/client/credentials.h"

#include "adapters/kubernetes/api/exec.h"
#include "adapters/kubernetes/api/locate.h"

enum {
    REREAD_EVERY = RF_MINUTE,
    RENEW_AHEAD = RF_MINUTE, // of a plugin's expiry, or half the time that is left if that is less
    RETRY_AFTER = 2 * RF_SECOND,
    PLUGIN_SECONDS = 30,
    NOT_FOUND = 127, // the shell's exit status
};

static int64_t next_renewal(const rf_kube_access *access, int64_t now) {
    if (!access->exec)
        return now + REREAD_EVERY;
    if (access->expires <= now + RETRY_AFTER)
        return now + RETRY_AFTER;
    int64_t half = (access->expires - now) / 2;
    return access->expires - (half < RENEW_AHEAD ? half : RENEW_AHEAD);
}

// Takes the arena if the renewal worked. If not, the old credentials serve for as long as they
// last.
static void renewed(rf_kube_credentials *self, bool worked, rf_arena *arena,
                    const rf_kube_access *access, int64_t now) {
    if (!worked) {
        self->renew_at = now + RETRY_AFTER;
        return;
    }
    rf_arena old = self->arena;
    self->arena = *arena;
    *arena = old;
    self->current = *access;
    self->renewals++;
    self->usable = true;
    self->failure.code = RF_OK;
    self->renew_at = next_renewal(access, now);
}

static void start_renewal(rf_kube_credentials *self, int64_t now) {
    RF_SCRATCH(arena);
    rf_kube_access access = self->given;
    if (!access.exec) {
        renewed(self, rf_kube_read_files(&arena, &access, &self->failure), &arena, &access, now);
    } else if (rf_subprocess_start(&self->plugin, access.exec->line)) {
        self->plugin_deadline = now + PLUGIN_SECONDS * RF_SECOND;
    } else {
        rf_fail(&self->failure, RF_UNAVAILABLE, "the exec plugin %s could not be started",
                access.exec->command);
        renewed(self, false, &arena, &access, now);
    }
}

static bool check_exit(const char *command, int status, rf_error *err) {
    if (status == NOT_FOUND)
        return rf_fail(err, RF_BAD_INPUT, "the exec plugin %s was not found; install it", command);
    return !status || rf_fail(err, RF_UNAVAILABLE,
                              "the exec plugin %s failed with exit status %d; run it to see why",
                              command, status);
}

static void collect_plugin(rf_kube_credentials *self, int64_t now) {
    RF_SCRATCH(arena);
    rf_kube_access access = self->given;
    rf_error *err = &self->failure;
    rf_bytes output;
    int status = 0;
    if (rf_subprocess_collect(&self->plugin, &arena, &status, &output)) {
        bool worked = check_exit(access.exec->command, status, err) &&
                      rf_kube_read_files(&arena, &access, err) &&
                      rf_kube_exec_read(&arena, output, &access, err);
        renewed(self, worked, &arena, &access, now);
    } else if (now >= self->plugin_deadline) {
        rf_subprocess_stop(&self->plugin);
        rf_fail(err, RF_UNAVAILABLE, "the exec plugin %s did not end within %d s",
                access.exec->command, PLUGIN_SECONDS);
        renewed(self, false, &arena, &access, now);
    }
}

rf_kube_readiness rf_kube_credentials_poll(rf_kube_credentials *self, int64_t now, int64_t *wake) {
    if (self->plugin.pid)
        collect_plugin(self, now);
    else if (now >= self->renew_at)
        start_renewal(self, now);
    if (self->plugin.pid && now + RF_SUBPROCESS_LOOK_EVERY < *wake)
        *wake = now + RF_SUBPROCESS_LOOK_EVERY;
    // What a plugin has just given is tried even if it seems expired: the clocks may differ.
    if (now >= self->current.expires && (self->plugin.pid || self->failure.code))
        self->usable = false;
    if (self->usable)
        return RF_KUBE_USABLE;
    return self->plugin.pid ? RF_KUBE_AWAITED : RF_KUBE_LACKING;
}

void rf_kube_credentials_refused(rf_kube_credentials *self, unsigned renewals, int64_t now) {
    if (renewals != self->renewals || !self->usable)
        return;
    self->usable = false;
    self->renew_at = now;
}

void rf_kube_credentials_free(rf_kube_credentials *self) {
    rf_subprocess_stop(&self->plugin);
    rf_arena_free(&self->arena);
}
