# The list in sql/docs/options.md, made from astar_options. `make options-page` runs this file to
# write it there.

source [file join [file dirname [info script]] .. support markdown.tcl]

set OPTIONS_HEADING "## Every option\n"

proc code_list {names} {
    set names [lmap name $names {string cat ` $name `}]
    join [lsearch -all -inline -not [list [join [lrange $names 0 end-1] ", "] [lindex $names end]] ""] " and "
}

proc without {names others} {
    lmap name $names {expr {$name in $others ? [continue] : $name}}
}

# The function whose options a function takes: its own name, unless it is a twin, an array or a
# picture of another.
proc leader {name} {
    if {$name in {astar_graph_draw astar_graph_geojson}} {return astar_graph}
    regsub {_array$|_draw(?=_)} $name {}
}

# The takers of an option, less those that follow another of them.
proc leaders {applies_to} {
    set all [regexp -all -inline {\w+} $applies_to]
    lmap name $all {
        set twin [regsub {^astar(3d|_graph)} $name astar]
        if {$twin ne $name && $twin in $all || [leader $name] ne $name && [leader $name] in $all} continue
        set name
    }
}

# The functions that take an option, or the searches that do not, whichever is shorter to say.
proc takers {applies_to} {
    set names [leaders $applies_to]
    set others [without $::SEARCHES $names]
    set words [code_list $names]
    if {[llength $others] + 2 < [llength $names] && [llength $others] < [llength $::SEARCHES] / 2} {
        set words "every search"
        if {[llength $others]} {append words " but [code_list $others]"}
        set extras [without $names $::SEARCHES]
        if {[llength $extras]} {append words ", and for [code_list $extras]"}
    }
    set grids_only [expr {[string match *astar3d* $applies_to] && ![string match *astar_graph* $applies_to]}]
    return "[expr {$grids_only ? "On grids, for" : "For"}] $words:"
}

proc wrapped {text indent} {
    set text [regsub -all {(.{1,98})(?: |$)} $text "\\1\n$indent"]
    string trimright $text
}

proc options_list {db} {
    set ::SEARCHES [leaders [$db onecolumn {SELECT applies_to FROM astar_options WHERE name = 'moves'}]]
    set groups {}
    $db eval {SELECT * FROM astar_options} {
        set usual [expr {$default_value eq "" ? "" : ", by default `$default_value`"}]
        set help [regsub -all {\{\S*\}|\[\[\S*\]\]|\[[^]]*\]} $help {`&`}]
        if {$default_value in {true false}} {set help [string map {" Give true or false." ""} $help]}
        set help [string map {" Give a number that is not negative." "" " that is not negative" ""} $help]
        dict lappend groups [takers $applies_to] [wrapped "- `$name`$usual: $help" "  "]
    }
    set opening [wrapped "The searches are [code_list $::SEARCHES]." ""]
    string cat \n $opening \n [join [lmap {takers items} $groups {string cat \n [wrapped $takers ""] \n\n [join $items \n] \n}] ""]
}

proc options_page {db path} {
    set text [page_text $path]
    set end [string first $::OPTIONS_HEADING $text]
    string cat [string range $text 0 $end-1] $::OPTIONS_HEADING [options_list $db]
}

if {[file tail $argv0] eq "options_page.tcl"} {
    source [file join [file dirname [info script]] .. support harness.tcl]
    connect db
    set path [file join $ROOT sql docs options.md]
    set text [options_page db $path]
    set channel [open $path w]
    fconfigure $channel -encoding utf-8
    puts -nonewline $channel $text
    close $channel
    file delete $SCRATCH
}
