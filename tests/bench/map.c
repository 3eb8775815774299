#include "map.h"

#include <limits.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

enum { ROOM = 32, LONGEST_LINE = 8192 };

static Map map_generate(const char *name, int width, int height, double (*cost)(int x, int y)) {
    Map map = {name, width, height, NULL};
    map.costs = allocate(map_cells(&map), sizeof *map.costs);
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++)
            map.costs[map_index(&map, x, y)] = cost(x, y);
    }
    return map;
}

static uint64_t seed_at(int x, int y) {
    return (uint64_t)y << 32 | (uint64_t)x;
}

static double noise_cost(int x, int y) {
    uint64_t seed = seed_at(x, y);
    return random_next(&seed) < 0.2 ? 0 : 1 + floor(9 * random_next(&seed));
}

static double real_noise_cost(int x, int y) {
    uint64_t seed = seed_at(x, y);
    return random_next(&seed) < 0.2 ? 0 : 1 + 8 * random_next(&seed);
}

static double rooms_cost(int x, int y) {
    uint64_t seed = seed_at(x / ROOM, y / ROOM);
    int north_door = 1 + (int)((ROOM - 1) * random_next(&seed));
    int west_door = 1 + (int)((ROOM - 1) * random_next(&seed));
    if (y % ROOM == 0) return x % ROOM == north_door;
    return x % ROOM != 0 || y % ROOM == west_door;
}

static double open_cost(int x, int y) {
    (void)x, (void)y;
    return 1;
}

Map map_noise(int side) {
    return map_generate("noise", side, side, noise_cost);
}

Map map_real_noise(int side) {
    return map_generate("real noise", side, side, real_noise_cost);
}

Map map_rooms(int side) {
    return map_generate("rooms", side, side, rooms_cost);
}

Map map_open(int width, int height) {
    return map_generate("open", width, height, open_cost);
}

bool have_shared_maps(void) {
    return access(SHARED_MAPS, R_OK) == 0;
}

/* zlib reads plain files too. */
static gzFile open_shared(const char *name, const char *ending) {
    gzFile file = gzopen(format("%s/%s%s", SHARED_MAPS, name, ending).text, "r");
    if (!file) fail("cannot open %s/%s%s", SHARED_MAPS, name, ending);
    return file;
}

static Map map_read(const char *name, const char *ending, const double *legend) {
    gzFile file = open_shared(name, ending);
    char line[LONGEST_LINE];
    int width = 0, height = 0;
    while (gzgets(file, line, sizeof line) && strncmp(line, "map", 3) != 0) {
        sscanf(line, "width %d", &width);
        sscanf(line, "height %d", &height);
    }
    if (width <= 0 || height <= 0) fail("%s does not give its size", name);
    Map map = map_open(width, height);
    map.name = name;
    for (int y = 0; y < height; y++) {
        if (!gzgets(file, line, sizeof line) || strlen(line) < (size_t)width)
            fail("row %d of %s is cut short", y, name);
        for (int x = 0; x < width; x++)
            map.costs[map_index(&map, x, y)] = legend[(unsigned char)line[x]];
    }
    gzclose(file);
    return map;
}

Map map_shared(const char *name) {
    static const double legend[UCHAR_MAX + 1] = {['.'] = 1, ['G'] = 1};
    return map_read(name, ".map", legend);
}

Map map_terrain(void) {
    double legend[UCHAR_MAX + 1] = {0};
    gzFile file = open_shared("Map1", ".costs");
    for (char line[LONGEST_LINE]; gzgets(file, line, sizeof line);)
        legend[(unsigned char)line[0]] = strtod(line + 1, NULL);
    gzclose(file);
    return map_read("Map1", ".map.gz", legend);
}

Map map_centre(const Map *map, int side) {
    Map centre = map_open(side, side);
    centre.name = map->name;
    int left = (map->width - side) / 2, top = (map->height - side) / 2;
    for (int y = 0; y < side; y++) {
        for (int x = 0; x < side; x++)
            centre.costs[map_index(&centre, x, y)] = map_cost(map, left + x, top + y);
    }
    return centre;
}

void map_free(Map *map) {
    free(map->costs);
}
