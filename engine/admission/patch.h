// Patches: requests that change only labels and annotations. A patch is a manifest with nothing but
// its apiVersion, kind and metadata, in which a null removes a key. Admission merges it into the
// newest manifest, and goes on as with an apply. So a patch can't undo another edit, however old
// its sender's view was.
#ifndef ENGINE_ADMISSION_PATCH_H
#define ENGINE_ADMISSION_PATCH_H

#include "engine/admission/admission.h"

// Checks a patch's metadata by Kubernetes' rules. The error never quotes a value.
RF_MUST_CHECK bool rf_check_patch_metadata(const rf_value *metadata, rf_error *err);
// False for a kind with nothing in a cloud, such as Secret. The kind may be NULL.
bool rf_can_be_paused(const rf_kind *kind);

// The rest are for this folder's files only.

// The JSON of the manifest that a part's patch gives, or NULL after refusing the part. The part's
// key is set, and every change to that resource is folded.
const char *rf_patched_manifest(rf_arena *arena, const rf_admission_gate *gate, rf_batch *batch,
                                rf_part *part);
// Refuses a patch of a resource that another record of the batch names, since it might undo that.
void rf_refuse_overlapping_patches(rf_batch *batch);

#endif
