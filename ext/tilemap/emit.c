#include "tilemap/emit.h"

#include "host/json.h"
#include "tilemap/scan.h"

#include <string.h>

void emit_key(sqlite3_str *out, const char *key) {
    int length = sqlite3_str_length(out);
    if (length > 0 && !strchr("{[", sqlite3_str_value(out)[length - 1]))
        sqlite3_str_appendall(out, ",");
    if (!key) return;
    emit_text(out, key);
    sqlite3_str_appendall(out, ":");
}

void emit_text(sqlite3_str *out, const char *text) {
    Json node = {.type = text ? JSON_TEXT : JSON_NULL};
    if (text) node.value = text_of(text, strlen(text));
    json_write(out, &node);
}

void emit_number(sqlite3_str *out, double number) {
    char brief[32];
    sqlite3_snprintf(sizeof brief, brief, "%.15g", number);
    Value again = text_as_number(text_of(brief, strlen(brief)));
    if (again.numeric && again.real == number)
        sqlite3_str_appendall(out, brief);
    else
        json_write(out, &(Json){.type = JSON_NUMBER, .value = {SQLITE_FLOAT, .real = number}});
}
