// The whole state as a file, with the marks that tie it to its journal: pages of parts, then a
// directory, then the directory's seal. The directory holds each page's seal, and a resource's key
// says which page it is on, so one resource can be read and checked without the others.
#ifndef ENGINE_STATE_SNAPSHOT_H
#define ENGINE_STATE_SNAPSHOT_H

#include "refold/log.h"
#include "refold/state.h"

// Starts the directory. Raise its number whenever the layout or the fold changes.
#define RF_SNAPSHOT_RELEASE "refold " RF_VERSION " snapshot 5"

typedef struct {
    uint64_t size, checksum;
} rf_page_seal;

rf_page_seal rf_snapshot_seal(rf_bytes bytes);

// Each moves exactly `size` bytes, or returns false.
typedef struct {
    bool (*write)(void *context, const void *data, size_t size);
    void *context;
} rf_snapshot_sink;

typedef struct {
    bool (*read)(void *context, uint64_t at, void *data, size_t size);
    void *context;
    uint64_t size;
} rf_snapshot_source;

// `marks` has one for each partition. False if the sink failed.
RF_MUST_CHECK bool rf_snapshot_write(rf_snapshot_sink to, const rf_state *state,
                                     const rf_mark *marks);
// Any bytes are safe to pass. Fills one mark for each partition. NULL if what it reads is damaged,
// has another number of partitions, or is another release's: that one may have known events that
// this one must stop at.
//
// With a list of `keys` in place of NULL, the state is partial: it has those resources, at least
// one of each kind, and no claims. Folding on keeps those resources right, and nothing else.
rf_state *rf_snapshot_read(rf_snapshot_source from, int32_t partitions, const rf_value *keys,
                           rf_mark *marks, rf_error *err);

#endif
