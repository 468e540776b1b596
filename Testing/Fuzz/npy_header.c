/* The .npy header parser. What it accepts must be consistent, and survive being written again. */
#include "formats/npy_header.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    ften_npy_header header;
    ften_error error = {0};
    if (ften_npy_parse_header(data, size, &header, &error) != FTEN_OK) {
        if (!error.message[0])
            abort();
        return 0;
    }
    if (header.data_offset > (int64_t)size || ften_shape_check(&header.shape, NULL) != FTEN_OK ||
        ften_shape_size(&header.shape) < 1 || ften_dtype_size(header.dtype) == 0)
        abort();
    char bytes[FTEN_NPY_WRITTEN_HEADER_BYTES];
    ften_npy_header written = ften_npy_format_header(header.dtype, &header.shape, bytes);
    ften_npy_header again;
    if (ften_npy_parse_header(bytes, (size_t)written.data_offset, &again, NULL) != FTEN_OK ||
        again.dtype != header.dtype || !ften_shape_equal(&again.shape, &written.shape))
        abort();
    ften_axes axes;
    (void)ften_axes_resolve(NULL, &header.shape, &axes, &error);
    return 0;
}
