/* The target for maps as values: any bytes, as a source or a block. Where they are a map, its field
 * is that of the plain table that astar_cells makes of them. */
#include "fuzz.h"

void fuzz_values(sqlite3 *db, Input input) {
    static const char *const layouts[] = {"",
                                          ",\"blocks\":true",
                                          ",\"blocks\":{\"transposed\":true}",
                                          ",\"blocks\":{\"size\":[3,2]}",
                                          ",\"blocks\":{\"size\":[20,20],\"transposed\":true}",
                                          ",\"blocks\":{\"size\":2,\"type\":\">i2\",\"skip\":1}",
                                          ",\"blocks\":{\"size\":[2,1],\"type\":\"f4\"}",
                                          ",\"window\":{\"x\":[1,17],\"y\":[-1,1]}"};
    static const char *const prices[] = {
        "", ",\"walls\":[{\"below\":1},7,\"x\"]",
        ",\"columns\":{\"height\":\"value\",\"cost\":1},\"climb\":1", ",\"where\":{\"z\":1}"};
    static const char *const sources[] = {"?1", "CAST(?1 AS TEXT) || ''"};
    const char *layout = INPUT_PICK(&input, layouts);
    const char *price = INPUT_PICK(&input, prices);
    const char *source = INPUT_PICK(&input, sources);
    const char *floors = input_below(&input, 2) ? "3d" : "";

    fuzz_query(db, &input, "SELECT count(*) FROM astar%s_regions(%s, '{\"cache\":true%s%s}')",
               floors, source, layout, price);
    fuzz_query(db, NULL, "DROP TABLE IF EXISTS chunks");
    fuzz_query(db, &input, "CREATE TABLE chunks AS SELECT -1 AS x, %s AS cost", source);
    fuzz_query(db, NULL, "SELECT count(*) FROM astar%s_regions('chunks', '{\"walls\":[0]%s}')",
               floors, layout);

    fuzz_query(db, NULL, "DROP TABLE IF EXISTS cells");
    if (!fuzz_query(db, &input,
                    "CREATE TABLE cells AS SELECT *, nullif(value, 9e999) AS cost "
                    "FROM astar%s_cells(%s, '{\"where\":{}%s}')",
                    floors, source, layout))
        return;
    static const char costs[] = "\"costs\":{\"1\":1,\"2\":0.5,\"#\":null,\".\":3,\"*\":2},"
                                "\"strict\":false,\"moves\":8";
    const char *goal = floors[0] ? "[[1,0,0]]" : "[[1,0]]";
    fuzz_query(
        db, &input,
        "SELECT iif((SELECT count(*) || ' ' || total(total_cost) FROM astar%s_field(%s, %Q, "
        "'{%s%s}')) = "
        "(SELECT count(*) || ' ' || total(total_cost) FROM astar%s_field('cells', %Q, '{%s}')), "
        "'same', 'wrong: another field than the table gives')",
        floors, source, goal, costs, layout, floors, goal, costs);
}
