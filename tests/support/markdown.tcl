# Reads the pages of the manual.

proc page_text {path} {
    set channel [open $path]
    fconfigure $channel -encoding utf-8
    set text [read $channel]
    close $channel
    return $text
}

# A page as a list of pairs: the label and the lines of each fenced block, and "prose" and the line
# for every other line that is not blank.
proc page_parts {path} {
    set parts {}
    set fenced 0
    foreach line [split [page_text $path] \n] {
        if {[regexp {^```(.*)} $line -> opening]} {
            if {$fenced} {
                lappend parts [list $label [join $lines \n]]
            }
            set fenced [expr {!$fenced}]
            set label $opening
            set lines {}
        } elseif {$fenced} {
            lappend lines $line
        } elseif {$line ne ""} {
            lappend parts [list prose $line]
        }
    }
    if {$fenced} {
        error "$path ends inside a fenced block"
    }
    return $parts
}

proc page_prose {path} {
    lmap part [lsearch -all -inline -exact -index 0 [page_parts $path] prose] {lindex $part 1}
}

# The targets of the links and pictures that stay inside the project.
proc page_links {path} {
    lmap {- target} [regexp -all -inline {\]\(([^):]+)\)} [join [page_prose $path]]] {set target}
}

# What may follow # in a link to the page, by GitHub's rule.
proc page_anchors {path} {
    lmap line [page_prose $path] {
        if {![regexp {^#+ (.*)} $line -> heading]} continue
        string map {" " -} [regsub -all {[^\w -]} [string tolower $heading] ""]
    }
}

# The rows, as lists of cells without their backticks, of the tables with this first heading.
proc page_rows {path heading} {
    set rows {}
    set wanted 0
    foreach line [page_prose $path] {
        set cells [lmap cell [lrange [split [string map {` ""} $line] |] 1 end-1] {string trim $cell}]
        if {![string match |* $line]} {
            set wanted 0
        } elseif {[lindex $cells 0] eq $heading} {
            set wanted 1
        } elseif {$wanted && ![string match |---* $line]} {
            lappend rows $cells
        }
    }
    return $rows
}
