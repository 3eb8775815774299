# For tests of installing: a folder outside the checkout, other programs, and what every host is
# asked.

source [file join [file dirname [info script]] harness.tcl]
source [file join [file dirname [info script]] markdown.tcl]

set OUTSIDE [exec mktemp -d]
set HOSTS [file join $ROOT tests hosts]
# What is installed here serves later runs too.
set PACKAGES [file join $BUILD packages]

testConstraint micromambaIsInstalled [llength [auto_execok micromamba]]

# Runs a program outside the checkout, and returns all that it prints. Failing is an error.
# A preloaded sanitizer would report the leaks of make and the compiler.
proc run {args} {
    set before [pwd]
    cd $::OUTSIDE
    try {
        return [exec env -u LD_PRELOAD {*}$args 2>@1]
    } finally {
        cd $before
    }
}

# The flags of the make that started the tests, such as a sanitizer's, are not passed on.
proc make {args} {
    run env -u MAKEFLAGS make --no-print-directory -s -C $::ROOT {*}$args
}

# The folder of an installed conda-forge package.
proc conda {package {platform {}}} {
    set prefix [file join $::PACKAGES [string map {= -} $package]$platform]
    if {![file exists $prefix/.complete]} {
        file delete -force $prefix
        set options [expr {$platform eq "" ? {} : [list --platform $platform]}]
        run micromamba create -q -y -p $prefix -c conda-forge {*}$options $package
        close [open $prefix/.complete w]
    }
    return $prefix
}

# Installs npm packages in a folder. Their scripts would fetch binaries from elsewhere.
proc npm_install {folder args} {
    file mkdir $folder
    run npm install --prefix $folder --ignore-scripts --no-audit --no-fund {*}$args
}

# The fenced blocks of the manual's page on installing that have this label and hold this text.
proc install_blocks {label text} {
    lmap part [lsearch -all -inline -exact -index 0 [page_parts $::ROOT/sql/docs/install.md] $label] {
        expr {[string first $text [lindex $part 1]] < 0 ? [continue] : [lindex $part 1]}
    }
}

# Runs a script while an extension asks for libgone in place of libtiff.
proc with_missing_library {extension script} {
    file copy -force $extension $extension.kept
    run sed -i s/libtiff.so/libgone.so/ $extension
    try {
        return [uplevel 1 $script]
    } finally {
        file rename -force $extension.kept $extension
    }
}

proc version {} {
    shell ".load build/astar\nSELECT astar_version();"
}

# The statements that every host runs: the README's first example, then a tour of the functions.
proc tour {} {
    regexp {```sql\n(.*?)```} [page_text $::ROOT/README.md] -> example
    return [regsub -all -line {^\..*$} $example {}][page_text $::HOSTS/tour.sql]
}

# The tour, a statement to an element, for hosts that take one at a time.
proc tour_statements {} {
    set statements {}
    foreach line [split [tour] \n] {
        append statement $line\n
        if {[regexp {;\s*(--.*)?$} $line] && ![regexp {^\s*--} $line]} {
            lappend statements [string trim $statement]
            set statement ""
        }
    }
    return $statements
}

# Compares a host's output, a row to a line with "|" between values, with that of the shell here.
# Returns "same", or else both. Some hosts cannot tell 3.0 from 3, and some grant no threads.
proc compare_tour {output} {
    set native [shell ".load build/astar\n.bail on\n[tour]"]
    if {![string match "*\nend of the tour" $native]} {
        error "the tour fails in the shell:\n$native"
    }
    lassign [lmap text [list $output $native] {
        regsub {threads granted:\n\d+\n} [regsub -all {(\d)\.0\M} $text {\1}] {}
    }] theirs ours
    expr {$theirs eq $ours ? "same" : "the host:\n$output\nthe shell:\n$native"}
}

proc finish_outside {} {
    file delete -force $::OUTSIDE
    finish
}
