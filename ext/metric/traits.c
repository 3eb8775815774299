#include "metric/traits.h"

#include "base/packing.h"
#include "world/tile.h"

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

/* Whether the rules are the default, once the fields that keep a promise are set aside. */
static bool rules_promise(const Rules *rules, unsigned promise) {
    const Rules usual = DEFAULT_RULES;
    Rules rest = *rules;
    for (const RuleField *field = rule_fields; field < rule_fields + COUNT_OF(rule_fields); field++)
        if (field->keeps & promise)
            memcpy((char *)&rest + field->offset, (const char *)&usual + field->offset,
                   field->size);
    return memcmp((const void *)&rest, (const void *)&usual, sizeof rest) == 0;
}

static Tiling tiling_of(const Rules *rules) {
    if (rules->moves <= MOVES_HEX) return rules_hex(rules) ? TILING_AXIAL : TILING_SQUARE;
    return (Tiling)(TILING_ODD_ROWS + (rules->moves - MOVES_HEX_ODD_R) % 4);
}

Traits traits_of(const Rules *rules) {
    bool diagonals = rules->moves == MOVES_8 || rules->moves == MOVES_26;
    return (Traits){.tiling = tiling_of(rules),
                    .diamonds = rules->moves >= MOVES_STAGGERED_ODD_R,
                    .wrap = rules->wrap,
                    .footprint = rules_footprint(rules),
                    .leaves_floor = rules_leave_floor(rules),
                    .any_angle = rules->moves == MOVES_ANY,
                    .has_links = rules->links != NULL,
                    .has_crossings = rules->crossings != NULL,
                    .diagonals_need_sides = diagonals && rules->cut_corners < 2,
                    .cell_priced = rules_promise(rules, CELL_PRICED),
                    .uniform = rules_promise(rules, UNIFORM),
                    .reversible = rules_promise(rules, REVERSIBLE),
                    .walls_only = rules_promise(rules, WALLS_ONLY),
                    .bounded = rules_promise(rules, BOUNDED),
                    .has_lines = rules_promise(rules, HAS_LINES)};
}

/* Whether each link has one with the same ends among `others`, that costs no more. */
static bool links_are_undercut(const Links *links, const Links *others) {
    for (size_t i = 0; links && i < links->forward.count; i++) {
        const Link *link = &links->forward.items[i];
        BoxWalk walk = links_in(others, false, box_of(link->from));
        const Link *other = box_walk_next(&walk);
        while (other && !point_equal(other->to, link->to))
            other = box_walk_next(&walk);
        if (cost_is_open(link->cost) && !(other && other->cost <= link->cost)) return false;
    }
    return true;
}

bool rules_tighten(const Rules *rules, const Rules *relaxed) {
    Rules eased = *rules;
    Point large = rules_footprint(rules);
    Point small = rules_footprint(relaxed);
    if (small.x <= large.x && small.y <= large.y) rules_set_footprint(&eased, small.x, small.y);
    if (relaxed->cut_corners > eased.cut_corners) eased.cut_corners = relaxed->cut_corners;
    eased.links = relaxed->links;
    return rules_equal(&eased, relaxed) &&
           (rules->links == relaxed->links || links_are_undercut(rules->links, relaxed->links));
}

Rules rules_for_one_cell(const Rules *rules) {
    Rules smallest = *rules;
    rules_set_footprint(&smallest, 1, 1);
    return smallest;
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
    const Rules usual = DEFAULT_RULES;
    Packer out = {0};
    digest_fixed_fields(job, &out, rules);
    for (size_t i = FIXED_FIELDS; i < COUNT_OF(rule_fields); i++) {
        const RuleField *field = &rule_fields[i];
        const char *value = (const char *)rules + field->offset;
        if (memcmp(value, (const char *)&usual + field->offset, field->size) == 0) continue;
        pack_bytes(job, &out, field->name, strlen(field->name));
        for (uint64_t word, at = 0; at + sizeof word <= field->size; at += sizeof word) {
            memcpy(&word, value + at, sizeof word);
            pack_integer(job, &out, sizeof word, word);
        }
    }
    uint64_t digest = job_ok(job) ? checksum(0, out.items, out.count) : 0;
    mem_free(out.items);
    return digest;
}
