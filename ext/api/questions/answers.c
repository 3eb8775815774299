#include "api/questions/answers.h"

#include <string.h>

/* A join may go round many answers, so those of the running scope are limited mostly by memory: to
 * this share of max_memory. Of earlier scopes' only a few stay, as goals that move leave many. */
enum { ANSWERS_SHARE = 8, MAX_ANSWERS = 1024, MAX_OLD_ANSWERS = 8 };

typedef struct {
    uint64_t hash;
    uint64_t scope; /* the id of the last that used it */
    size_t size;
    Answer *answer; /* held */
} Kept;

typedef struct {
    Shared shared;
    VEC(Kept) list; /* the least recently used first */
} Answers;

static void answer_clear(void *object) {
    Answer *answer = object;
    shared_drop(answer->flood);
    shared_drop(answer->regions);
    shared_drop(answer->goals);
    mem_free(answer->arguments.items);
    side_tables_free(&answer->fetched);
}

static void answer_add_argument(Job *job, Answer *answer, Key key) {
    uint64_t header = (uint64_t)key.size << 8 | key.tag;
    if (!VEC_RESERVE(job, &answer->arguments, sizeof header + key.size)) return;
    char *end = answer->arguments.items + answer->arguments.count;
    memcpy(end, &header, sizeof header);
    if (key.size) memcpy(end + sizeof header, key.bytes, key.size);
    answer->arguments.count += sizeof header + key.size;
}

Answer *answer_new(Call *call, SideTables *fetched) {
    Job *job = call->job;
    const Twin *twin = call->twin;
    Answer *answer = shared_new(job, sizeof *answer, answer_clear);
    if (!answer) return NULL;
    answer->fetched = *fetched;
    *fetched = (SideTables){0};
    answer_add_argument(job, answer, (Key){&twin->question, sizeof(void *), 0});
    answer_add_argument(job, answer, (Key){call->ends, (size_t)twin->end_count * sizeof(Point), 0});
    Value value;
    for (int i = 0; i < twin->required - twin->end_count * (int)twin->kind; i++) {
        if (value_peek(job, call->arguments[i], &value))
            answer_add_argument(job, answer, value_key(&value));
    }
    return shared_finish(job, answer);
}

static uint64_t answer_hash(const Answer *answer) {
    return hash_bytes(0, answer->arguments.items, answer->arguments.count);
}

/* A table that is read again and has not changed gives the same object. */
static bool answer_is_like(const Answer *a, const Answer *b) {
    size_t count = a->fetched.count;
    return a->arguments.count == b->arguments.count && count == b->fetched.count &&
           memcmp(a->arguments.items, b->arguments.items, a->arguments.count) == 0 &&
           (count == 0 || memcmp(a->fetched.items, b->fetched.items, count * sizeof(void *)) == 0);
}

static void answers_remove(Answers *answers, size_t index) {
    Kept *kept = &answers->list.items[index];
    memmove(kept, kept + 1, (--answers->list.count - index) * sizeof *kept);
}

Answer *answers_find(const IndexedWorld *indexed, const Answer *like, uint64_t scope) {
    Answers *answers = indexed->answers;
    uint64_t hash = answers ? answer_hash(like) : 0;
    for (size_t i = answers ? answers->list.count : 0; i-- > 0;) {
        Kept kept = answers->list.items[i];
        if (kept.hash != hash || !answer_is_like(kept.answer, like)) continue;
        answers_remove(answers, i);
        kept.scope = scope;
        answers->list.items[answers->list.count++] = kept;
        return shared_hold(kept.answer);
    }
    return NULL;
}

void answers_trim(const Job *job, const IndexedWorld *indexed, uint64_t scope) {
    Answers *answers = indexed->answers;
    if (!answers) return;
    uint64_t size = 0;
    size_t old = 0;
    VEC_EACH (kept, &answers->list) {
        size += kept->size;
        old += kept->scope != scope;
    }
    while (size > job->memory->limit / ANSWERS_SHARE || old >= MAX_OLD_ANSWERS ||
           answers->list.count >= MAX_ANSWERS) {
        Kept oldest = answers->list.items[0];
        answers_remove(answers, 0);
        size -= oldest.size;
        old -= oldest.scope != scope;
        shared_drop(oldest.answer);
    }
}

static void answers_clear(void *object) {
    Answers *answers = object;
    VEC_EACH (kept, &answers->list)
        shared_drop(kept->answer);
    mem_free(answers->list.items);
}

void answers_keep(Job *job, IndexedWorld *indexed, Answer *answer, uint64_t scope) {
    /* It is held here, since any allocation may make the world drop it. */
    Answers *answers = indexed->answers ? shared_hold(indexed->answers)
                                        : shared_new(job, sizeof *answers, answers_clear);
    Kept kept = {answer_hash(answer), scope, answer->arguments.count, answer};
    if (answer->flood) kept.size += flood_size(answer->flood);
    if (answer->regions) kept.size += regions_size(answer->regions);
    if (answers && VEC_PUSH(job, &answers->list, kept)) shared_hold(answer);
    shared_drop(indexed->answers);
    indexed->answers = answers;
    job_clear_over_limit(job);
}
