#include "child.h"

#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

static double children_seconds(void) {
    struct rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) * 1e-6;
}

/* Not fork: the child would be charged for dropping its copy of our memory. */
static FILE *child_start(const char *const *command, pid_t *child) {
    int ends[2];
    if (pipe(ends) != 0) fail("cannot make a pipe");
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    int error = posix_spawnp(child, command[0], &actions, NULL, (char *const *)command, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    FILE *output = error ? NULL : fdopen(ends[0], "r");
    if (!output) fail("cannot run %s", command[0]);
    return output;
}

double child_run(const char *const *command, double *numbers, size_t count) {
    double before = children_seconds();
    pid_t child;
    FILE *output = child_start(command, &child);
    for (size_t i = 0; i < count; i++) {
        if (fscanf(output, "%lf", &numbers[i]) != 1) fail("%s gave no answer", command[0]);
    }
    int status;
    if (waitpid(child, &status, 0) != child || status != 0) fail("%s failed", command[0]);
    fclose(output);
    return children_seconds() - before;
}
