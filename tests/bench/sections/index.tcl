# A new connection's first call, on a table with a stored index.

set INDEX {SELECT astar_index('cells')}
set scan [sql Map1 $::SCAN fresh 1]
slower "a random path, Map1, landmarks stored" 0.05 \
    [path Map1 {} fresh 1 setup {SELECT astar_index('cells', '{"landmarks":16}')}] \
    min(cost) $scan totals differ reference [cost Map1]
set short [list {*}[steps 50] fresh 1 setup $INDEX count 20]
slower "a 50-step path, Map1" 0.008 [path Map1 {} {*}$short] min(cost) $scan \
    totals differ reference [cost Map1 {} {*}[steps 50]]
set large [path noise4096 {} {*}$short]
slower "a 50-step path, 4096 square" 0.008 $large "that of Map1" $scan totals differ
amount "a 50-step path, 4096 square, memory" 10 MB $large {$peak / 1e6}

set first [path noise {} fresh 1 setup $INDEX]
slower "a random path, noise" 3 $first "a warm one" [path noise]
amount "a random path, noise, memory" 10 MB $first {$peak / 1e6}

foreach world {Map1 noise real} {
    amount "what the index adds to the file, $world" 10 "per cent" [sql $world {
        SELECT 100.0 * page_count / (SELECT pages FROM unindexed) - 100 FROM pragma_page_count
    } setup "CREATE TABLE unindexed AS SELECT page_count AS pages FROM pragma_page_count; $INDEX"] \
        {$total}
}

slower "refreshing after 100 edits, Map1" 0.05 [sql Map1 $INDEX fresh 1 setup $INDEX before {
    UPDATE cells SET cost = cost % 9 + 1 WHERE (x, y) IN (SELECT x0, y0 FROM trips LIMIT 100)
}] building [sql Map1 $INDEX fresh 1 setup $INDEX before {SELECT astar_unindex('cells')}]
