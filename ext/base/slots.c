#include "base/slots.h"

uint32_t *slots_add_page(Job *job, Slots *slots, uint32_t index) {
    size_t page = index / SLOTS_PAGE;
    while (slots->count <= page) {
        if (!VEC_PUSH(job, slots, NULL)) return NULL;
    }
    slots->items[page] = mem_zeroed(job, SLOTS_PAGE, sizeof(uint32_t));
    return slots_find(slots, index);
}

void slots_free(Slots *slots) {
    for (size_t page = 0; page < slots->count; page++)
        mem_free(slots->items[page]);
    mem_free(slots->items);
    *slots = (Slots){0};
}
