#include "host/host.h"

enum { OLDEST_SQLITE = 3037000 };

int host_new(sqlite3 *db, const char *name, Host **host, char **error) {
    *host = NULL;
    if (sqlite3_libversion_number() < OLDEST_SQLITE) {
        *error = sqlite3_mprintf("%s needs SQLite 3.37 or later, and this is %s; upgrade SQLite",
                                 name, sqlite3_libversion());
        return SQLITE_ERROR;
    }
    *host = sqlite3_malloc(sizeof **host);
    if (!*host) return SQLITE_NOMEM;
    **host = (Host){.db = db, .name = name, .holders = 1, .memory.limit = (uint64_t)2 << 30};
    return SQLITE_OK;
}

void host_drop(void *object) {
    Host *host = object;
    if (!host || --host->holders > 0) return;
    if (host->product) host->free_product(host->product);
    sqlite3_free(host);
}

int host_loaded(Host *host) {
    int code = host->load_code;
    host_drop(host);
    return code;
}

Registration *host_register(Host *host, const char *name, const void *function) {
    assert(host->function_count < MAX_FUNCTIONS);
    host->registered[host->function_count] = (Registration){host, name, function};
    return &host->registered[host->function_count++];
}

void host_unregister(void *registration) {
    host_drop(((Registration *)registration)->host);
}
