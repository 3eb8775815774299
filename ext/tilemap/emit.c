/* Writing JSON into a string builder. */
#include "tilemap/scene.h"

#include <stdarg.h>

void emit_number(sqlite3_str *out, double number) {
    if (fabs(number) < 1e15 && number == floor(number)) {
        sqlite3_str_appendf(out, "%lld", (long long)number);
        return;
    }
    char brief[32];
    sqlite3_snprintf(sizeof brief, brief, "%.15g", number);
    Value again = number_of_text(text_of_string(brief));
    if (again.numeric && again.real == number)
        sqlite3_str_appendall(out, brief);
    else
        json_write(out, &(Json){.type = JSON_NUMBER, .value = {SQLITE_FLOAT, .real = number}});
}

void emit(sqlite3_str *out, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    for (const char *at = format; *at; at++) {
        if (*at != '%') {
            sqlite3_str_appendchar(out, 1, *at);
        } else if (*++at == 'n') {
            emit_number(out, va_arg(arguments, double));
        } else if (*at == 'p') {
            Vec2 point = va_arg(arguments, Vec2);
            emit(out, "[%n,%n]", point.x, point.y);
        } else if (*at == 't') {
            const char *text = va_arg(arguments, const char *);
            json_write(out, &(Json){text ? JSON_TEXT : JSON_NULL, .value = text_of_string(text)});
        } else if (*at == 's') {
            sqlite3_str_appendall(out, va_arg(arguments, const char *));
        } else if (sqlite3_str_length(out) > 0) {
            char last = sqlite3_str_value(out)[sqlite3_str_length(out) - 1];
            if (last != '{' && last != '[') sqlite3_str_appendchar(out, 1, ',');
        }
    }
    va_end(arguments);
}

void emit_points(sqlite3_str *out, const Vec2 *points, size_t count) {
    for (size_t i = 0; i < count; i++)
        emit(out, i ? ",%p" : "[%p", points[i]);
    emit(out, "]");
}
