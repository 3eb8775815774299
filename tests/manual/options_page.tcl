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

# Each twin, array and drawing of a plan is left out if the function that it follows is there.
proc base_functions {applies_to} {
    set names {}
    set all [regexp -all -inline {\w+} $applies_to]
    foreach name $all {
        set base [regsub {^astar(3d|_graph)} $name astar]
        if {$base ni $::FUNCTIONS} {set base $name}
        set plain [regsub {_array$|_draw(?=_)} $name {}]
        if {($plain eq $name || $plain ni $all) && $base ni $names} {lappend names $base}
    }
    return $names
}

# The functions that take an option, or those that do not, whichever is shorter to say.
proc takers {applies_to} {
    set names [base_functions $applies_to]
    set others [without $::SEARCHERS $names]
    set words [code_list $names]
    if {[llength $others] + 3 < [llength $names]} {
        set words "every function that searches a map"
        if {[llength $others]} {append words " but [code_list $others]"}
        set extras [without $names $::SEARCHERS]
        if {[llength $extras]} {append words ", and for [code_list $extras]"}
    }
    set on_graphs [string match *astar_graph* $applies_to]
    if {$on_graphs != [string match *astar3d* $applies_to]} {
        return "On [expr {$on_graphs ? "graphs" : "grids"}], for $words:"
    }
    return "For $words:"
}

proc wrapped {text indent} {
    set text [regsub -all {(.{1,98})(?: |$)} $text "\\1\n$indent"]
    string trimright $text
}

proc options_list {db} {
    set ::FUNCTIONS [$db eval {SELECT name FROM pragma_function_list UNION SELECT name FROM pragma_module_list}]
    set ::SEARCHERS [base_functions [$db onecolumn {SELECT applies_to FROM astar_options WHERE name = 'moves'}]]
    set groups {}
    $db eval {SELECT * FROM astar_options} {
        set usual [expr {$default_value eq "" ? "" : ", by default `$default_value`"}]
        set help [regsub -all {\{\S*\}|\[\[\S*\]\]|\[[^]]*\]} $help {`&`}]
        dict lappend groups [takers $applies_to] [wrapped "- `$name`$usual: $help" "  "]
    }
    join [lmap {takers items} $groups {string cat \n [wrapped $takers ""] \n\n [join $items \n] \n}] ""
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
