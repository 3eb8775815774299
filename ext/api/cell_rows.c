#include "api/cell_rows.h"

#include <string.h>

/* The share of max_memory that old answers may take up. */
enum { ANSWERS_SHARE = 8 };

static void cell_rows_forget(CellRows *rows) {
    while (rows->answers.count > 0) {
        Answer *answer = &rows->answers.items[--rows->answers.count];
        shared_drop(answer->terrain);
        mem_free(answer->reaches.items);
        slots_free(&answer->row_of_cell);
    }
    keys_free(&rows->arguments);
    rows->size = 0;
}

void cell_rows_clear(void *state) {
    CellRows *rows = state;
    cell_rows_forget(rows);
    mem_free(rows->answers.items);
    mem_free(rows->key.items);
    scope_end(&rows->scope);
}

/* Writes each argument's type, size and bytes to rows->key. */
static bool cell_rows_make_key(Job *job, CellRows *rows, const TableCall *table) {
    rows->key.count = 0;
    for (int i = 0; i <= table->function->required; i++) {
        Value value;
        if (!value_peek(job, table->arguments[i], &value)) return false;
        Key key = value_key(&value);
        uint64_t header = (uint64_t)key.size << 8 | key.tag;
        if (!VEC_RESERVE(job, &rows->key, sizeof header + key.size)) return false;
        char *end = rows->key.items + rows->key.count;
        memcpy(end, &header, sizeof header);
        if (key.size) memcpy(end + sizeof header, key.bytes, key.size);
        rows->key.count += sizeof header + key.size;
    }
    return true;
}

static Answer *cell_rows_compute(Job *job, CellRows *rows, TableCall *table, unsigned use,
                                 Fill *fill) {
    if (!table->x || rows->size > job->memory->limit / ANSWERS_SHARE) cell_rows_forget(rows);
    if (!VEC_PUSH(job, &rows->answers, (Answer){0})) return NULL;
    Answer *answer = &rows->answers.items[rows->answers.count - 1];
    const TableFunction *function = table->function;
    Call call;
    if (call_begin(&call, job, &rows->scope, table->arguments[function->required], use,
                   function->name))
        fill(&call, table->arguments, &answer->reaches);
    if (answer->reaches.count > 0) answer->terrain = shared_hold(call.map.terrain);
    call_end(&call);
    rows->size += sizeof *answer + rows->key.count + mem_size(answer->reaches.items);
    if (job_ok(job)) keys_add(job, &rows->arguments, (Key){rows->key.items, rows->key.count, 0});
    if (job_ok(job)) return answer;
    cell_rows_forget(rows);
    return NULL;
}

static void cell_rows_look_up(Job *job, Answer *answer, TableCall *table) {
    Value x;
    Value y;
    if (!value_read(job, table->x, &x) || !value_read(job, table->y, &y) || !x.whole || !y.whole ||
        answer->reaches.count == 0)
        return;
    if (answer->row_of_cell.count == 0) {
        for (uint32_t row = 0; row < answer->reaches.count; row++) {
            uint32_t *slot = slots_at(job, &answer->row_of_cell, answer->reaches.items[row].cell);
            if (!slot) {
                slots_free(&answer->row_of_cell);
                return;
            }
            *slot = row + 1;
        }
    }
    Cell cell = grid_find(&answer->terrain->grid, (Point){x.integer, y.integer});
    const uint32_t *slot = slots_find(&answer->row_of_cell, cell);
    if (!slot || *slot == 0) return;
    table->first = *slot - 1;
    table->end = *slot;
}

void cell_rows_run(Job *job, CellRows *rows, TableCall *table, unsigned use, Fill *fill) {
    if (!scope_enter(job, &connection_of(job)->store, &rows->scope) ||
        !cell_rows_make_key(job, rows, table))
        return;
    if (rows->answered_in != rows->scope.id) cell_rows_forget(rows);
    rows->answered_in = rows->scope.id;
    uint32_t known = keys_find(&rows->arguments, (Key){rows->key.items, rows->key.count, 0});
    Answer *answer = known == KEY_NONE ? cell_rows_compute(job, rows, table, use, fill)
                                       : &rows->answers.items[known];
    rows->current = answer;
    if (answer && table->x)
        cell_rows_look_up(job, answer, table);
    else if (answer)
        table->end = answer->reaches.count;
}
