/* What each field of the rules means for the traits, and for the digest that files store. */
#include "metric/rules.h"

#include "base/packing.h"

/* The promises of Traits, as bits. */
enum {
    CELL_PRICED = 1 << 0,
    UNIFORM = 1 << 1,
    REVERSIBLE = 1 << 2,
    WALLS_ONLY = 1 << 3,
    BOUNDED = 1 << 4,
    HAS_LINES = 1 << 5,
    EVERY_PROMISE = (1 << 6) - 1
};

typedef struct {
    const char *name;
    size_t offset, size;
    unsigned keeps; /* the promises that hold whatever its value */
} RuleField;

#define RULE(field, keeps)                                                                         \
    { #field, offsetof(Rules, field), sizeof(((Rules *)0)->field), keeps }

/* A row for each field of Rules. A new one goes last, and 0 is always a safe value of `keeps`. */
/* NOLINTBEGIN(bugprone-sizeof-expression): some fields are pointers. */
static const RuleField rule_fields[] = {
    RULE(moves, EVERY_PROMISE),
    RULE(step_cost, EVERY_PROMISE),
    RULE(diagonal, EVERY_PROMISE),
    RULE(cut_corners, EVERY_PROMISE),
    RULE(wrap, EVERY_PROMISE & ~HAS_LINES),
    RULE(size, EVERY_PROMISE),
    RULE(cell_size, EVERY_PROMISE),
    RULE(heights, BOUNDED),
    RULE(tobler, BOUNDED),
    RULE(climb, BOUNDED),
    RULE(descend, BOUNDED),
    RULE(max_climb, BOUNDED),
    RULE(max_descend, BOUNDED),
    RULE(slopes, BOUNDED),
    RULE(links, EVERY_PROMISE & ~REVERSIBLE),
    RULE(crossings, UNIFORM | BOUNDED | HAS_LINES),
    RULE(degrees, WALLS_ONLY | BOUNDED | HAS_LINES),
    RULE(oblong, EVERY_PROMISE),
};
/* NOLINTEND(bugprone-sizeof-expression) */

/* So many rows come first whose place in the digest is fixed by the first stored format. */
enum { FIXED_FIELDS = 16 };

static bool rule_is_default(const Rules *rules, const RuleField *field) {
    size_t at = field->offset;
    return memcmp((const char *)rules + at, (const char *)&DEFAULT_RULES + at, field->size) == 0;
}

/* The promises that are kept by every field that differs from its default. There are none if some
 * other byte differs, as that of a field with no row would. */
static unsigned rules_promises(const Rules *rules) {
    Rules known = DEFAULT_RULES;
    unsigned promises = EVERY_PROMISE;
    for (size_t i = 0; i < COUNT_OF(rule_fields); i++) {
        const RuleField *field = &rule_fields[i];
        if (rule_is_default(rules, field)) continue;
        promises &= field->keeps;
        memcpy((char *)&known + field->offset, (const char *)rules + field->offset, field->size);
    }
    return memcmp((const void *)&known, (const void *)rules, sizeof known) == 0 ? promises : 0;
}

Traits traits_of(const Rules *rules) {
    unsigned promises = rules_promises(rules);
    bool diagonals = rules->moves == MOVES_8 || rules->moves == MOVES_26;
    Tiling offset = (Tiling)(TILING_ODD_ROWS + (rules->moves - MOVES_HEX_ODD_R) % 4);
    Tiling aligned = rules_hex(rules) ? TILING_AXIAL : TILING_SQUARE;
    return (Traits){.tiling = rules->moves > MOVES_HEX ? offset : aligned,
                    .diamonds = rules->moves >= MOVES_STAGGERED_ODD_R,
                    .wrap = rules->wrap,
                    .footprint = rules_footprint(rules),
                    .leaves_floor = rules_leave_floor(rules),
                    .any_angle = rules->moves == MOVES_ANY,
                    .has_links = rules->links != NULL,
                    .has_crossings = rules->crossings != NULL,
                    .diagonals_need_sides = diagonals && rules->cut_corners < 2,
                    .cell_priced = promises & CELL_PRICED,
                    .uniform = promises & UNIFORM,
                    .reversible = promises & REVERSIBLE,
                    .walls_only = promises & WALLS_ONLY,
                    .bounded = promises & BOUNDED,
                    .has_lines = promises & HAS_LINES};
}

static void digest_links(Job *job, Packer *out, const Links *links) {
    pack_integer(job, out, 8, links ? links->forward.count + 1 : 0);
    for (size_t i = 0; links && i < links->forward.count; i++) {
        const Link *link = &links->forward.items[i];
        for (int axis = 0; axis < 6; axis++)
            pack_integer(job, out, 8,
                         (uint64_t)point_along(axis < 3 ? &link->from : &link->to, axis % 3));
        pack_real(job, out, link->cost);
    }
}

static void digest_fixed_fields(Job *job, Packer *out, const Rules *rules) {
    const int64_t integers[] = {rules->moves,  rules->step_cost, rules->cut_corners, rules->wrap.x,
                                rules->wrap.y, rules->size,      rules->heights,     rules->tobler};
    const double reals[] = {rules->diagonal,     rules->cell_size[0], rules->cell_size[1],
                            rules->cell_size[2], rules->climb,        rules->descend,
                            rules->max_climb,    rules->max_descend};
    for (size_t i = 0; i < COUNT_OF(integers); i++)
        pack_integer(job, out, 8, (uint64_t)integers[i]);
    for (size_t i = 0; i < COUNT_OF(reals); i++)
        pack_real(job, out, reals[i]);
    digest_links(job, out, rules->links);
    digest_links(job, out, rules->crossings);
    for (size_t i = 0; rules->slopes && i < rules->slopes->knots.count; i++) {
        pack_real(job, out, rules->slopes->knots.items[i].slope);
        pack_real(job, out, rules->slopes->knots.items[i].factor);
    }
}

/* A later field is made of 64-bit numbers. It adds its name and those, but nothing while it has its
 * default, so that the digests in older files still match. */
uint64_t digest_of_rules(Job *job, const Rules *rules) {
    AUTO_FREE Packer out = {0};
    digest_fixed_fields(job, &out, rules);
    for (size_t i = FIXED_FIELDS; i < COUNT_OF(rule_fields); i++) {
        const RuleField *field = &rule_fields[i];
        const char *value = (const char *)rules + field->offset;
        if (rule_is_default(rules, field)) continue;
        pack_bytes(job, &out, field->name, strlen(field->name));
        for (uint64_t word, at = 0; at + sizeof word <= field->size; at += sizeof word) {
            memcpy(&word, value + at, sizeof word);
            pack_integer(job, &out, sizeof word, word);
        }
    }
    return job_ok(job) ? checksum(0, out.items, out.count) : 0;
}
