#include "report.h"

#include "map.h"

static void print_line(const char *workload, const char *ours, const char *other,
                       const char *theirs, const char *verdict) {
    printf("%-56s %10s  %-16s %10s %s\n", workload, ours, other, theirs, verdict);
}

/* Microseconds reach far up, so that the maps of one table share a unit. */
static Text shown_time(double seconds) {
    if (seconds < 1e-6) return format("%.1f ns", seconds * 1e9);
    if (seconds < 1e-4) return format("%.2f us", seconds * 1e6);
    if (seconds < 1e-1) return format("%.0f us", seconds * 1e6);
    return format("%.0f ms", seconds * 1e3);
}

static Text shown_verdict(double ratio, bool higher_is_better, double target) {
    const char *meaning = higher_is_better ? "as fast" : "as much";
    if (target == NO_TARGET) return format("%8.2fx %s", ratio, meaning);
    bool met = higher_is_better ? ratio >= target : ratio <= target;
    return format("%8.2fx %s  %s %-4g %s", ratio, meaning, higher_is_better ? ">=" : "<=", target,
                  met ? "met" : "short");
}

void report_heading(const char *section) {
    putchar('\n');
    print_line(format("[%s]", section).text, "ours", "beside", "theirs",
               "    ratio          target");
}

void report_speed(const char *workload, double ours, const char *peer, double theirs,
                  double target) {
    print_line(workload, shown_time(ours).text, peer, shown_time(theirs).text,
               shown_verdict(theirs / ours, true, target).text);
}

void report_time(const char *workload, double ours, const char *baseline, double theirs,
                 double target) {
    print_line(workload, shown_time(ours).text, baseline, shown_time(theirs).text,
               shown_verdict(ours / theirs, false, target).text);
}

void report_amount(const char *workload, double ours, const char *unit, double limit) {
    Text amount = format("%.2f %s", ours, unit);
    if (limit == NO_TARGET) {
        printf("%-56s %10s\n", workload, amount.text);
        return;
    }
    print_line(workload, amount.text, "the limit", format("%g %s", limit, unit).text,
               shown_verdict(ours / limit, false, 1).text);
}

void report_alone(const char *workload, double seconds, double bytes) {
    printf("%-56s %10s", workload, shown_time(seconds).text);
    if (bytes != 0) printf("  and %.1f MB", bytes / 1e6);
    putchar('\n');
}

void report_skipped(const char *workload) {
    printf("%-56s    skipped  needs %s\n", workload, SHARED_MAPS);
}
