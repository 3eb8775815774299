/* Each section is a file of the same name. */
#ifndef BENCH_SECTIONS_H
#define BENCH_SECTIONS_H

void bench_uniform(void);
void bench_weighted(void);
void bench_calls(void);
void bench_load(void);
void bench_large(void);
void bench_questions(void);
void bench_graph(void);
void bench_states(void);
void bench_edits(void);

#endif
