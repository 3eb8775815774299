#include "metric/moves.h"

static Offset offset_of(int x, int y, int z) {
    return (Offset){(int8_t)x, (int8_t)y, (int8_t)z};
}

static int8_t moves_find(const Moves *moves, int x, int y, int z) {
    const Move *move = moves->list;
    while (move->to.x != x || move->to.y != y || move->to.z != z)
        move++;
    return (int8_t)(move - moves->list);
}

/* A knight's line crosses four cells, for a quarter of its length in each. */
static void move_trace_knight(Move *move, const Moves *moves) {
    int x = move->to.x / 2;
    int y = move->to.y / 2;
    move->share_count = MAX_SHARES;
    move->shares[1] = offset_of(x, y, 0);
    move->shares[2] = offset_of(move->to.x - x, move->to.y - y, 0);
    move->shares[3] = move->to;
    move->way_count = move->clear_ways = 1;
    move->side_count = 3;
    move->sides[0] = move->sides[2] = moves_find(moves, x, y, 0);
    move->sides[1] = moves_find(moves, move->to.x - 2 * x, move->to.y - 2 * y, 0);
}

static void moves_add_square(Moves *moves, const Rules *rules, int number) {
    Move *move = &moves->list[number];
    Offset to = move->to;
    double x = to.x * rules->cell_size[0];
    double y = to.y * rules->cell_size[1];
    double z = to.z * rules->cell_size[2];
    bool side = abs(to.x) + abs(to.y) + abs(to.z) == 1;
    if (!side && (rules->moves == MOVES_4 || rules->moves == MOVES_6)) return;
    move->run = side ? fabs(x + y + z) : sqrt(x * x + y * y + z * z);
    move->length = !side && rules->diagonal > 0 ? rules->diagonal : move->run;
    move->from_line[0] = move->from_line[1] = true;
    moves->used |= 1U << number;
    if (move->heading[0] != NO_HEADING) moves->headings |= 1U << move->heading[0];
    if (abs(to.x * to.y) == 2) {
        move_trace_knight(move, moves);
    } else if (!side) {
        if (to.x) move->sides[move->side_count++] = moves_find(moves, to.x, 0, 0);
        if (to.y) move->sides[move->side_count++] = moves_find(moves, 0, to.y, 0);
        if (to.z) move->sides[move->side_count++] = moves_find(moves, 0, 0, to.z);
        move->way_count = move->side_count == 2 ? 2 : 6;
        move->clear_ways = rules->cut_corners == 2 ? 0 : move->way_count - (int)rules->cut_corners;
    }
}

/* A step of a hex or staggered map is filed under the square offset that it comes to. */
static void moves_add_hex(Moves *moves, const Rules *rules, int heading, int line) {
    Offset to = compass[heading];
    bool columns = rules_offset_columns(rules);
    if (!to.x || !to.y) {
        if (rules->moves >= MOVES_STAGGERED_ODD_R || (to.x != 0) == columns) return;
    } else if (rules->moves == MOVES_HEX) {
        if (to.x == to.y) to.x = 0;
    } else if (rules_offset_line(rules, line) == ((columns ? to.y : to.x) < 0)) {
        *(columns ? &to.y : &to.x) = 0;
    }
    int8_t number = moves_find(moves, to.x, to.y, 0);
    Move *move = &moves->list[number];
    move->run = move->length = rules->cell_size[0];
    move->heading[line] = (int8_t)heading;
    move->from_line[line] = true;
    moves->headings |= 1U << heading;
    moves->used |= 1U << number;
}

void moves_init(Moves *moves, const Rules *rules) {
    bool knights = rules->moves == MOVES_16;
    bool mean = rules->step_cost == PAY_MEAN || knights || rules->moves == MOVES_ANY;
    *moves = (Moves){.count = knights ? HEADINGS : FLAT_MOVES, .reach = 1 + knights};
    if (rules_leave_floor(rules)) moves->count = MAX_MOVES;
    for (int number = 0; number < moves->count; number++) {
        int past = number - FLAT_MOVES;
        Move *move = &moves->list[number];
        *move = (Move){offset_of(past % 3 - 1, past / 3 % 3 - 1, past / 9 * 2 - 1),
                       .heading = {NO_HEADING, NO_HEADING}, .share_count = 1 + mean};
        if (past < 0 || knights) {
            move->heading[0] = move->heading[1] = (int8_t)(past < 0 ? 2 * number : 2 * past + 1);
            move->to = compass[move->heading[0]];
        }
        move->shares[mean] = move->to;
    }
    for (int number = 0; number < moves->count; number++) {
        Move *move = &moves->list[number];
        move->back = moves_find(moves, -move->to.x, -move->to.y, -move->to.z);
        if (!rules_hex(rules)) moves_add_square(moves, rules, number);
    }
    for (int heading = 0; rules_hex(rules) && heading < HEADINGS; heading += 2) {
        moves_add_hex(moves, rules, heading, 0);
        moves_add_hex(moves, rules, heading, 1);
    }
}

uint32_t moves_leading(const Moves *moves, const Rules *rules, Point from, Point to) {
    uint32_t leading = 0;
    for (int number = 0; number < moves->count; number++) {
        const Move *move = &moves->list[number];
        Point end = from;
        if (move->from_line[moves_line(rules, from)] && !move_is_knights(move) &&
            rules_shift(rules, &end, move->to.x, move->to.y, move->to.z) && point_equal(end, to))
            leading |= 1U << number;
    }
    return leading;
}

/* In right angles, clockwise from the first heading that the moves have. */
static double heading_angle(const Moves *moves, int heading) {
    int count = __builtin_popcount(moves->headings);
    if (count < HEADINGS)
        return __builtin_popcount(moves->headings & ((1U << heading) - 1)) * 4.0 / count;
    Offset within = compass[heading % 4];
    return (heading >> 2) + atan2(within.y, within.x) / atan2(1, 0);
}

double turning_price(const Turning *turning, const Moves *moves, int from, int to) {
    double angle = fabs(heading_angle(moves, to) - heading_angle(moves, from));
    int count = __builtin_popcount(moves->headings);
    angle = min_double(angle, 4 - angle);
    /* Equal turns get equal prices, to the last bit. */
    if (count < HEADINGS) return turning->cost * (4.0 / count) * round(angle * count / 4);
    return turning->cost * angle;
}
