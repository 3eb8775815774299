# Doors, and the keys that are held or found.

# Four walls from north to south with a door on every 64th cell, and keys scattered far apart. Trips
# begin west of the walls, where all the keys are, so that they can be taken in any order.
derive noise-locked noise {
    UPDATE cells SET cost = iif(x % 100 = 0 AND y % 64 > 0, NULL, 1)
        WHERE x BETWEEN 599 AND 901 AND (x + 1) % 100 < 3;
    CREATE TABLE doors AS SELECT x, y, x AS name FROM cells WHERE x IN (600, 700, 800, 900) AND cost;
    CREATE TABLE keys AS SELECT (SELECT min(x) FROM cells WHERE x >= column1 AND y = column2 AND cost) AS x,
        column2 AS y, column3 AS name FROM (VALUES (90,110,600), (510,170,700), (130,880,800), (470,790,900))
}
set across {trips {SELECT * FROM trips WHERE x0 < 590 AND x1 > 910} count 4}
slower "4 keys in any order" 30 [path noise-locked {"doors":"doors","keys":"keys"} {*}$across] \
    "the plain call" [path noise-locked {} {*}$across] totals differ \
    reference [cost noise-locked {"doors":"doors","keys":"keys","algorithm":"astar"} {*}$across count 1]

# Twenty such walls, with each key in the strip before its doors.
derive noise-chain noise {
    UPDATE cells SET cost = iif(x % 48 = 0 AND y % 64 > 0, NULL, 1) WHERE x BETWEEN 47 AND 961 AND (x + 1) % 48 < 3;
    CREATE TABLE doors AS SELECT x, y, x AS name FROM cells WHERE x % 48 = 0 AND x BETWEEN 48 AND 960 AND cost;
    CREATE TABLE keys AS SELECT x - 1 AS x, x * 37 % 1024 AS y, name FROM doors WHERE y = 0
}
set across {trips {SELECT * FROM trips WHERE x0 < 47 AND x1 > 961} count 2}
slower "20 keys in a chain" 20 [path noise-chain {"doors":"doors","keys":"keys"} {*}$across] \
    "the plain call" [path noise-chain {} {*}$across] totals differ

# Each level has four rooms in a row, and in each of the first three the key to the next.
derive dungeons noise {
    CREATE TABLE levels AS SELECT group_concat(line, char(10)) AS grid,
        json_array(json_array(10, level % 40, 1), json_array(20, level * 7 % 40, 2), json_array(30, level * 3 % 40, 3)) AS doors,
        json_array(json_array(9, level * 11 % 40, 1), json_array(19, level * 13 % 40, 2), json_array(29, level * 17 % 40, 3)) AS keys
    FROM (SELECT level, group_concat(CASE
            WHEN x IN (10, 20, 30) THEN iif(y = level * CASE x WHEN 10 THEN 1 WHEN 20 THEN 7 ELSE 3 END % 40, '.', '#')
            WHEN x % 10 BETWEEN 2 AND 8 AND cost IS NULL THEN '#' ELSE '.' END, '') AS line
        FROM (SELECT x / 40 * 25 + y / 40 AS level, x % 40 AS x, y % 40 AS y, cost FROM cells
              WHERE cells.x < 800 AND cells.y < 1000 ORDER BY 1, 3, 2)
        GROUP BY level, y)
    GROUP BY level
}
foreach {name question} {
    {the shortest run} {astar_cost(grid, 0,0, 39,39, OPTIONS)}
    {the cells in reach} {(SELECT count(*) FROM astar_range(grid, 0,0, NULL, OPTIONS))}
} {
    lassign [lmap options {{json_object('doors', json(doors), 'keys', json(keys))} NULL} {
        sql dungeons "SELECT sum([string map [list OPTIONS $options] $question]) FROM levels"
    }] locked open
    slower "500 levels with 3 keys, $name" 5 $locked "no doors" $open totals differ
}

# One in ten of the rooms' doorways, and as many cells of noise, opens to one faction of three.
foreach {world place} {
    rooms {(x * 7 + y * 13) % 10 = 0 AND (x % 32 = 0 OR y % 32 = 0)}
    noise {(x * 7 + y * 13) % 1000 = 0}
} {
    derive $world-doors $world "CREATE TABLE doors AS SELECT x, y, (x + y) % 3 AS name FROM cells AS d
        WHERE cost AND $place AND (x, y) NOT IN (SELECT x0, y0 FROM trips UNION SELECT x1, y1 FROM trips)"
    set units [list trips {SELECT *, rowid AS unit FROM trips} count [expr {$world eq "rooms" ? 500 : 40}]]
    slower "three factions in turn, $world" 1.5 \
        [path $world-doors {json_object('doors', 'doors', 'holding', json_array(unit % 3))} {*}$units] \
        "no doors" [path $world {} {*}$units] totals differ
}
