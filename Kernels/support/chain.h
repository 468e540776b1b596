/* Doubly linked lists whose links lie inside the items. All zero is an empty chain. */
#ifndef FTEN_SUPPORT_CHAIN_H
#define FTEN_SUPPORT_CHAIN_H

#include <stddef.h>

typedef struct ften_chain {
    struct ften_chain_link *first, *last;
} ften_chain;

typedef struct ften_chain_link {
    struct ften_chain_link *previous, *next;
    ften_chain *chain;
    void *item;
} ften_chain_link;

/* Null if there is none. */
static inline void *ften_chain_first(const ften_chain *chain)
{
    return chain->first ? chain->first->item : NULL;
}

static inline void *ften_chain_next(const ften_chain_link *link)
{
    return link->next ? link->next->item : NULL;
}

static inline void ften_chain_prepend(ften_chain *chain, void *item, ften_chain_link *link)
{
    *link = (ften_chain_link){NULL, chain->first, chain, item};
    *(chain->first ? &chain->first->previous : &chain->last) = link;
    chain->first = link;
}

static inline void ften_chain_append(ften_chain *chain, void *item, ften_chain_link *link)
{
    *link = (ften_chain_link){chain->last, NULL, chain, item};
    *(chain->last ? &chain->last->next : &chain->first) = link;
    chain->last = link;
}

static inline void ften_chain_remove(const ften_chain_link *link)
{
    *(link->previous ? &link->previous->next : &link->chain->first) = link->next;
    *(link->next ? &link->next->previous : &link->chain->last) = link->previous;
}

#endif
