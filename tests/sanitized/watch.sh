#!/bin/sh
# Usage: watch.sh COMMAND...
# Lets the command and its children load a sanitized library, and fails if any of them reports.
set -eu
here=$(cd "$(dirname "$0")" && pwd)

# Reports go to files, since a test may swallow a child's output or expect it to fail.
reports=$(mktemp -d)
trap 'rm -r "$reports"' EXIT

# tclsh and the sqlite3 shell are not sanitized, and the runtime must be the first library loaded.
# UBSan writes only to stderr beside that runtime, so it aborts, and ASan files a report of that.
# It needs log_path all the same, or it resets the one that ASan has.
status=0
LD_PRELOAD=$(gcc -print-file-name=libasan.so) \
    ASAN_OPTIONS="log_path=$reports/report:handle_abort=1:allocator_may_return_null=1" \
    LSAN_OPTIONS="suppressions='$here/leaks.txt':print_suppressions=0" \
    UBSAN_OPTIONS="log_path=$reports/report:abort_on_error=1" \
    "$@" || status=$?

for report in "$reports"/*; do
    [ -e "$report" ] || break
    cat "$report"
    status=1
done
exit "$status"
