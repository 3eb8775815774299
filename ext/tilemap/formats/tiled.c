#include "tilemap/formats/tiled.h"

#include "tilemap/formats/formats.h"

#include <math.h>

enum { TILED_ORTHOGONAL, TILED_ISOMETRIC, TILED_OBLIQUE, TILED_STAGGERED, TILED_HEXAGONAL };

static const char *const tiled_orientations[] = {"orthogonal", "isometric", "oblique",
                                                 "staggered",  "hexagonal", NULL};

static void tiled_stagger(Tiled *tiled, const Fields *fields, bool hexes) {
    static const char *const axes[] = {"y", "x", NULL};
    static const char *const shifted[] = {"odd", "even", NULL};
    static const char *const moves[2][2][2] = {
        {{"\"staggered-odd-r\"", "\"staggered-even-r\""},
         {"\"staggered-odd-q\"", "\"staggered-even-q\""}},
        {{"\"hex-odd-r\"", "\"hex-even-r\""}, {"\"hex-odd-q\"", "\"hex-even-q\""}}};
    Job *job = tiled->job;
    Map *map = tiled->map;
    int columns = field_choice(job, fields, "staggeraxis", axes);
    int even = field_choice(job, fields, "staggerindex", shifted);
    int64_t side = hexes ? field_whole(job, fields, "hexsidelength", 0, 0) : 0;
    map->moves = moves[hexes][columns][even];
    map->lattice = lattice_of_hexes((int64_t)map->cell_size[0], (int64_t)map->cell_size[1], side,
                                    columns, even ? SHIFT_EVEN : SHIFT_ODD);
}

/* Objects and offsets are in pixels, so they need cells that have a size. */
static bool tiled_lay_out(Tiled *tiled, const Fields *fields, int orientation) {
    Job *job = tiled->job;
    Map *map = tiled->map;
    double width = map->cell_size[0], height = map->cell_size[1];
    tiled->isometric = orientation == TILED_ISOMETRIC;
    tiled->to_screen = affine_scale(1, 1);
    map->lattice = lattice_of_squares(tiled->isometric ? height : width, height);
    if (orientation >= TILED_STAGGERED)
        tiled_stagger(tiled, fields, orientation == TILED_HEXAGONAL);

    bool sized = width > 0 && affine_determinant(&map->lattice.to_map) != 0;
    if (!sized) {
        map->lattice = lattice_of_squares(1, 1);
    } else if (tiled->isometric) {
        tiled->to_screen.across = (Point){width / height / 2, 0.5};
        tiled->to_screen.down = (Point){-width / height / 2, 0.5};
    } else if (orientation == TILED_OBLIQUE) {
        tiled->to_screen.across.y = field_number(job, fields, "skewy", 0) / width;
        tiled->to_screen.down.x = field_number(job, fields, "skewx", 0) / height;
    }
    if (!tiled_wants_objects(tiled) && !tiled->request->world) return job_ok(job);
    return (sized && fabs(affine_determinant(&tiled->to_screen)) > 1e-6) ||
           job_fail(job, "the map's cells have no area, so pixels cannot be turned into cells; "
                         "check its \"tilewidth\" and \"tileheight\"");
}

bool tiled_map(Tiled *tiled, const Fields *fields) {
    Job *job = tiled->job;
    Map *map = tiled->map;
    if (tiled->request->part == LOAD_TILES) return true;
    int orientation = field_choice(job, fields, "orientation", tiled_orientations);
    map->orientation = tiled_orientations[orientation];
    map->cell_size[0] = (double)field_whole(job, fields, "tilewidth", 0, 0);
    map->cell_size[1] = (double)field_whole(job, fields, "tileheight", 0, 0);
    map->infinite = field_whole(job, fields, "infinite", 0, 0) != 0;
    if (!map->infinite) {
        tiled->width = map->area.width = field_whole(job, fields, "width", 1, FIELD_REQUIRED);
        tiled->height = map->area.height = field_whole(job, fields, "height", 1, FIELD_REQUIRED);
    }
    return job_ok(job) && tiled_lay_out(tiled, fields, orientation);
}

MapString tiled_name(Tiled *tiled, const Fields *fields, const char *key) {
    const char *name = field_text(tiled->job, fields, key, "");
    return *name ? map_add_name(tiled->job, tiled->map, 0, name) : 0;
}

MapString tiled_class(Tiled *tiled, const Fields *fields) {
    /* Tiled 1.9 alone wrote "class". */
    MapString type = tiled_name(tiled, fields, "type");
    return type ? type : tiled_name(tiled, fields, "class");
}

/* With the offsets of the groups round it. Each is stored as it shows on the screen. */
static Point tiled_offset(Tiled *tiled, const Fields *fields) {
    if (!tiled->request->world) return (Point){0};
    Point own = {field_number(tiled->job, fields, "offsetx", 0),
                 field_number(tiled->job, fields, "offsety", 0)};
    own = affine_undo(&tiled->to_screen, own);
    Point outer = tiled->groups[tiled->depth].offset;
    Point sum = {outer.x + own.x, outer.y + own.y};
    if (fabs(sum.x) > FARTHEST_PIXEL || fabs(sum.y) > FARTHEST_PIXEL)
        job_record(tiled->job, SQLITE_ERROR, "offsets add up to over 1e12 pixels; check them");
    return sum;
}

bool tiled_enter_group(Tiled *tiled, const Fields *fields) {
    Job *job = tiled->job;
    if (tiled->depth == DEEPEST_GROUP)
        return job_fail(job, "groups are nested more than %d deep; flatten them", DEEPEST_GROUP);
    TiledGroup group = {.offset = tiled_offset(tiled, fields)};
    group.path = map_add_name(job, tiled->map, tiled->groups[tiled->depth].path,
                              field_text(job, fields, "name", ""));
    tiled->groups[++tiled->depth] = group;
    return job_ok(job);
}

static bool tiled_add_layer(Tiled *tiled, const Fields *fields, CellKind kind) {
    Job *job = tiled->job;
    MapLayer layer = {.group = tiled->groups[tiled->depth].path, .kind = kind};
    layer.name = map_add_name(job, tiled->map, 0, field_text(job, fields, "name", ""));
    layer.offset = tiled_offset(tiled, fields);
    return job_ok(job) && VEC_PUSH(job, &tiled->map->layers, layer);
}

bool tiled_object_layer(Tiled *tiled, const Fields *fields) {
    if (tiled_wants_objects(tiled)) return tiled_add_layer(tiled, fields, CELL_OBJECT);
    if (!(tiled->request->given & GIVEN_OBJECTS)) tiled->map->passed_over = "objects";
    return true;
}

bool tiled_layer(Tiled *tiled, const Fields *fields) {
    Job *job = tiled->job;
    const Map *map = tiled->map;
    if (!tiled_add_layer(tiled, fields, CELL_GID)) return false;
    Area *area = &tiled->layer;
    area->x = field_whole(job, fields, "x", INT32_MIN, 0);
    area->y = field_whole(job, fields, "y", INT32_MIN, 0);
    area->width = field_whole(job, fields, "width", 0, tiled->width);
    area->height = field_whole(job, fields, "height", 0, tiled->height);
    if (!map->infinite && (area->width != tiled->width || area->height != tiled->height)) {
        job_record(job, SQLITE_ERROR, "it is %lld by %lld, but the map is %lld by %lld; resize it",
                   (long long)area->width, (long long)area->height, (long long)tiled->width,
                   (long long)tiled->height);
    }
    return tiled_blame_layer(tiled);
}

bool tiled_encoding(Tiled *tiled, const Fields *fields) {
    static const char *const encodings[] = {"", "csv", "base64", NULL};
    static const char *const compressions[] = {"", "zlib", "gzip", "zstd", NULL};
    Job *job = tiled->job;
    tiled->encoding = (Encoding)field_choice(job, fields, "encoding", encodings);
    tiled->compression = (Compression)field_choice(job, fields, "compression", compressions);
    if (tiled->compression != COMPRESSION_NONE && tiled->encoding != ENCODING_BASE64)
        return job_fail(job, "only base64 can be compressed; correct the layer's encoding");
    return job_ok(job);
}

bool tiled_chunk(Tiled *tiled, const Fields *fields) {
    Job *job = tiled->job;
    if (!tiled->map->infinite)
        return job_fail(job, "it has chunks, but the map is not infinite; export the map again");
    Area area = tiled->layer;
    area.x += field_whole(job, fields, "x", INT32_MIN, FIELD_REQUIRED);
    area.y += field_whole(job, fields, "y", INT32_MIN, FIELD_REQUIRED);
    area.width = field_whole(job, fields, "width", 1, FIELD_REQUIRED);
    area.height = field_whole(job, fields, "height", 1, FIELD_REQUIRED);

    int64_t place[] = {(int64_t)tiled->map->layers.count, area.x, area.y};
    size_t known = tiled->chunks.records.count;
    if (keys_add(job, &tiled->chunks, (Key){place, sizeof place, 0}) < known) {
        return job_fail(job, "two chunks lie at (x=%lld, y=%lld); export the map again",
                        (long long)area.x, (long long)area.y);
    }
    return map_open_block(job, tiled->map, area);
}

bool tiled_blame_layer(const Tiled *tiled) {
    const Map *map = tiled->map;
    const MapLayer *layer = &map->layers.items[map->layers.count - 1];
    return blame(tiled->job, "layer %Q", map_string(map, layer->name));
}

bool tiled_read_other(Tiled *tiled, TiledFile file, MapString path) {
    Scan scan;
    bool xml;
    TiledFile before = tiled->file;
    tiled->file = file;
    bool read = files_open(tiled->job, &tiled->files, tiled->map, path, &scan, &xml) &&
                (xml ? tiled_read_xml(tiled, &scan) : tiled_read_json(tiled, &scan));
    tiled->file = before;
    return blame(tiled->job, "file %Q", map_string(tiled->map, path)) && read;
}

static void tiled_finish(Tiled *tiled) {
    Map *map = tiled->map;
    for (size_t i = 0; i < map->cells.count; i++) {
        if (!(map->cells.items[i] & ID_BITS)) map->cells.items[i] = 0;
    }
    if (tiled_wants_objects(tiled)) tiled_resolve_objects(tiled);
    if (tiled->request->part != LOAD_TILES || !tiled->request->files) return;
    for (size_t set = 0; set < map->tilesets.count; set++) {
        if (tiled_seek_set(tiled, set)) continue;
        job_record(tiled->job, SQLITE_ERROR, "the tileset %Q is not in \"files\"; add it",
                   map_string(map, tiled->sets.items[set].path));
    }
}

static bool tiled_read(Job *job, Map *map, const Scan *scan, const Request *request, TiledFile file,
                       bool (*read)(Tiled *tiled, const Scan *scan)) {
    Tiled tiled = {job, map, request, .file = file};
    tiled.properties = sqlite3_str_new(NULL);
    tiled.shapes = sqlite3_str_new(NULL);
    if (files_begin(job, &tiled.files, map, request->files) &&
        (file == TILED_MAP || VEC_PUSH(job, &tiled.sets, (TiledSet){0})) && read(&tiled, scan))
        tiled_finish(&tiled);
    sqlite3_free(sqlite3_str_finish(tiled.properties));
    sqlite3_free(sqlite3_str_finish(tiled.shapes));
    files_end(&tiled.files);
    keys_free(&tiled.chunks);
    mem_free(tiled.sets.items);
    mem_free(tiled.templates.items);
    lookup_free(&tiled.sets_by_path);
    lookup_free(&tiled.templates_by_path);
    lookup_free(&tiled.tiles_by_id);
    return job_ok(job);
}

bool tmx_read(Job *job, Map *map, Scan *scan, const Request *request) {
    return tiled_read(job, map, scan, request, TILED_MAP, tiled_read_xml);
}

bool tmj_read(Job *job, Map *map, Scan *scan, const Request *request) {
    return tiled_read(job, map, scan, request, TILED_MAP, tiled_read_json);
}

bool tsx_read(Job *job, Map *map, Scan *scan, const Request *request) {
    return tiled_read(job, map, scan, request, TILED_TILESET, tiled_read_xml);
}

bool tsj_read(Job *job, Map *map, Scan *scan, const Request *request) {
    return tiled_read(job, map, scan, request, TILED_TILESET, tiled_read_json);
}
