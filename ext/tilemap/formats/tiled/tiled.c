#include "tilemap/formats/tiled/tiled.h"

#include "tilemap/formats/formats.h"

#include <math.h>
#include <string.h>

enum { TILED_ORTHOGONAL, TILED_ISOMETRIC, TILED_OBLIQUE, TILED_STAGGERED, TILED_HEXAGONAL };

static const char *const tiled_orientations[] = {"orthogonal", "isometric", "oblique",
                                                 "staggered",  "hexagonal", NULL};

/* Before 1.10.1, Tiled rounded a hex's size down to even numbers first. Objects in a map that such
 * a version saved were placed on that grid. */
static bool tiled_has_even_hexes(Job *job, const Fields *fields) {
    const char *version = field_text(job, fields, "tiledversion", "");
    return sqlite3_strglob("[01].[0-9].*", version) == 0 || strcmp(version, "1.10.0") == 0;
}

static void tiled_stagger(Tiled *tiled, const Fields *fields, bool hexes) {
    static const char *const axes[] = {"y", "x", NULL};
    static const char *const shifted[] = {"odd", "even", NULL};
    static const char *const moves[2][2][2] = {
        {{"\"staggered-odd-r\"", "\"staggered-even-r\""},
         {"\"staggered-odd-q\"", "\"staggered-even-q\""}},
        {{"\"hex-odd-r\"", "\"hex-even-r\""}, {"\"hex-odd-q\"", "\"hex-even-q\""}}};
    Job *job = tiled->job;
    Scene *scene = tiled->scene;
    int columns = field_choice(job, fields, "staggeraxis", axes);
    int even = field_choice(job, fields, "staggerindex", shifted);
    int64_t side = hexes ? field_integer(job, fields, "hexsidelength", 0, 0) : 0;
    scene->moves = moves[hexes][columns][even];
    int64_t mask = tiled_has_even_hexes(job, fields) ? ~1 : ~0;
    scene->tiling =
        tiling_of_hexes((int64_t)scene->cell_size[0] & mask, (int64_t)scene->cell_size[1] & mask,
                        side, columns, even ? SHIFT_EVEN : SHIFT_ODD);
}

/* Objects and offsets are in pixels, so they need cells that have a size. */
static bool tiled_lay_out(Tiled *tiled, const Fields *fields, int orientation) {
    Job *job = tiled->job;
    Scene *scene = tiled->scene;
    double width = scene->cell_size[0], height = scene->cell_size[1];
    tiled->isometric = orientation == TILED_ISOMETRIC;
    tiled->to_screen = affine_scale(1, 1);
    scene->tiling = tiling_of_squares(tiled->isometric ? height : width, height);
    if (orientation >= TILED_STAGGERED)
        tiled_stagger(tiled, fields, orientation == TILED_HEXAGONAL);

    bool sized = width > 0 && affine_determinant(&scene->tiling.to_map) != 0;
    if (!sized) {
        scene->tiling = tiling_of_squares(1, 1);
    } else if (tiled->isometric) {
        tiled->to_screen.across = (Vec2){width / height / 2, 0.5};
        tiled->to_screen.down = (Vec2){-width / height / 2, 0.5};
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
    Scene *scene = tiled->scene;
    if (tiled->request->part == LOAD_TILES) return true;
    int orientation = field_choice(job, fields, "orientation", tiled_orientations);
    scene->orientation = tiled_orientations[orientation];
    scene->cell_size[0] = (double)field_integer(job, fields, "tilewidth", 0, 0);
    scene->cell_size[1] = (double)field_integer(job, fields, "tileheight", 0, 0);
    scene->infinite = field_integer(job, fields, "infinite", 0, 0) != 0;
    if (!scene->infinite) {
        tiled->width = scene->area.width = field_integer(job, fields, "width", 1, FIELD_REQUIRED);
        tiled->height = scene->area.height =
            field_integer(job, fields, "height", 1, FIELD_REQUIRED);
    }
    return job_ok(job) && tiled_lay_out(tiled, fields, orientation);
}

StringId tiled_name(Tiled *tiled, const Fields *fields, const char *key) {
    const char *name = field_text(tiled->job, fields, key, "");
    return *name ? scene_add_name(tiled->job, tiled->scene, 0, name) : 0;
}

StringId tiled_class(Tiled *tiled, const Fields *fields) {
    /* Tiled 1.9 alone wrote "class". */
    StringId type = tiled_name(tiled, fields, "type");
    return type ? type : tiled_name(tiled, fields, "class");
}

/* With the offsets of the groups around it. Each is stored as it shows on the screen. */
static Vec2 tiled_offset(Tiled *tiled, const Fields *fields) {
    if (!tiled->request->world) return (Vec2){0};
    Vec2 own = {field_number(tiled->job, fields, "offsetx", 0),
                field_number(tiled->job, fields, "offsety", 0)};
    own = affine_unapply(&tiled->to_screen, own);
    Vec2 outer = tiled->groups[tiled->depth].offset;
    Vec2 sum = {outer.x + own.x, outer.y + own.y};
    if (fabs(sum.x) > FARTHEST_PIXEL || fabs(sum.y) > FARTHEST_PIXEL)
        job_record(tiled->job, SQLITE_ERROR, "offsets add up to over 1e12 pixels; check them");
    return sum;
}

bool tiled_enter_group(Tiled *tiled, const Fields *fields) {
    Job *job = tiled->job;
    if (tiled->depth == DEEPEST_GROUP)
        return job_fail(job, "groups are nested more than %d deep; flatten them", DEEPEST_GROUP);
    TiledGroup group = {.offset = tiled_offset(tiled, fields)};
    group.path = scene_add_name(job, tiled->scene, tiled->groups[tiled->depth].path,
                                field_text(job, fields, "name", ""));
    tiled->groups[++tiled->depth] = group;
    return job_ok(job);
}

static bool tiled_add_layer(Tiled *tiled, const Fields *fields, CellKind kind) {
    Job *job = tiled->job;
    Layer layer = {.group = tiled->groups[tiled->depth].path, .kind = kind};
    layer.name = scene_add_name(job, tiled->scene, 0, field_text(job, fields, "name", ""));
    layer.offset = tiled_offset(tiled, fields);
    return job_ok(job) && VEC_PUSH(job, &tiled->scene->layers, layer);
}

bool tiled_object_layer(Tiled *tiled, const Fields *fields) {
    if (tiled_wants_objects(tiled)) return tiled_add_layer(tiled, fields, CELL_OBJECT);
    if (!(tiled->request->given & GIVEN_OBJECTS)) tiled->scene->skipped_option = "objects";
    return true;
}

bool tiled_layer(Tiled *tiled, const Fields *fields) {
    Job *job = tiled->job;
    const Scene *scene = tiled->scene;
    if (!tiled_add_layer(tiled, fields, CELL_GID)) return false;
    Area *area = &tiled->layer;
    area->x = field_integer(job, fields, "x", INT32_MIN, 0);
    area->y = field_integer(job, fields, "y", INT32_MIN, 0);
    area->width = field_integer(job, fields, "width", 0, tiled->width);
    area->height = field_integer(job, fields, "height", 0, tiled->height);
    if (!scene->infinite && (area->width != tiled->width || area->height != tiled->height)) {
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
    if (!tiled->scene->infinite)
        return job_fail(job, "it has chunks, but the map is not infinite; export the map again");
    Area area = tiled->layer;
    area.x += field_integer(job, fields, "x", INT32_MIN, FIELD_REQUIRED);
    area.y += field_integer(job, fields, "y", INT32_MIN, FIELD_REQUIRED);
    area.width = field_integer(job, fields, "width", 1, FIELD_REQUIRED);
    area.height = field_integer(job, fields, "height", 1, FIELD_REQUIRED);

    int64_t place[] = {(int64_t)tiled->scene->layers.count, area.x, area.y};
    size_t known = tiled->chunks.records.count;
    if (keys_add(job, &tiled->chunks, (Key){place, sizeof place, 0}) < known) {
        return job_fail(job, "two chunks lie at (x=%lld, y=%lld); export the map again",
                        (long long)area.x, (long long)area.y);
    }
    return scene_open_block(job, tiled->scene, area);
}

bool tiled_blame_layer(const Tiled *tiled) {
    const Scene *scene = tiled->scene;
    const Layer *layer = &scene->layers.items[scene->layers.count - 1];
    return blame(tiled->job, "layer %Q", scene_string(scene, layer->name));
}

bool tiled_read_other(Tiled *tiled, TiledFile file, StringId path) {
    Lexer lexer;
    bool xml;
    TiledFile before = tiled->file;
    tiled->file = file;
    bool read = files_open(tiled->job, &tiled->files, tiled->scene, path, &lexer, &xml) &&
                (xml ? tiled_read_xml(tiled, &lexer) : tiled_read_json(tiled, &lexer));
    tiled->file = before;
    return blame(tiled->job, "file %Q", scene_string(tiled->scene, path)) && read;
}

static void tiled_finish(Tiled *tiled) {
    Scene *scene = tiled->scene;
    for (size_t i = 0; i < scene->cells.count; i++) {
        if (!(scene->cells.items[i] & ID_BITS)) scene->cells.items[i] = 0;
    }
    if (tiled_wants_objects(tiled)) tiled_resolve_objects(tiled);
    if (tiled->request->part != LOAD_TILES || !tiled->request->files) return;
    for (size_t set = 0; set < scene->tilesets.count; set++) {
        if (tiled_load_set(tiled, set)) continue;
        job_record(tiled->job, SQLITE_ERROR, "the tileset %Q is not in \"files\"; add it",
                   scene_string(scene, tiled->sets.items[set].path));
    }
}

static bool tiled_read(Job *job, Scene *scene, const Lexer *lexer, const Request *request,
                       TiledFile file, bool (*read)(Tiled *tiled, const Lexer *lexer)) {
    Tiled tiled = {job, scene, request, .file = file};
    tiled.properties = sqlite3_str_new(NULL);
    tiled.shapes = sqlite3_str_new(NULL);
    if (files_begin(job, &tiled.files, scene, request->files) &&
        (file == TILED_MAP || VEC_PUSH(job, &tiled.sets, (TiledSet){0})) && read(&tiled, lexer))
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

bool tmx_read(Job *job, Scene *scene, Lexer *lexer, const Request *request) {
    return tiled_read(job, scene, lexer, request, TILED_MAP, tiled_read_xml);
}

bool tmj_read(Job *job, Scene *scene, Lexer *lexer, const Request *request) {
    return tiled_read(job, scene, lexer, request, TILED_MAP, tiled_read_json);
}

bool tsx_read(Job *job, Scene *scene, Lexer *lexer, const Request *request) {
    return tiled_read(job, scene, lexer, request, TILED_TILESET, tiled_read_xml);
}

bool tsj_read(Job *job, Scene *scene, Lexer *lexer, const Request *request) {
    return tiled_read(job, scene, lexer, request, TILED_TILESET, tiled_read_json);
}
