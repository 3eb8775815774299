/* Reading a table's lines in each of their encodings, and writing parts of them back. */
#include "base/packing.h"
#include "host/npy.h"
#include "host/sql.h"
#include "store/geometry/shapes.h"

enum { WKB_LINE = 2, WKB_MULTI_LINE = 5, WKB_HEADER_SIZE = 9, GEOPACKAGE_HEADER_SIZE = 8 };

/* The readers give what is wrong, or NULL. That completes "the geometry of the row with the id 7
 * ...". */
static const char cut_off[] = "is cut off or damaged; write it again";
static const char no_line[] = "is not a LineString or a MultiLineString; leave such rows out, with "
                              "a view or the option \"where\"";
static const char no_geometry[] = "is not WKB, a GeoPackage's blob or GeoJSON; convert it, as with "
                                  "ogr2ogr -f GPKG, or AsBinary(GeomFromText(...)) in SpatiaLite";

const Column *lines_column(const Source *source) {
    const Column *column = source_column(source, "geometry");
    return column ? column : source_column(source, "geom");
}

/* Begins a part, and makes room for so many vertices. NULL if there are none, or the job failed. */
static LinePart *lines_add_part(Job *job, Lines *lines, LinePart part, size_t count) {
    part.first = (uint32_t)lines->vertices.count;
    part.extras = (uint32_t)lines->extras.count;
    bool added = count > 0 && job_work(job, count) && VEC_RESERVE(job, &lines->vertices, count) &&
                 VEC_RESERVE(job, &lines->extras, count * (size_t)(part.has_z + part.has_m)) &&
                 VEC_PUSH(job, &lines->parts, part);
    return added ? &VEC_LAST(&lines->parts) : NULL;
}

/* `numbers` are x, y, and then Z and M if the part has them. */
static const char *lines_add_vertex(Lines *lines, LinePart *part, const double *numbers) {
    Position vertex = {numbers[0] + 0.0, numbers[1] + 0.0}; /* with no -0.0 */
    if (!(fabs(vertex.x) <= FURTHEST_POSITION && fabs(vertex.y) <= FURTHEST_POSITION))
        return "has a coordinate that is no number between -1e150 and 1e150; correct it";
    if (part->count > 0 && position_equal(VEC_LAST(&lines->vertices), vertex)) return NULL;
    lines->vertices.items[lines->vertices.count++] = vertex;
    part->count++;
    for (int i = 0; i < part->has_z + part->has_m; i++)
        lines->extras.items[lines->extras.count++] = numbers[2 + i];
    return NULL;
}

static uint32_t wkb_word(Unpacker *in, bool little_endian) {
    uint32_t word = (uint32_t)unpack_integer(in, sizeof word);
    return little_endian ? word : __builtin_bswap32(word);
}

static const char *wkb_read(Job *job, Lines *lines, Unpacker *in, LinePart model, bool nested) {
    enum { EXTENDED_Z = 8, EXTENDED_M = 4, EXTENDED_SRID = 2 };
    uint64_t little_endian = unpack_integer(in, 1);
    if (little_endian > 1) return nested ? cut_off : no_geometry;
    uint32_t word = wkb_word(in, little_endian);
    uint32_t flags = word >> 28;
    uint32_t dimensions = (word & 0xfffffff) / 1000;
    uint32_t type = (word & 0xfffffff) % 1000;
    if (in->bad || in->left < sizeof word) return cut_off;
    if (dimensions > 3) return no_geometry;
    if (type != WKB_LINE && (nested || type != WKB_MULTI_LINE)) return no_line;
    if (flags & EXTENDED_SRID) wkb_word(in, little_endian);
    size_t count = wkb_word(in, little_endian);
    const char *problem = in->bad ? cut_off : NULL;
    if (type == WKB_MULTI_LINE) {
        for (size_t i = 0; i < count && !problem && job_ok(job); i++)
            problem = wkb_read(job, lines, in, model, true);
        return problem;
    }
    model.has_z = flags & EXTENDED_Z || dimensions & 1;
    model.has_m = flags & EXTENDED_M || dimensions & 2;
    size_t width = 2U + model.has_z + model.has_m;
    if (count > in->left / (width * sizeof(double))) return cut_off;
    LinePart *part = lines_add_part(job, lines, model, count);
    for (size_t i = 0; part && i < count && !problem; i++) {
        double numbers[4];
        npy_load((NpyType){'f', 8, !little_endian}, unpack_bytes(in, width * sizeof(double)),
                 sizeof(double), width, numbers);
        problem = lines_add_vertex(lines, part, numbers);
    }
    return problem;
}

/* WKB, which may follow a GeoPackage's header. */
static const char *blob_read(Job *job, Lines *lines, const uint8_t *bytes, size_t size) {
    static const uint8_t envelope_sizes[8] = {0, 32, 48, 48, 64};
    Unpacker in = {bytes, size, false};
    LinePart model = {.encoding = LINE_WKB};
    if (size >= 2 && memcmp(bytes, "GP", 2) == 0) {
        uint32_t flags = wkb_word(&in, true) >> 24;
        model =
            (LinePart){.encoding = LINE_GEOPACKAGE, .srs_id = (int32_t)wkb_word(&in, flags & 1)};
        unpack_bytes(&in, envelope_sizes[flags >> 1 & 7]);
    }
    const char *problem = in.bad ? cut_off : wkb_read(job, lines, &in, model, false);
    if (!problem && in.left > 0) problem = cut_off;
    /* SpatiaLite's blobs have these marks at the start, after the bounding box, and at the end. */
    if (problem && size > 43 && bytes[0] == 0 && bytes[38] == 0x7c && bytes[size - 1] == 0xfe)
        return "is in SpatiaLite's own format; pass it through AsBinary() in a view";
    return problem;
}

static const char *geojson_read_part(Job *job, Lines *lines, const Json *positions) {
    if (positions->type != JSON_ARRAY) return cut_off;
    LinePart model = {.encoding = LINE_GEOJSON,
                      .has_z = positions->count > 0 && positions[1].count > 2};
    LinePart *part = lines_add_part(job, lines, model, positions->count);
    JSON_EACH (position, positions) {
        double numbers[3] = {0};
        if (!part || position->type != JSON_ARRAY || position->count < 2) return cut_off;
        for (size_t i = 0; i < COUNT_OF(numbers) && i < position->count; i++) {
            if (position[1 + i].type != JSON_NUMBER) return cut_off;
            numbers[i] = position[1 + i].value.real;
        }
        const char *problem = lines_add_vertex(lines, part, numbers);
        if (problem) return problem;
    }
    return NULL;
}

static const char *geojson_read(Job *job, Lines *lines, const Json *object) {
    const Json *geometry = json_member(object, "geometry"); /* of a Feature */
    if (geometry && geometry->type == JSON_NULL) return NULL;
    const Json *type = json_member(geometry ? geometry : object, "type");
    const Json *coordinates = json_member(geometry ? geometry : object, "coordinates");
    if (!type || type->type != JSON_TEXT) return no_geometry;
    bool is_multi = json_is_word(type, "MultiLineString");
    if (!is_multi && !json_is_word(type, "LineString")) return no_line;
    if (!coordinates || coordinates->type != JSON_ARRAY) return cut_off;
    if (!is_multi) return geojson_read_part(job, lines, coordinates);
    JSON_EACH (positions, coordinates) {
        const char *problem = geojson_read_part(job, lines, positions);
        if (problem) return problem;
    }
    return NULL;
}

/* The fast path, for a flat LineString as GDAL and PostGIS write it. If the text is anything else,
 * it leaves `lines` as they were. */
static bool geojson_read_plain(Job *job, Lines *lines, Lexer in) {
    bool sound = lexer_take_mark(&in, '{') && lexer_take_text(&in, "\"type\"") &&
                 lexer_take_mark(&in, ':') && lexer_take_text(&in, "\"LineString\"") &&
                 lexer_take_mark(&in, ',') && lexer_take_text(&in, "\"coordinates\"") &&
                 lexer_take_mark(&in, ':') && lexer_take_mark(&in, '[');
    size_t most = sound ? lexer_left(&in) / strlen("[0,0],") : 0;
    LinePart *part = lines_add_part(job, lines, (LinePart){.encoding = LINE_GEOJSON}, most);
    if (!part) return false;
    do {
        Value x, y;
        sound = lexer_take_mark(&in, '[') && lexer_take_number(&in, &x) &&
                lexer_take_mark(&in, ',') && lexer_take_number(&in, &y) &&
                lexer_take_mark(&in, ']') && part->count < most &&
                !lines_add_vertex(lines, part, (double[4]){x.real, y.real});
    } while (sound && lexer_take_mark(&in, ','));
    if (sound && lexer_take(&in, ']') && lexer_take_mark(&in, '}') && lexer_done(&in)) return true;
    lines->vertices.count = part->first;
    lines->parts.count--;
    return false;
}

/* PostGIS writes WKB to text files in hexadecimal. */
static const char *hex_read(Job *job, Lines *lines, Value text) {
    AUTO_FREE uint8_t *bytes = mem_zeroed(job, text.size / 2 + 1, 1);
    for (size_t i = 0; bytes && i < text.size; i++) {
        int digit = hex_digit(text.bytes[i]);
        if (digit < 0) return no_geometry;
        bytes[i / 2] = (uint8_t)(bytes[i / 2] << 4 | digit);
    }
    return bytes && text.size % 2 == 0 ? blob_read(job, lines, bytes, text.size / 2) : cut_off;
}

static const char *geometry_read(Job *job, Lines *lines, Value value) {
    if (!value.bytes) return no_geometry;
    Lexer in = lexer_of(value);
    lexer_skip_byte_order_mark(&in);
    if (geojson_read_plain(job, lines, in)) return NULL;
    Value text = lexer_rest(&in);
    if (json_text_begins(&text, '{')) {
        AUTO_FREE Json *json = json_parse(job, &text, "a geometry");
        if (job->code == SQLITE_ERROR) job_clear_error(job);
        return json ? geojson_read(job, lines, json) : cut_off;
    }
    if (value.type == SQLITE_TEXT) return hex_read(job, lines, value_trimmed(text));
    return blob_read(job, lines, (const uint8_t *)text.bytes, text.size);
}

typedef struct {
    Scan scan;
    Lines *lines;
} LinesScan;

static bool lines_row(Scan *scan, sqlite3_value **values) {
    Job *job = scan->job;
    Lines *lines = ((LinesScan *)scan)->lines;
    Value id, geometry;
    if (!value_peek(job, values[0], &id) || !value_peek(job, values[1], &geometry)) return false;
    const char *problem = value_is_blank(&geometry) ? NULL : geometry_read(job, lines, geometry);
    if (problem && id.type == SQLITE_NULL)
        job_fail(job, "in %s, the geometry of row %lld %s", scan->source->name,
                 (long long)scan->rows, problem);
    else if (problem)
        job_fail(job, "in %s, the geometry of the row with the id %s %s", scan->source->name,
                 value_shown(&id).text, problem);
    while (job_ok(job) && lines->ids.list.count < lines->parts.count)
        values_add(job, &lines->ids, &id);
    return job_ok(job);
}

void system_observe(CoordinateSystem *system, Position at) {
    system->outside |= at.x < -180 || at.x > 360 || fabs(at.y) > 90;
    system->fractional = system->fractional || at.x != floor(at.x) || at.y != floor(at.y);
}

/* A GeoPackage lists its systems in a table, with their definitions as WKT. */
static void lines_look_up_system(Scan *scan, Lines *lines, int32_t srs_id) {
    enum { WGS_84 = 4326 };
    Job *job = scan->job;
    Catalog *catalog = &store_of(scan->job)->catalog;
    CoordinateSystem *system = &lines->system;
    system->declared = system->degrees = srs_id == WGS_84;
    AUTO_FREE char *name = sql_format(job, "%s.gpkg_spatial_ref_sys", scan->source->database->name);
    AUTO_DROP Source *table = name ? source_find(job, catalog, name) : NULL;
    if (!table && job_ok(job)) table = source_find(job, catalog, "gpkg_spatial_ref_sys");
    if (!table || !table->ordinary) return;
    AUTO_FINALIZE sqlite3_stmt *query =
        sql_prepare(job,
                    "SELECT definition, iif(organization LIKE 'EPSG', "
                    "'urn:ogc:def:crs:EPSG::' || organization_coordsys_id, definition) "
                    "FROM \"%w\".gpkg_spatial_ref_sys WHERE srs_id = %d",
                    table->database->name, srs_id);
    if (!sql_row(job, query)) return;
    const char *definition = sql_text(job, query, 0);
    bool projected = sqlite3_strglob("*PROJC*", definition) == 0;
    system->degrees |= !projected && sqlite3_strglob("*GEO[GD]C*", definition) == 0;
    system->declared = projected || system->degrees;
    system->in_grads = system->degrees && sqlite3_strlike("%UNIT[\"grad%", definition, 0) == 0;
    if (system->declared && srs_id != WGS_84)
        lines->crs = mem_copy_text(job, sql_text(job, query, 1));
}

bool lines_load(Job *job, const Source *source, const Column *id, const Json *where, Lines *lines) {
    LinesScan own = {{.job = job, .source = source, .row = lines_row}, lines};
    scan_add(&own.scan, id);
    scan_add(&own.scan, lines_column(source));
    if (!scan_all(&own.scan, where)) return false;
    VEC_EACH (vertex, &lines->vertices)
        system_observe(&lines->system, *vertex);
    const LinePart *first = NULL;
    VEC_EACH (part, &lines->parts) {
        if (part->encoding != LINE_GEOPACKAGE) continue;
        if (!first) first = part;
        if (part->srs_id != first->srs_id)
            return job_fail(
                job,
                "%s has geometries in the coordinate systems %d and %d; reproject them into one",
                source->name, first->srs_id, part->srs_id);
    }
    if (first) lines_look_up_system(&own.scan, lines, first->srs_id);
    return job_ok(job);
}

void lines_free(Lines *lines) {
    mem_free(lines->vertices.items);
    mem_free(lines->extras.items);
    mem_free(lines->parts.items);
    values_free(&lines->ids);
    mem_free(lines->crs);
    *lines = (Lines){0};
}

/* Most coordinates have few decimals, and are written far sooner without printf. */
static void coordinate_write(sqlite3_str *out, double value) {
    enum { DECIMALS = 8 };
    uint64_t units = fabs(value) < 1e7 ? (uint64_t)(fabs(value) * 1e8 + 0.5) : 0;
    if ((double)units / 1e8 != fabs(value)) {
        sqlite3_str_appendf(out, "%!.15g", value);
        return;
    }
    char text[24], *end = text + sizeof text, *first = end;
    for (int place = 0; place <= DECIMALS || units > 0; place++, units /= 10) {
        if (place == DECIMALS) *--first = '.';
        *--first = (char)('0' + units % 10);
    }
    while (end[-1] == '0' && end[-2] != '.')
        end--;
    if (value < 0) *--first = '-';
    sqlite3_str_append(out, first, (int)(end - first));
}

void line_write_json(sqlite3_str *out, const Position *vertices, const double *heights,
                     size_t count) {
    sqlite3_str_appendall(out, "{\"type\":\"LineString\",\"coordinates\":[[");
    for (size_t i = 0; i < count; i++) {
        coordinate_write(out, vertices[i].x);
        sqlite3_str_append(out, ",", 1);
        coordinate_write(out, vertices[i].y);
        if (heights) sqlite3_str_appendf(out, ",%!.15g", heights[i]);
        sqlite3_str_append(out, i + 1 < count ? "],[" : "]]}", 3);
    }
}

void lines_give(const Lines *lines, const LinePart *part, size_t first, size_t count,
                sqlite3_context *result) {
    size_t extra_count = (size_t)part->has_z + part->has_m;
    const Position *vertices = lines->vertices.items + first;
    const double *extras =
        extra_count ? lines->extras.items + part->extras + (first - part->first) * extra_count
                    : NULL;
    if (part->encoding == LINE_GEOJSON) {
        sqlite3_str *out = sqlite3_str_new(NULL);
        line_write_json(out, vertices, extras, count);
        json_give(result, out);
        return;
    }
    size_t header = part->encoding == LINE_GEOPACKAGE ? GEOPACKAGE_HEADER_SIZE : 0;
    size_t size = header + WKB_HEADER_SIZE + count * (2 + extra_count) * sizeof(double);
    uint8_t small[512];
    uint8_t *blob = size <= sizeof small ? small : sqlite3_malloc64(size);
    if (!blob) {
        sqlite3_result_error_nomem(result);
        return;
    }
    /* Everything is little-endian, and a GeoPackage's blob needs no envelope. */
    bytes_put(blob, header, 'G' | 'P' << 8 | 1 << 24 | (uint64_t)(uint32_t)part->srs_id << 32);
    blob[header] = 1;
    bytes_put(blob + header + 1, 4, WKB_LINE + 1000U * part->has_z + 2000U * part->has_m);
    bytes_put(blob + header + 5, 4, count);
    uint8_t *to = blob + header + WKB_HEADER_SIZE;
    for (size_t i = 0; i < count; i++) {
        double numbers[4] = {vertices[i].x, vertices[i].y};
        for (size_t extra = 0; extra < extra_count; extra++)
            numbers[2 + extra] = *extras++;
        to += sizeof(double) * npy_store((NpyType){'f', 8, false}, numbers, 2 + extra_count, to);
    }
    sqlite3_result_blob64(result, blob, size, blob == small ? SQLITE_TRANSIENT : sqlite3_free);
}

bool system_in_degrees(Job *job, CoordinateSystem system, const Json *option, const char *table,
                       bool *degrees) {
    *degrees = option ? option->value.integer != 0 : system.degrees;
    if (*degrees && system.in_grads)
        return job_fail(
            job,
            "the coordinates of %s are in grads; reproject it, as with ogr2ogr -t_srs EPSG:4326",
            table);
    if (*degrees && system.outside)
        return job_fail(job,
                        "%s is taken to be in degrees, but has an x outside -180 to 360 or a y "
                        "outside -90 to 90; put longitude first, or pass {\"degrees\":false}",
                        table);
    return option || system.declared || system.outside || !system.fractional ||
           job_fail(job,
                    "the coordinates of %s may be longitude and latitude; pass {\"degrees\":true} "
                    "for lengths in metres, or {\"degrees\":false} if they are planar",
                    table);
}
