# One small map with known answers from every function that reads a table, for tests that change
# the surroundings and expect no difference.

source [file join [file dirname [info script]] harness.tcl]

set ROWS {(0,0,1), (1,0,1.5), (2,0,1), (0,1,5), (1,1,NULL), (2,1,1), (0,2,1), (1,2,1), (2,2,1)}
set TABLES "
    CREATE TABLE cells(x INTEGER, y INTEGER, cost, PRIMARY KEY (x, y));
    INSERT INTO cells VALUES $ROWS;
    CREATE TABLE edges(source, target, cost);
    INSERT INTO edges VALUES ('é', '北', 1.5), ('北', 'ñ', 1), ('é', 'ñ', 3);"

set QUESTIONS {
    {SELECT x, y, total_cost FROM astar(:source, 0,0, 2,2, :options)}
        {0 0 0.0 1 0 1.5 2 0 2.5 2 1 3.5 2 2 4.5}
    {SELECT astar_cost(:source, 0,0, 2,2, :options)} 4.5
    {SELECT status, steps FROM astar_stats(:source, 0,0, 2,2, :options)} {found 4}
    {SELECT max(g) FROM astar_trace(:source, 0,0, 2,2, :options) WHERE event = 'expand'} 4.5
    {SELECT max(total_cost) FROM astar_nearest(:source, 0,0, '[[0,2],[2,1]]', :options)} 3.5
    {SELECT x, y FROM astar_range(:source, 0,0, 2.5, :options)} {0 0 1 0 2 0}
    {SELECT total_cost FROM astar_field(:source, '[[2,2]]', :options) WHERE x = 0 AND y = 0} 4.5
    {SELECT total_cost FROM astar_matrix(:source, '[[0,0]]', '[[2,2],[0,2]]', :options)} {4.5 6.0}
    {SELECT count(*), max(region) FROM astar_regions(:source, :options)} {8 1}
    {SELECT astar_check(:source, '[[0,0],[1,0]]', :options)} 1.5
    {SELECT astar_draw(:source, 0,0, 2,2, :options) GLOB '*S*G*'} 1
}
set GRAPH_QUESTIONS {
    {SELECT node, total_cost FROM astar_graph('edges', 'é', 'ñ')} {é 0.0 北 1.5 ñ 2.5}
    {SELECT state, total_cost
        FROM astar_search('SELECT target, cost FROM edges WHERE source = :state', 'é', 'ñ')}
        {é 0.0 北 1.5 ñ 2.5}
}

# Those of the questions that `db` answers wrongly, each with its answer.
proc wrong_answers {questions {source cells} {options {{}}}} {
    set wrong {}
    foreach {sql right} $questions {
        catch {db eval $sql} answer
        if {$answer ne $right} {lappend wrong $sql $answer}
    }
    return $wrong
}

proc all_wrong_answers {} {
    wrong_answers [concat $::QUESTIONS $::GRAPH_QUESTIONS]
}
