// Fuzzes the grouping of records into requests. However the records are interleaved, each must come
// out in exactly one batch, and a batch that isn't refused must count down to its last record.
// Every two bytes of an input describe one record.
#include "engine/admission/assembly.h"

#include <stdlib.h>

static void require(bool holds) {
    if (!holds)
        abort();
}

static rf_request request_of(const uint8_t *bytes) {
    static const char *const ids[] = {"", "a", "b", "c"};
    static const rf_op ops[] = {RF_OP_APPLY, RF_OP_DELETE, RF_OP_PAUSE, RF_OP_ABANDON};
    return (rf_request){.request_id = ids[bytes[0] & 3],
                        .op = ops[bytes[0] >> 2 & 3],
                        .parent = bytes[0] & 16 ? "parent" : NULL,
                        .following = bytes[1] & 3,
                        .records = bytes[1] >> 2 & 3};
}

static void check_batch(const rf_batch *batch, bool *owed) {
    size_t left = batch->count;
    for (const rf_part *part = batch->first; part; part = part->next) {
        require(owed[part->offset] && part->offset <= batch->end);
        owed[part->offset] = false;
        require(part->refusal == batch->first->refusal);
        left--;
        require(part->refusal || batch->count == 1 || part->request.following == (int64_t)left);
    }
}

static void add(rf_assembly *assembly, int64_t offset, rf_request request, bool *owed) {
    rf_batch batch;
    owed[offset] = request.op != RF_OP_ABANDON;
    if (rf_assembly_add(assembly, &(rf_part){.offset = offset, .request = request}, 0, &batch))
        check_batch(&batch, owed);
    rf_arena_free(&batch.arena);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    RF_SCRATCH(arena);
    bool *owed = RF_NEW(&arena, bool, size + 1); // by offset: taken, and in no batch yet
    rf_assembly *assembly = rf_assembly_new();
    int64_t offset = 0, wake = RF_NEVER;
    for (size_t i = 0; i + 1 < size; i += 2)
        add(assembly, offset++, request_of(data + i), owed);
    for (rf_request abandon; rf_assembly_overdue(assembly, RF_MINUTE, &wake, &abandon);)
        add(assembly, offset++, abandon, owed);
    require(rf_assembly_oldest(assembly) == RF_NONE);
    while (offset--)
        require(!owed[offset]);
    rf_assembly_free(assembly);
    return 0;
}
