/* The table of every option. */
#include "api/options/options.h"

#include <float.h>

enum {
    USE_FLOODS = USE_RANGE | USE_FIELD | USE_MATRIX,
    USE_SEARCHES = USE_ROUTES | USE_FLOODS | USE_TOUR | USE_FLEET,
    USE_GRIDS = USE_QUESTIONS | USE_INDEX,
    USE_TURNS = USE_GRIDS & ~(USE_TOUR | USE_FLEET | USE_CUT),
    USE_PRICES_CELLS = USE_GRIDS | USE_VISIBLE,
    USE_READS_CELLS = USE_PRICES_CELLS | USE_CELLS
};
#define USE_TABLES (ANYWHERE(USE_QUESTIONS) | ON_GRAPHS(USE_GEOJSON))
#define USE_READERS                                                                                \
    (USE_PRICES_CELLS |                                                                            \
     ON_GRAPHS(USE_QUESTIONS | USE_INDEX | USE_ALTERNATIVES | USE_GEOJSON | USE_SNAP))
#define USE_GOALS (ANYWHERE(USE_ROUTES) | ON_GRAPHS(USE_GEOJSON) | USE_SEARCH)

/* Each list of choices is in the order of its enum. */
static const char *const moves_names[] = {"4",
                                          "8",
                                          "16",
                                          "any",
                                          "6",
                                          "26",
                                          "hex",
                                          "hex-odd-r",
                                          "hex-even-r",
                                          "hex-odd-q",
                                          "hex-even-q",
                                          "staggered-odd-r",
                                          "staggered-even-r",
                                          "staggered-odd-q",
                                          "staggered-even-q",
                                          NULL};
const char *const facing_names[] = {"E",   "ESE", "SE",  "SSE", "S",   "SSW", "SW",  "WSW", "W",
                                    "WNW", "NW",  "NNW", "N",   "NNE", "NE",  "ENE", NULL};

/* clang-format off */
#define AT(field) offsetof(Options, field)
#define A_BOOLEAN(field, uses) OPTION_BOOLEAN, AT(field), uses, .expects = "true or false"
#define A_PRICE(field, uses) OPTION_NUMBER, AT(field), uses, "a number that is not negative", .most = DBL_MAX
#define A_LIMIT(field, uses) OPTION_NUMBER, AT(field), uses, "a number that is not negative", .most = INFINITY
#define A_FACTOR(field, uses) OPTION_NUMBER, AT(field), uses, "a number of at least 1", 1, .most = DBL_MAX
#define A_FACING(field) OPTION_CHOICE, AT(field), USE_TURNS, "a point of the compass, like \"N\" or \"NE\"", .choices = facing_names
#define WORDS(...) (const char *const[]){__VA_ARGS__, NULL}
#define OBJECT (1U << JSON_OBJECT)
#define ARRAY (1U << JSON_ARRAY)
#define BOOLEAN (1U << JSON_BOOLEAN)
#define NUMBER (1U << JSON_NUMBER)
#define TEXT (1U << JSON_TEXT)
#define A_TABLE(field, uses) OPTION_JSON, AT(field), uses, "a table's name, or an object like {\"table\":\"t\",\"where\":{}}", .types = TEXT | OBJECT

static const Option option_rows[] = {
    {"columns", OPTION_JSON, AT(reading.columns), USE_READERS | USE_CELLS | ANYWHERE(USE_TRACK), "an object like {\"cost\":\"terrain\"}", .types = OBJECT,
        .help = "The column for each of x, y (or row, col), z, cost and height; of a graph, source, target, cost, reverse_cost and edge; with nodes, id, x and y. A cost may be a number"},
    {"where", OPTION_JSON, AT(reading.where), ON_GRAPHS(USE_EDGES) | USE_READERS | USE_CELLS, "an object like {\"level\":1}", .types = OBJECT,
        .help = "Values that columns must equal"},
    {"costs", OPTION_JSON, AT(reading.costs), USE_READERS, "an object like {\"grass\":1}, or a table's name", .types = OBJECT | TEXT,
        .help = "The cost of each value in the cost column"},
    {"walls", OPTION_JSON, AT(reading.walls), USE_READERS, "an array like [-1] or [{\"below\":0}]", .types = ARRAY,
        .help = "Values in the cost column that are walls"},
    {"blocks", OPTION_JSON, AT(reading.blocks), USE_READS_CELLS | USE_TRACK, "true, or an object like {\"size\":32,\"type\":\"u1\"}", .types = OBJECT | BOOLEAN | NUMBER,
        .usual = "false", .help = "Whether each row holds many cells, and how"},
    {"window", OPTION_JSON, AT(reading.window), USE_READS_CELLS | USE_AGGREGATE, "an object like {\"x\":[10,49],\"y\":[0,9]}", .types = OBJECT,
        .help = "The only cells that exist, ends included"},
    {"missing", OPTION_JSON, AT(reading.missing), USE_PRICES_CELLS, "a number that is not negative", .types = NUMBER,
        .help = "The cost of each cell of the window that has no row"},
    {"cache", A_BOOLEAN(reading.keeps_views, USE_READERS & ~ANYWHERE(USE_INDEX)),
        .help = "Whether to keep what was read between statements. Left out, tables are kept and views are not"},
    {"min_cost", A_PRICE(reading.least, USE_PRICES_CELLS),
        .help = "Your promise that no cell costs less. A table with an SQL index on its coordinates is then read only where the search goes"},
    {"spacing", OPTION_JSON, AT(reading.spacing), USE_PRICES_CELLS, "a number above 0, or [dx, dy]", .types = NUMBER | ARRAY,
        .help = "How far apart the table's coordinates lie"},

    {"moves", OPTION_CHOICE, AT(query.rules.moves), USE_GRIDS, "4, 8, 16, \"any\", \"hex\", \"hex-odd-r\", \"hex-even-r\", \"hex-odd-q\", \"hex-even-q\", those four with \"staggered\" for \"hex\", or on floors 6 or 26", .choices = moves_names,
        .synonyms = WORDS("%diag%", "%neighbo%", "%connectivity%", "%directions%"), .example = "\"moves\":8",
        .usual = "4", .help = "The steps that a mover can take"},
    {"diagonal", A_FACTOR(query.rules.diagonal, USE_GRIDS),
        .usual = "1.4142135623730951", .help = "The factor on a diagonal step"},
    {"cut_corners", OPTION_INTEGER, AT(query.rules.cut_corners), USE_GRIDS | USE_VISIBLE, "0, 1 or 2", .most = 2,
        .usual = "0", .help = "How many walls a diagonal step may brush"},
    {"step_cost", OPTION_CHOICE, AT(query.rules.step_cost), USE_GRIDS, "\"enter\" or \"mean\"", .choices = WORDS("enter", "mean"),
        .usual = "\"enter\"", .help = "Whether a step pays for the cell entered, or the mean of both"},
    {"cell_size", OPTION_JSON, AT(cell_size), USE_GRIDS | USE_VISIBLE, "a number above 0, [width, height], or an object like {\"degrees\":[0.01,0.01],\"latitude\":60}", .types = NUMBER | ARRAY | OBJECT | TEXT,
        .usual = "1", .help = "The size of a cell, by which the length of a step is measured"},
    {"wrap", OPTION_JSON, AT(wrap), USE_GRIDS, "an object like {\"x\":360}", .types = OBJECT,
        .help = "The length of each axis whose ends meet"},
    {"size", OPTION_JSON, AT(size), USE_TURNS | USE_TOUR, "a whole number from 1 to 64, or [width, height]", .types = NUMBER | ARRAY,
        .usual = "1", .help = "How many cells wide and high the mover is"},
    {"turn_cost", A_PRICE(query.turning.cost, USE_TURNS),
        .usual = "0", .help = "The price of a right-angle turn"},
    {"facing", A_FACING(query.turning.facing),
        .help = "The direction at the start"},
    {"goal_facing", A_FACING(query.turning.goal_facing),
        .help = "The direction at the end"},
    {"climb", A_PRICE(query.rules.climb, USE_GRIDS),
        .usual = "0", .help = "The price of each unit of height gained"},
    {"descend", A_PRICE(query.rules.descend, USE_GRIDS),
        .usual = "0", .help = "The price of each unit of height lost"},
    {"max_climb", A_LIMIT(query.rules.max_climb, USE_GRIDS),
        .help = "The most height that a step may gain"},
    {"max_descend", A_LIMIT(query.rules.max_descend, USE_GRIDS),
        .help = "The most height that a step may lose"},
    {"slope_cost", OPTION_JSON, AT(slope_cost), USE_GRIDS, "\"tobler\", or an array of [slope, factor]", .types = ARRAY | TEXT,
        .help = "The factor on a step by its slope"},
    {"crossings", A_TABLE(crossings, USE_GRIDS | USE_VISIBLE),
        .help = "Thin walls between neighbours, or prices for the steps between them"},
    {"links", A_TABLE(links, USE_GRIDS),
        .help = "Extra one-way steps"},
    {"avoid", OPTION_JSON, AT(avoid.json), USE_TABLES | ON_GRAPHS(USE_ALTERNATIVES), "an array of points like [[1,2]], or a table's name", .types = ARRAY | TEXT | OBJECT,
        .help = "Points that are walls in this call"},
    {"extra_cost", OPTION_JSON, AT(extra_cost.json), USE_TABLES | ON_GRAPHS(USE_ALTERNATIVES), "an array of points with costs like [[1,2,5]], or a table's name", .types = ARRAY | TEXT | OBJECT,
        .help = "What is added to each step into these points, in this call"},
    {"doors", OPTION_JSON, AT(doors.json), USE_TABLES | ON_GRAPHS(USE_ALTERNATIVES) | USE_VISIBLE, "an array of points with names like [[3,1,\"red\"]], or a table's name", .types = ARRAY | TEXT | OBJECT,
        .help = "Points that are walls to a mover without the key of that name"},
    {"holding", OPTION_JSON, AT(holding), USE_TABLES | ON_GRAPHS(USE_ALTERNATIVES) | USE_VISIBLE, "an array of names like [\"red\"]", .types = ARRAY | TEXT | NUMBER,
        .help = "The keys that the mover starts with"},
    {"keys", OPTION_JSON, AT(keys.json), ANYWHERE(USE_ROUTES | USE_RANGE | USE_CHECK) | ON_GRAPHS(USE_GEOJSON), "an array of points with names, or a table's name", .types = ARRAY | TEXT | OBJECT,
        .help = "Points where the mover takes the key of that name"},

    {"rows", OPTION_CHOICE, AT(query.rows), USE_PATH | USE_NEAREST | USE_TOUR, "\"steps\", \"corners\" or \"cells\"", .choices = WORDS("steps", "corners", "cells"),
        .usual = "\"steps\"", .help = "Which cells of a path are rows"},
    {"reverse", A_BOOLEAN(query.reverse, ANYWHERE(USE_RANGE | USE_FIELD)),
        .usual = "false", .help = "Whether every step is turned round"},
    {"strict", A_BOOLEAN(query.strict, ANYWHERE(USE_SEARCHES | USE_CUT) | USE_VISIBLE | ON_GRAPHS(USE_ALTERNATIVES | USE_GEOJSON)),
        .usual = "true", .help = "Whether a blocked start or goal is an error"},
    {"within", OPTION_INTEGER, AT(query.within), USE_ROUTES | USE_FIELD | USE_MATRIX, "a whole number that is not negative", .most = INFINITY,
        .usual = "0", .help = "How many steps from the goal is near enough"},
    {"snap", OPTION_INTEGER, AT(query.snap), USE_SEARCHES | USE_CUT, "a whole number that is not negative", .most = INFINITY,
        .usual = "0", .help = "How many steps a blocked start or goal may be moved, to the nearest open cell"},
    {"goal_cost", A_BOOLEAN(query.goal_cost, ANYWHERE(USE_NEAREST | USE_FIELD)),
        .usual = "false", .help = "Whether each goal has a cost, which is paid on arriving"},
    {"partial", A_BOOLEAN(query.partial, USE_ROUTES),
        .usual = "false", .help = "Whether to go as near as possible to a goal that is out of reach"},
    {"max_cost", A_LIMIT(query.method.max_cost, USE_GOALS | ON_GRAPHS(USE_ALTERNATIVES) | ANYWHERE(USE_FLOODS | USE_CHECK | USE_TOUR)),
        .help = "The most that a path may cost"},
    {"max_expanded", OPTION_INTEGER, AT(query.method.max_expanded), USE_GOALS | ANYWHERE(USE_FLOODS | USE_TOUR | USE_FLEET), "a whole number of at least 1", 1, .most = INFINITY,
        .help = "How many expansions a search may make. Left out, only astar_search and fleets have a limit"},
    {"algorithm", OPTION_CHOICE, AT(query.method.algorithm), USE_GOALS, "\"auto\", \"astar\", \"dijkstra\" or \"random\"", .choices = WORDS("auto", "astar", "dijkstra", "random"),
        .usual = "\"auto\"", .help = "The method of search"},
    {"weight", A_FACTOR(query.method.weight, USE_GOALS),
        .usual = "1", .help = "The factor on the heuristic"},
    {"landmarks", OPTION_INTEGER, AT(query.landmarks), USE_TABLES | USE_INDEX, "a whole number from 0 to 64", .most = MAX_LANDMARKS,
        .usual = "0", .help = "How many landmarks to keep with the map"},

    {"nodes", A_TABLE(nodes, ON_GRAPHS(USE_ROUTES | USE_MATRIX | USE_TOUR | USE_FLEET | USE_GEOJSON | USE_SNAP)),
        .help = "The nodes' positions, which guide the search and give edges a shape"},
    {"directed", A_BOOLEAN(directed, ON_GRAPHS(USE_QUESTIONS | USE_TRACK | USE_INDEX | USE_ALTERNATIVES | USE_GEOJSON | USE_SNAP)),
        .usual = "true", .help = "If false, each edge goes both ways at the lesser of its open prices"},
    {"turns", A_TABLE(turns, ON_GRAPHS(USE_ROUTES | USE_RANGE | USE_FIELD | USE_MATRIX | USE_CHECK | USE_TOUR | USE_GEOJSON)),
        .help = "Turns from one edge to another that are banned, or cost extra"},
    {"u_turn_cost", OPTION_NUMBER, AT(u_turn_cost), ON_GRAPHS(USE_ROUTES | USE_RANGE | USE_FIELD | USE_MATRIX | USE_CHECK | USE_TOUR | USE_GEOJSON), "a number that is not negative, or \"never\"", .most = DBL_MAX, .infinity = "never",
        .usual = "0", .help = "The price of going straight back along the edge just taken"},
    {"part_edges", A_BOOLEAN(query.part_edges, ON_GRAPHS(USE_RANGE)),
        .usual = "false", .help = "Whether a range also lists the edges on which its budget runs out"},
    {"degrees", A_BOOLEAN(degrees, ON_GRAPHS(USE_EDGES | USE_SNAP | USE_GEOJSON | USE_DRAW | USE_ALTERNATIVES)),
        .help = "Whether x and y are longitude and latitude, so that lengths are metres"},
    {"max_distance", A_LIMIT(max_distance, ON_GRAPHS(USE_SNAP)),
        .help = "How far away the nearest edge may be"},
    {"overlap", OPTION_NUMBER, AT(overlap), ON_GRAPHS(USE_ALTERNATIVES), "a number from 0 to 1", .most = 1,
        .usual = "0.7", .help = "The greatest share of its cost that a path may have in common with an earlier one"},
    {"estimate", OPTION_TEXT, AT(estimate), USE_SEARCH, .expects = "a query",
        .help = "The cost that remains from a state"},
    {"goal_sql", OPTION_TEXT, AT(goal_sql), USE_SEARCH, .expects = "a query",
        .help = "The test for a goal"},
    {"stats", A_BOOLEAN(stats, ON_GRAPHS(USE_PATH | USE_NEAREST) | USE_SEARCH),
        .usual = "false", .help = "Whether to fill the hidden column stats"},

    {"order", OPTION_CHOICE, AT(order), ANYWHERE(USE_TOUR), "\"best\" or \"given\"", .choices = WORDS("best", "given"),
        .usual = "\"best\"", .help = "The order in which a tour makes its stops"},
    {"begin", OPTION_CHOICE, AT(begin), ANYWHERE(USE_TOUR), "\"first\" or \"anywhere\"", .choices = WORDS("first", "anywhere"),
        .usual = "\"first\"", .help = "Where a tour begins"},
    {"finish", OPTION_CHOICE, AT(finish), ANYWHERE(USE_TOUR), "\"anywhere\", \"start\" or \"last\"", .choices = WORDS("anywhere", "start", "last"),
        .usual = "\"anywhere\"", .help = "Where a tour ends"},
    {"effort", OPTION_NUMBER, AT(effort), ANYWHERE(USE_TOUR | USE_FLEET), "a number from 0 to 10000", .most = 10000,
        .usual = "1", .help = "How much work goes into improving the first answer"},
    {"on_arrival", OPTION_CHOICE, AT(on_arrival), ANYWHERE(USE_FLEET), "\"stay\" or \"leave\"", .choices = WORDS("stay", "leave"),
        .usual = "\"stay\"", .help = "Whether a fleet's unit stays on its goal, or is gone once it arrives"},
    {"horizon", OPTION_INTEGER, AT(horizon), ANYWHERE(USE_FLEET), "a whole number from 0 to 1000000", .most = 1000000,
        .help = "How many ticks of a fleet to plan"},

    {"select", OPTION_TEXT, AT(select), ANYWHERE(USE_ARRAY), .expects = "a column's name",
        .help = "The column that an array holds"},
    {"type", OPTION_TEXT, AT(type), ANYWHERE(USE_ARRAY) | USE_AGGREGATE, .expects = "a NumPy type like \"u2\" or \"f4\"",
        .help = "The type of an array's elements"},
    {"fill", OPTION_JSON, AT(fill), ANYWHERE(USE_ARRAY) | USE_AGGREGATE, "a number, or null for NaN", .types = NUMBER | 1U << JSON_NULL,
        .help = "What an array holds where there is no row"},

    {"format", OPTION_CHOICE, AT(format), USE_DRAW | USE_DRAW_PLAN, "\"text\" or \"svg\"", .choices = WORDS("text", "svg"),
        .usual = "\"text\"", .help = "The kind of picture"},
    {"explored", A_BOOLEAN(explored, USE_DRAW),
        .usual = "false", .help = "Whether to mark the cells that the search expanded"},
    {"animate", A_BOOLEAN(animate, USE_DRAW),
        .usual = "false", .help = "Whether an SVG replays the search"},
};
/* clang-format on */

const OptionTable options_table = {option_rows, COUNT_OF(option_rows)};

void options_need(Job *job, const Options *options, const char *name, bool met,
                  const char *condition) {
    if (!met && options_has(options, name))
        job_fail(job, "option \"%s\" %s; remove it, or change the other", name, condition);
}
