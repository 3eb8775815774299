# Usage: tclsh amalgamate.tcl OUTPUT VERSION SOURCE...
# Joins C files, and the headers that they include from ext/, into one file in which only the entry
# point has external linkage.
#
# It reads lines, not C: clang-format starts declarations of file scope, and nothing else but
# labels, with a letter in the first column.

set EXT [file dirname [file dirname [file normalize [info script]]]]

set PREAMBLE {/* sqlite-astar @VERSION@, joined into one file by `make amalgamation`. Do not edit.
 * It builds with GCC or Clang: as a loadable module, or with -DSQLITE_CORE as part of a program. */

/* A fused multiply-add rounds differently, and would choose other paths on other processors. */
#ifdef __clang__
#pragma STDC FP_CONTRACT OFF
#else
#pragma GCC optimize("fp-contract=off")
#endif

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
        {^(static|typedef|_Static_assert|SPECIALISED|ENTRY_POINT|HELPER|TARGET)\M} -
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

# The lines of a file, with each header in the place where it is first included, and each
# template in every such place.
proc expand {path} {
    set path [file normalize $path]
    if {[incr ::times_met($path)] > 1 && [file extension $path] ne ".inc"} {
        return {}
    }
    set channel [open $path]
    fconfigure $channel -encoding utf-8
    set name [string range $path [string length $::EXT/] end]
    set lines [list "" "/******** $name ********/"]
    set macros {}
    while {[gets $channel line] >= 0} {
        if {[regexp {^#include "(.+)"} $line -> header]} {
            lappend lines {*}[expand $::EXT/$header]
            continue
        }
        if {[regexp {^#define (\w+)} $line -> macro] && [file extension $path] eq ".c"} {
            lappend macros "#undef $macro"
        }
        lappend lines [with_internal_linkage $line]
    }
    close $channel
    return [list {*}$lines {*}$macros]
}

set lines {}
foreach source [lassign $argv output version] {
    lappend lines {*}[expand $source]
}
set channel [open $output w]
fconfigure $channel -encoding utf-8 -translation lf
puts $channel [string map [list @VERSION@ $version] $PREAMBLE]
puts $channel [regsub -all {\n{3,}} [join $lines \n] \n\n]
close $channel
