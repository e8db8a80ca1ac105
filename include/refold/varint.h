// Avro's variable-length zigzag integers. Inline, because decoding the journal is mostly this.
#ifndef REFOLD_VARINT_H
#define REFOLD_VARINT_H

#include "refold/text.h"

typedef enum { RF_VARINT_OK, RF_VARINT_CUT_SHORT, RF_VARINT_TOO_LONG } rf_varint_status;

// Reads one number from the start of `rest`, and moves `rest` past it. Any bytes are safe to pass.
static inline rf_varint_status rf_varint_read(rf_bytes *rest, int64_t *number) {
    const unsigned char *bytes = (const unsigned char *)rest->data;
    uint64_t zigzag = 0;
    for (size_t i = 0; i < rest->size; i++) {
        if (i == 9 && bytes[i] > 1) // the tenth byte has room for one bit
            return RF_VARINT_TOO_LONG;
        zigzag |= (uint64_t)(bytes[i] & 0x7F) << (7 * i);
        if (bytes[i] < 0x80) {
            *number = (int64_t)((zigzag >> 1) ^ -(zigzag & 1));
            *rest = (rf_bytes){rest->data + i + 1, rest->size - i - 1};
            return RF_VARINT_OK;
        }
    }
    return RF_VARINT_CUT_SHORT;
}

#endif
