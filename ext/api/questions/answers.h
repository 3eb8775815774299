/* Fields and regions that a statement has looked places up in. They are kept on their world, which
 * drops them when it is edited or memory runs short. */
#ifndef API_QUESTIONS_ANSWERS_H
#define API_QUESTIONS_ANSWERS_H

#include "api/call.h"
#include "index/labelling.h"
#include "plan/flood.h"

/* Whoever uses it must hold its world. */
typedef struct {
    Shared shared;
    /* Each is held. With neither a flood nor regions, it has no rows. */
    Flood *flood;
    Regions *regions;
    Points *goals;

    /* What it answers: the question with its arguments, and the tables read beside the map. */
    VEC(char) arguments;
    SideTables fetched;
} Answer;

/* An empty answer to the call, held for the caller. It takes over what has been fetched. */
Answer *answer_new(Call *call, SideTables *fetched);

/* The kept answer to the same call, held for the caller; or NULL. */
Answer *answers_find(const IndexedWorld *indexed, const Answer *like, uint64_t scope);

/* Drops old answers until there is room for another, whose search can then reuse their memory. */
void answers_trim(const Job *job, const IndexedWorld *indexed, uint64_t scope);

/* If max_memory leaves no room, it is not kept, and that is no error. */
void answers_keep(Job *job, IndexedWorld *indexed, Answer *answer, uint64_t scope);

#endif
