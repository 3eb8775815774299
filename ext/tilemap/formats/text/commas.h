/* Numbers that are written with a decimal comma. 1,5 can mean one thing only, but 1,500 and 1.500
 * may each mark thousands, so the rest of the file has to say which mark is the decimal one. */
#ifndef TILEMAP_COMMAS_H
#define TILEMAP_COMMAS_H

#include "tilemap/lexer.h"

typedef struct {
    bool decimal;             /* some number shows that it is the decimal mark */
    ValueText ambiguous;      /* the first number in which it may mark thousands */
    const char *ambiguous_at; /* where that is in the file, or NULL */
} MarkUse;

/* All zeros before the first number. */
typedef struct {
    MarkUse comma, point;
    char respelt[MAX_NUMBER_LENGTH];
} Commas;

/* As number_of_text, but with either mark. A comma makes *word a copy with a point in its place,
 * which lasts until the next call. `lexer` is on the word's line. */
Value commas_number(Commas *commas, const Lexer *lexer, Value *word);

/* At the end of the file: fails if a number is still in doubt, and moves `lexer` to it. */
bool commas_check(Job *job, const Commas *commas, Lexer *lexer);

#endif
