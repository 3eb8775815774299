# Chromium under Playwright, through tests/browser/driver.cjs. Needs harness.tcl.

set ::BROWSER_MODULES [file join $::BUILD packages browser node_modules]

proc browser_start {} {
    set ::BROWSER [open |[list env -u LD_PRELOAD NODE_PATH=$::BROWSER_MODULES node \
        [file join $::ROOT tests browser driver.cjs] {*}[auto_execok [environment CHROMIUM chromium]]] r+]
    fconfigure $::BROWSER -buffering line
}

# Runs the body of an asynchronous JavaScript function in Node.js, and gives its result as text.
proc playwright {script} {
    puts $::BROWSER [binary encode base64 [encoding convertto utf-8 $script]]
    lassign [gets $::BROWSER] status answer
    set answer [encoding convertfrom utf-8 [binary decode base64 $answer]]
    if {$status ne "ok"} {error "the browser's script failed: $answer"}
    return $answer
}

proc browser_stop {} {
    close $::BROWSER
}
