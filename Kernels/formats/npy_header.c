#include "formats/npy_header.h"

#include "support/error.h"
#include "tensor/layout.h"

#include <stdio.h>
#include <string.h>

enum {
    MAGIC_BYTES = 6,
    LONGEST_HEADER = 1 << 20,
    HEADER_ALIGNMENT = 64,
    LONGEST_WORD = 32
};

static const char magic[] = "\x93NUMPY";

static const char *const type_codes[] = {
    [FTEN_BOOL] = "b1",      [FTEN_INT8] = "i1",        [FTEN_UINT8] = "u1",
    [FTEN_INT16] = "i2",     [FTEN_UINT16] = "u2",      [FTEN_INT32] = "i4",
    [FTEN_UINT32] = "u4",    [FTEN_INT64] = "i8",       [FTEN_UINT64] = "u8",
    [FTEN_FLOAT16] = "f2",   [FTEN_FLOAT32] = "f4",     [FTEN_FLOAT64] = "f8",
    [FTEN_COMPLEX64] = "c8", [FTEN_COMPLEX128] = "c16",
};

typedef struct parser {
    const char *at;
    const char *end;
    ften_error *error;
} parser;

static ften_status fail_damaged(const parser *p, const char *wanted)
{
    return ften_fail(p->error, FTEN_BAD_FILE, "the .npy header is damaged: it lacks %s", wanted);
}

static bool take(parser *p, const char *word)
{
    while (p->at < p->end && *p->at && strchr(" \t\r\n", *p->at))
        p->at++;
    size_t length = strlen(word);
    bool found = (size_t)(p->end - p->at) >= length && memcmp(p->at, word, length) == 0;
    p->at += found ? length : 0;
    return found;
}

/* string = quote { printable } quote */
static ften_status parse_string(parser *p, char word[LONGEST_WORD])
{
    if (!take(p, "'") && !take(p, "\""))
        return fail_damaged(p, "a quoted word");
    char quote = p->at[-1];
    memset(word, 0, LONGEST_WORD);
    for (int length = 0; p->at < p->end && *p->at != quote; length++) {
        if (length == LONGEST_WORD - 1 || *p->at < ' ' || *p->at > '~')
            break;
        word[length] = *p->at++;
    }
    if (p->at == p->end || *p->at++ != quote)
        return fail_damaged(p, "a closing quote");
    return FTEN_OK;
}

static const char *unreadable_kind(char kind)
{
    switch (kind) {
    case 'O':
        return "pickled Python objects, which are never loaded";
    case 'S':
    case 'U':
        return "text, not numbers";
    case 'M':
    case 'm':
        return "dates or durations, not numbers";
    case 'V':
        return "raw or structured records, not numbers";
    default:
        return "an element type that is not supported";
    }
}

/* descr = string, such as '<f4' */
static ften_status parse_descr(parser *p, ften_npy_header *header)
{
    if (take(p, "[") || take(p, "("))
        return ften_fail(p->error, FTEN_BAD_TYPE,
                         "the file holds a structured type: save each field as a plain array");
    char word[LONGEST_WORD];
    FTEN_TRY(parse_string(p, word));
    const char *code = word + (*word && strchr("<>|=", *word));
    header->big_endian = *word == '>' || (*word != '<' && FTEN_HOST_IS_BIG_ENDIAN);
    for (int dtype = FTEN_BOOL; dtype <= FTEN_COMPLEX128; dtype++)
        if (strcmp(code, type_codes[dtype]) == 0) {
            header->dtype = (ften_dtype)dtype;
            return FTEN_OK;
        }
    return ften_fail(p->error, FTEN_BAD_TYPE, "the file holds %s ('%s')", unreadable_kind(*code),
                     word);
}

/* extent = digits ['L'], as Python 2 wrote it */
static ften_status parse_extent(parser *p, int64_t *extent)
{
    const char *start = p->at;
    for (*extent = 0; p->at < p->end && *p->at >= '0' && *p->at <= '9'; p->at++) {
        if (*extent > INT64_MAX / 10 - 1)
            return ften_fail(p->error, FTEN_TOO_LARGE, "the .npy header has too large an extent");
        *extent = *extent * 10 + (*p->at - '0');
    }
    if (p->at == start)
        return fail_damaged(p, "a whole number in its shape");
    (void)take(p, "L");
    return FTEN_OK;
}

/* shape = '(' { extent ',' } [extent] ')' */
static ften_status parse_shape(parser *p, ften_npy_header *header)
{
    ften_shape *shape = &header->shape;
    if (!take(p, "("))
        return fail_damaged(p, "'(' before its shape");
    for (bool may_go_on = true; !take(p, ")"); may_go_on = take(p, ",")) {
        if (!may_go_on)
            return fail_damaged(p, "')' after its shape");
        if (shape->rank == FTEN_MAX_RANK)
            return ften_fail(p->error, FTEN_TOO_LARGE, "the array has more than %d axes",
                             FTEN_MAX_RANK);
        FTEN_TRY(parse_extent(p, &shape->extents[shape->rank++]));
    }
    if (shape->rank == 0)
        *shape = (ften_shape){1, {1}, {1}};
    return ften_shape_check(shape, p->error);
}

/* order = 'True' | 'False' */
static ften_status parse_order(parser *p, ften_npy_header *header)
{
    header->fortran_order = take(p, "True");
    if (!header->fortran_order && !take(p, "False"))
        return fail_damaged(p, "True or False for 'fortran_order'");
    return FTEN_OK;
}

static const struct {
    const char *key;
    ften_status (*parse)(parser *, ften_npy_header *);
} entries[] = {{"descr", parse_descr}, {"fortran_order", parse_order}, {"shape", parse_shape}};

enum {
    ENTRY_COUNT = sizeof entries / sizeof *entries
};

/* entry = string ':' (descr | order | shape) */
static ften_status parse_entry(parser *p, ften_npy_header *header, bool seen[ENTRY_COUNT])
{
    char key[LONGEST_WORD];
    FTEN_TRY(parse_string(p, key));
    if (!take(p, ":"))
        return fail_damaged(p, "':' after a key");
    for (int entry = 0; entry < ENTRY_COUNT; entry++)
        if (!seen[entry] && strcmp(key, entries[entry].key) == 0) {
            seen[entry] = true;
            return entries[entry].parse(p, header);
        }
    return ften_fail(p->error, FTEN_BAD_FILE,
                     "the .npy header is damaged: the key '%s' is unknown or repeated", key);
}

/* dictionary = '{' { entry ',' } [entry] '}' */
static ften_status parse_dictionary(parser *p, ften_npy_header *header)
{
    bool seen[ENTRY_COUNT] = {false};
    if (!take(p, "{"))
        return fail_damaged(p, "its opening '{'");
    for (bool may_go_on = true; !take(p, "}"); may_go_on = take(p, ",")) {
        if (!may_go_on)
            return fail_damaged(p, "its closing '}'");
        FTEN_TRY(parse_entry(p, header, seen));
    }
    for (int entry = 0; entry < ENTRY_COUNT; entry++)
        if (!seen[entry])
            return fail_damaged(p, entries[entry].key);
    (void)take(p, "");
    return p->at == p->end ? FTEN_OK : fail_damaged(p, "plain padding after its '}'");
}

static size_t prefix_length(const unsigned char *bytes)
{
    return MAGIC_BYTES + 2 + (bytes[MAGIC_BYTES] == 1 ? 2 : 4);
}

static ften_status fail_truncated(ften_error *error)
{
    return ften_fail(error, FTEN_BAD_FILE, "the file is truncated inside its header");
}

ften_status ften_npy_header_length(const unsigned char *bytes, size_t length, size_t *total,
                                   ften_error *error)
{
    if (length == 0)
        return ften_fail(error, FTEN_BAD_FILE, "the file is empty");
    if (length >= 2 && memcmp(bytes, "PK", 2) == 0)
        return ften_fail(error, FTEN_BAD_FILE,
                         "the file is a zip archive, such as .npz, and not .npy: unzip it first");
    if (memcmp(bytes, magic, length < MAGIC_BYTES ? length : MAGIC_BYTES) != 0)
        return ften_fail(error, FTEN_BAD_FILE, "the file is not in NumPy's .npy format");
    if (length < FTEN_NPY_PREFIX_BYTES)
        return fail_truncated(error);
    const unsigned char *version = bytes + MAGIC_BYTES;
    if (version[0] < 1 || version[0] > 3 || version[1] != 0)
        return ften_fail(error, FTEN_BAD_FILE,
                         "the file has .npy format %d.%d, and only 1.0 to 3.0 are known",
                         version[0], version[1]);
    size_t text = 0;
    for (size_t byte = prefix_length(bytes); byte > MAGIC_BYTES + 2; byte--)
        text = text << 8 | bytes[byte - 1];
    if (text > LONGEST_HEADER)
        return ften_fail(error, FTEN_BAD_FILE,
                         "the .npy header is damaged, or describes a structured type: it claims "
                         "%zu bytes",
                         text);
    *total = prefix_length(bytes) + text;
    return FTEN_OK;
}

static void set_strides(ften_npy_header *header)
{
    ften_shape *shape = &header->shape;
    int64_t stride = 1;
    for (int step = 0; step < shape->rank; step++) {
        int axis = header->fortran_order ? step : shape->rank - 1 - step;
        shape->strides[axis] = stride;
        stride *= shape->extents[axis];
    }
}

ften_status ften_npy_parse_header(const void *bytes, size_t length, ften_npy_header *header,
                                  ften_error *error)
{
    size_t total = 0;
    FTEN_TRY(ften_npy_header_length(bytes, length, &total, error));
    if (length < total)
        return fail_truncated(error);
    const char *start = bytes;
    parser p = {start + prefix_length(bytes), start + total, error};
    ften_npy_header parsed = {.data_offset = (int64_t)total};
    FTEN_TRY(parse_dictionary(&p, &parsed));
    if (ften_shape_size(&parsed.shape) == 0)
        return ften_fail(error, FTEN_BAD_SHAPE, "the array is empty: its shape is %s",
                         ften_shape_print(&parsed.shape).text);
    set_strides(&parsed);
    *header = parsed;
    return FTEN_OK;
}

ften_npy_header ften_npy_format_header(ften_dtype dtype, const ften_shape *shape,
                                       char bytes[FTEN_NPY_WRITTEN_HEADER_BYTES])
{
    const int prefix = MAGIC_BYTES + 4;
    const char *order = ften_dtype_size(dtype) == 1 ? "|" : FTEN_HOST_IS_BIG_ENDIAN ? ">" : "<";
    int used = prefix + snprintf(bytes + prefix, FTEN_NPY_WRITTEN_HEADER_BYTES - prefix,
                                 "{'descr': '%s%s', 'fortran_order': False, 'shape': %s, }", order,
                                 type_codes[dtype], ften_shape_print(shape).text);
    int total = (used / HEADER_ALIGNMENT + 1) * HEADER_ALIGNMENT;
    memset(bytes + used, ' ', (size_t)(total - used));
    bytes[total - 1] = '\n';
    const unsigned char after_magic[] = {1, 0, (total - prefix) & 0xFF, (total - prefix) >> 8};
    memcpy(bytes, magic, MAGIC_BYTES);
    memcpy(bytes + MAGIC_BYTES, after_magic, sizeof after_magic);
    return (ften_npy_header){dtype, ften_shape_contiguous(shape), false, FTEN_HOST_IS_BIG_ENDIAN,
                             total};
}
