/* Objects that were made lately, each found again by the bytes that it was made from. */
#ifndef API_MEMO_H
#define API_MEMO_H

#include "base/shared.h"

typedef struct {
    uint64_t tag; /* keys are equal if both their tags and their bytes are */
    const char *bytes;
    size_t size;
} MemoKey;

typedef struct {
    MemoKey key;  /* owns its bytes */
    void *object; /* held */
} Memo;

/* NULL is empty. */
typedef struct {
    Shared shared;
    VEC(Memo) list; /* the least recently used first */
} Memos;

/* The object, held for the caller; or NULL. */
void *memos_find(Memos *memos, MemoKey key);

/* `owner` holds the Memos, which are made on first use. If max_memory leaves no room, the object is
 * not kept, and that is no error. */
void memos_add(Job *job, void **owner, MemoKey key, void *object);

/* False if there is none. */
bool memos_drop_oldest(Memos *memos);

#endif
