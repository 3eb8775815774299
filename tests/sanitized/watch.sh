#!/bin/sh
# Usage: BUILD=FOLDER watch.sh COMMAND...
# Lets the command and its children load a sanitized library, and fails if any of them reports.
set -eu

# Reports go to files, since a test may swallow a child's output or expect it to fail.
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
log="log_path=$work/report"

# Compilers and other tools leave their memory to exit, so leaks count only in the programs that run
# our code. ASan puts a program's name in place of %b.
mkdir "$work/hosts"
for program in "$1" "${SQLITE3:-sqlite3}" "$BUILD"/*; do
    echo detect_leaks=1 >"$work/hosts/${program##*/}"
done
leaks="detect_leaks=0:include_if_exists=$work/hosts/%b"

# tclsh and the sqlite3 shell are not sanitized, and the runtime must be the first library loaded.
status=0
LD_PRELOAD=$(clang -print-file-name="libclang_rt.asan-$(uname -m).so") \
    ASAN_OPTIONS="$log:$leaks:handle_abort=1:allocator_may_return_null=1" \
    UBSAN_OPTIONS="$log:print_stacktrace=1" \
    "$@" || status=$?

for report in "$work"/report.*; do
    [ -e "$report" ] || break
    cat "$report"
    status=1
done
exit "$status"
