#include "api/memo.h"

static Memo memos_remove(Memos *memos, size_t index) {
    Memo *at = &memos->list.items[index], removed = *at;
    memmove(at, at + 1, (--memos->list.count - index) * sizeof *at);
    return removed;
}

void *memos_find(Memos *memos, MemoKey key) {
    for (size_t i = memos ? memos->list.count : 0; i-- > 0;) {
        const MemoKey *kept = &memos->list.items[i].key;
        if (kept->tag != key.tag || kept->size != key.size ||
            (key.size > 0 && memcmp(kept->bytes, key.bytes, key.size) != 0))
            continue;
        if (i + 1 < memos->list.count) {
            Memo found = memos_remove(memos, i);
            memos->list.items[memos->list.count++] = found;
        }
        return shared_hold(VEC_LAST(&memos->list).object);
    }
    return NULL;
}

bool memos_drop_oldest(Memos *memos) {
    if (!memos || memos->list.count == 0) return false;
    Memo oldest = memos_remove(memos, 0);
    mem_free((void *)oldest.key.bytes);
    shared_drop(oldest.object);
    return true;
}

static void memos_clear(void *object) {
    Memos *memos = object;
    while (memos->list.count > 0)
        memos_drop_oldest(memos);
    mem_free(memos->list.items);
}

void memos_add(Job *job, void **owner, MemoKey key, void *object) {
    if (!object || !job_ok(job)) return;
    /* They are held here, since any allocation may make the owner drop them. */
    Memos *memos = *owner ? shared_hold(*owner) : shared_new(job, sizeof *memos, memos_clear);
    key.bytes = memos ? mem_copy(job, key.bytes, key.size) : NULL;
    if (key.bytes && VEC_PUSH(job, &memos->list, (Memo){key, object}))
        shared_hold(object);
    else
        mem_free((void *)key.bytes);
    shared_drop(*owner);
    *owner = memos;
    job_clear_over_limit(job);
}
