/* Changes each word of Rules in turn, and prints the offsets of those that the digest misses. The
 * digest and the traits read one table of fields, so neither knows such a word. It also prints the
 * digest of the default rules, which files hold. */
#include "metric/traits.h"

#include <stdio.h>
#include <string.h>

SQLITE_EXTENSION_INIT1

static void *table_at(Job *job, size_t offset) {
    if (offset != offsetof(Rules, slopes)) return links_new(job);
    SlopeCurve *curve = curve_new(job);
    (void)VEC_PUSH(job, &curve->knots, (SlopePoint){0, 1});
    return curve;
}

int main(void) {
    Memory memory = {.limit = UINT64_MAX};
    Job job = {.memory = &memory, .on_helper = true};
    uint64_t usual = digest_of_rules(&job, &DEFAULT_RULES);
    printf("digest %016llx unknown {", (unsigned long long)usual);
    for (size_t at = 0; at < sizeof(Rules);
         at += at < offsetof(Rules, slopes) ? 4 : sizeof(void *)) {
        Rules rules = DEFAULT_RULES;
        void *table = at < offsetof(Rules, slopes) ? NULL : table_at(&job, at);
        if (table)
            memcpy((char *)&rules + at, &table, sizeof table);
        else
            ((char *)&rules)[at] ^= 1;
        /* A grid wraps only x and y. */
        bool unused = at / 8 == offsetof(Rules, wrap.z) / 8;
        if (!unused && digest_of_rules(&job, &rules) == usual) printf(" %zu", at);
        shared_drop(table);
    }
    puts("}");
    return !job_ok(&job);
}
