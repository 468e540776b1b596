/* The Channels parser. The first byte gives the number of channels, and the rest is the text. */
#include "fieldtensor/channels.h"

#include <stdlib.h>
#include <string.h>

static bool is_sound(const ften_channel_list *list, int channel_count)
{
    for (const ften_channel_pick *pick = list->picks; pick < list->picks + list->count; pick++) {
        if (!pick->name[0] || pick->components < 1)
            return false;
        for (int c = 0; c < pick->components; c++)
            if (pick->columns[c] < 0 || pick->columns[c] >= channel_count)
                return false;
    }
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size == 0)
        return 0;
    char *text = strndup((const char *)data + 1, size - 1);
    ften_channel_list *list;
    ften_error error = {0};
    if (ften_channel_list_parse(text, data[0], &list, &error) == FTEN_OK
            ? !is_sound(list, data[0])
            : list || !error.message[0])
        abort();
    ften_channel_list_free(list);
    free(text);
    return 0;
}
