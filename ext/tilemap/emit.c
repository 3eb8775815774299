#include "tilemap/emit.h"

#include "host/json.h"
#include "tilemap/lexer.h"

#include <math.h>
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
    if (fabs(number) < 1e15 && number == floor(number)) {
        sqlite3_str_appendf(out, "%lld", (long long)number);
        return;
    }
    char brief[32];
    sqlite3_snprintf(sizeof brief, brief, "%.15g", number);
    Value again = number_of_text(text_of(brief, strlen(brief)));
    if (again.numeric && again.real == number)
        sqlite3_str_appendall(out, brief);
    else
        json_write(out, &(Json){.type = JSON_NUMBER, .value = {SQLITE_FLOAT, .real = number}});
}

static void emit_array(sqlite3_str *out, const double *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        sqlite3_str_appendall(out, i ? "," : "[");
        emit_number(out, numbers[i]);
    }
    sqlite3_str_appendall(out, count ? "]" : "[]");
}

void emit_numbers(sqlite3_str *out, const char *key, const double *numbers, size_t count) {
    emit_key(out, key);
    emit_array(out, numbers, count);
}

void emit_point(sqlite3_str *out, Vec2 point) {
    emit_array(out, (double[]){point.x, point.y}, 2);
}

void emit_points(sqlite3_str *out, const Vec2 *points, size_t count) {
    sqlite3_str_appendall(out, "[");
    for (size_t i = 0; i < count; i++) {
        emit_key(out, NULL);
        emit_point(out, points[i]);
    }
    sqlite3_str_appendall(out, "]");
}
