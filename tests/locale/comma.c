/* An extension that puts the process into a locale with decimal commas, as a desktop host does.
 * Its function c_printf shows a number as the C library now writes it. */
#include <locale.h>
#include <sqlite3ext.h>
#include <stdio.h>

SQLITE_EXTENSION_INIT1

static void c_printf(sqlite3_context *result, int count, sqlite3_value **arguments) {
    (void)count;
    char text[32];
    snprintf(text, sizeof text, "%g", sqlite3_value_double(arguments[0]));
    sqlite3_result_text(result, text, -1, SQLITE_TRANSIENT);
}

int sqlite3_comma_init(sqlite3 *db, char **error, const sqlite3_api_routines *api) {
    SQLITE_EXTENSION_INIT2(api)
    if (setlocale(LC_NUMERIC, "de_DE.ISO-8859-1"))
        return sqlite3_create_function(db, "c_printf", 1, SQLITE_UTF8, NULL, c_printf, NULL, NULL);
    *error = sqlite3_mprintf("the German locale is missing; run make test-build");
    return SQLITE_ERROR;
}
