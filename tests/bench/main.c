/* Measures the speed and memory targets. A wrong answer fails the run; a missed target does not,
 * because times depend on the machine. Run it from the project's root. */
#include "db.h"
#include "report.h"
#include "sections.h"

#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
    const char *name;
    void (*run)(void);
} Section;

static const Section sections[] = {
    {"uniform", bench_uniform}, {"weighted", bench_weighted}, {"calls", bench_calls},
    {"load", bench_load},       {"large", bench_large},       {"questions", bench_questions},
    {"graph", bench_graph},     {"states", bench_states},     {"edits", bench_edits},
};

static const Section *section_named(const char *name) {
    Text known = {""};
    for (size_t i = 0; i < COUNT_OF(sections); i++) {
        if (strcmp(name, sections[i].name) == 0) return &sections[i];
        known = format("%s %s", known.text, sections[i].name);
    }
    fail("there is no section %s; choose from:%s", name, known.text);
}

/* In a process of its own, a section inherits no other's heap, and its failure stops no other. */
static bool section_run(const Section *section) {
    report_heading(section->name);
    pid_t child = fork();
    if (child == 0) {
        section->run();
        exit(EXIT_SUCCESS);
    }
    int status;
    bool passed = child > 0 && waitpid(child, &status, 0) == child && status == 0;
    if (!passed) printf("%s FAILED\n", section->name);
    return passed;
}

int main(int argc, char **argv) {
    enum { FIRST_NAME = 3 };
    if (argc < FIRST_NAME) fail("usage: %s EXTENSION SCRATCH_DIRECTORY [SECTION...]", argv[0]);
    extension_path = argv[1];
    scratch_directory = argv[2];
    for (int i = FIRST_NAME; i < argc; i++)
        section_named(argv[i]);

    /* Nothing may wait in the buffer at a fork. */
    setvbuf(stdout, NULL, _IOLBF, 0);
    printf("CPU time on SQLite %s: the median of the rounds that fit in a second or two.\n",
           sqlite3_libversion());
    bool passed = true;
    for (int i = FIRST_NAME; i < argc; i++)
        passed &= section_run(section_named(argv[i]));
    for (size_t i = 0; argc == FIRST_NAME && i < COUNT_OF(sections); i++)
        passed &= section_run(&sections[i]);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
