/* Changes each word of Rules in turn, and prints the offsets of those that rules_equal or the
 * digest does not know. The digest and the traits read one table of fields, so the traits miss
 * those too. It also prints the digest of the default rules, which files hold. */
#include "metric/rules.h"

#include <stdio.h>

SQLITE_EXTENSION_INIT1

/* The default rules with one number changed, or one table given. */
static Rules changed_at(Job *job, size_t offset) {
    Rules rules = DEFAULT_RULES;
    if (offset < offsetof(Rules, slopes)) {
        ((char *)&rules)[offset] ^= 1;
    } else if (offset == offsetof(Rules, slopes)) {
        rules.slopes = curve_new(job);
        (void)VEC_PUSH(job, &rules.slopes->knots, (SlopePoint){0, 1});
    } else {
        *(Links **)(void *)((char *)&rules + offset) = links_new(job);
    }
    return rules;
}

int main(void) {
    Memory memory = {.limit = UINT64_MAX};
    Job job = {.memory = &memory, .on_helper = true};
    uint64_t usual = digest_of_rules(&job, &DEFAULT_RULES);
    printf("digest %016llx unknown {", (unsigned long long)usual);
    for (size_t at = 0; at < sizeof(Rules);
         at += at < offsetof(Rules, slopes) ? 4 : sizeof(void *)) {
        /* A grid wraps only x and y. */
        if (at / 8 == offsetof(Rules, wrap.z) / 8) continue;
        Rules rules = changed_at(&job, at);
        Rules again = changed_at(&job, at);
        uint64_t digest = digest_of_rules(&job, &rules);
        if (digest == usual || digest != digest_of_rules(&job, &again) ||
            rules_equal(&rules, &DEFAULT_RULES))
            printf(" %zu", at);
        rules_drop(&rules);
        rules_drop(&again);
    }
    puts("}");
    return !job_ok(&job);
}
