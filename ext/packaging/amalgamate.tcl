# Usage: tclsh amalgamate.tcl OUTPUT VERSION SOURCE...
# Joins C files, and the headers that they include from ext/, into one file in which only the entry
# point has external linkage.
#
# It reads lines, not C: clang-format starts declarations of file scope, and nothing else but
# labels, with a letter in the first column.

set EXT [file dirname [file dirname [file normalize [info script]]]]

set PREAMBLE {/* sqlite-astar @VERSION@, joined into one file by `make amalgamation`. Do not edit.
 * It builds with GCC or Clang: as a loadable module, or with -DSQLITE_CORE as part of a program. */

/* Its assertions are for its own tests. */
#ifndef NDEBUG
#define NDEBUG
#endif

/* A fused multiply-add rounds differently, and would choose other paths on other processors. */
#ifdef __clang__
#pragma STDC FP_CONTRACT OFF
#else
#pragma GCC optimize("fp-contract=off")
#endif

/* A file's local variables now meet the private names of the files before it. */
#pragma GCC diagnostic ignored "-Wshadow"

/* Some of what astar shares with its companion is used by the companion alone. */
#define INTERNAL static __attribute__((unused))

#ifndef SQLITE_CORE
static const struct sqlite3_api_routines *sqlite3_api;
#endif}

proc with_internal_linkage {line} {
    switch -regexp -- $line {
        {^SQLITE_EXTENSION_INIT[13]$} {
            return ""
        }
        {^(static|typedef|_Static_assert|ALWAYS_INLINE|ENTRY_POINT|HELPER|TARGET|__declspec)\M} -
        {^\w+ static\M} -
        {^(struct|union|enum)( \w+)?( \{|;)} -
        {^\w+:} {
            return $line
        }
        {^[A-Za-z_]} {
            return "INTERNAL [regsub {^extern } $line {}]"
        }
        default {
            return $line
        }
    }
}

proc text_of {path} {
    set channel [open $path]
    fconfigure $channel -encoding utf-8
    set text [read -nonewline $channel]
    close $channel
    return $text
}

# The types, constants, variables and functions that a file declares. Of a C file, the private ones.
proc names_in {path} {
    set text [regsub -all {/\*.*?\*/} [text_of $path] {}]
    set text [regsub -all {VEC\([^)]*\)} $text VEC]
    set start [expr {[file extension $path] eq ".c" ? {(?:\w+ )?(?:static|ALWAYS_INLINE|typedef)} : {\w}}]
    set names {}
    foreach pattern [list "^${start}\[^(=;\{\n\]*\\m(\\w+)(?:\[(\[;\]| =)" {^(?:typedef .*)?\} (\w+);} {^typedef .*\(\*(\w+)\)}] {
        foreach {- name} [regexp -all -inline -line $pattern $text] {lappend names $name}
    }
    foreach {- constants} [regexp -all -inline -lineanchor {^(?:typedef )?enum \{([^\}]*)\}} $text] {
        foreach {- name} [regexp -all -inline {(?:^|,)\s*(\w+)} $constants] {lappend names $name}
    }
    return [lsort -unique $names]
}

# The lines of a file, with each header in the place where it is first included, and each
# template in every such place. A private name that another file has too gets a suffix.
proc expand {path} {
    set path [file normalize $path]
    if {[incr ::times_met($path)] > 1 && [file extension $path] ne ".inc"} {
        return {}
    }
    set name [string range $path [string length $::EXT/] end]
    set lines [list "" "/******** $name ********/"]
    set is_source [expr {[file extension $path] eq ".c"}]
    set clashes [lmap private [expr {$is_source ? [names_in $path] : {}}] {
        if {$::files_with($private) == 1} continue
        set private
    }]
    set macros $clashes
    foreach line [split [text_of $path] \n] {
        if {[regexp {^#include "(.+)"} $line -> header]} {
            lappend lines {*}[expand $::EXT/$header]
            continue
        }
        if {$is_source && [regexp {^#define (\w+)} $line -> macro]} {lappend macros $macro}
        if {[regexp {^[A-Za-z_]} $line]} {
            foreach private $clashes {
                lappend lines "#define $private ${private}_[string map {/ _ .c {}} $name]"
            }
            set clashes {}
        }
        lappend lines [with_internal_linkage $line]
    }
    return [list {*}$lines {*}[lmap macro $macros {string cat "#undef " $macro}]]
}

set sources [lassign $argv output version]
set folders [lsort -unique [lmap source $sources {file dirname $source}]]
foreach path [concat $sources {*}[lmap folder $folders {glob -nocomplain $folder/*.h}]] {
    foreach name [names_in $path] {incr files_with($name)}
}
set lines [concat {*}[lmap source $sources {expand $source}]]
set channel [open $output w]
fconfigure $channel -encoding utf-8 -translation lf
puts $channel [string map [list @VERSION@ $version] $PREAMBLE]
puts $channel [regsub -all {\n{3,}} [join $lines \n] \n\n]
close $channel
