// Connects the keys that seal secrets to the state, the cloud and a user's manifests.
#ifndef ENGINE_RUNTIME_SECRETS_H
#define ENGINE_RUNTIME_SECRETS_H

#include "refold/cloud.h"
#include "refold/manifest.h"
#include "refold/secret.h"
#include "refold/state.h"

// An embedded log creates its key file when a key is first needed. This guard forbids that while
// the state holds sealed secrets: a missing file has then been lost, and a new key couldn't unseal
// them. A NULL state ends the guard. `keys` may be NULL.
void rf_guard_key_file(rf_keys *keys, const rf_state *state);
// Opens the real clouds, wrapped so that secrets are clear only on the cloud's side.
rf_cloud *rf_open_cloud_with_keys(const rf_cloud_options *options, rf_keys *keys, rf_error *err);
// Seals the secrets in each manifest's JSON, in place. The set's XRDs must come first, and an
// embedded log must have been read by now, so that the guard above can work.
RF_MUST_CHECK bool rf_seal_manifests(const rf_manifests *set, rf_catalog *catalog, rf_keys *keys,
                                     rf_error *err);

#endif
