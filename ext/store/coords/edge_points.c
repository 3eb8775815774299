#include "store/coords/edge_points.h"

#include "host/sql.h"

/* In an EdgeIndex, for an id that several edges have. */
#define SEVERAL_EDGES (NO_EDGE - 1)

/* Ids match as nodes do, so '7' is 7. */
static Value edge_id_normal(Value id) {
    name_of_value(&id);
    return id;
}

static bool edge_index_fill(Job *job, const PointCodec *codec) {
    EdgeIndex *index = codec->edge_index;
    for (; index->filled < codec->edges.list.count && job_work(job, 1); index->filled++) {
        Value id = edge_id_normal(values_get(&codec->edges, index->filled));
        if (id.type == SQLITE_NULL || codec->graph->edges.items[index->filled].ends[0] == NO_PLACE)
            continue;
        uint32_t known = VEC_RESERVE(job, &index->numbers, 1)
                             ? keys_add(job, &index->ids, value_key(&id))
                             : KEY_NONE;
        if (known == KEY_NONE) return false;
        bool is_new = known == index->numbers.count;
        index->numbers.items[known] = is_new ? index->filled : SEVERAL_EDGES;
        index->numbers.count += is_new;
    }
    return job_ok(job);
}

uint32_t codec_find_edge(Job *job, const PointCodec *codec, const Value *id) {
    if (codec->edges.list.count == 0 && codec->graph->edges.count > 0) {
        job_record(job, SQLITE_ERROR,
                   "the edges have no ids, so %s names none; give them a column id, or name one as "
                   "\"edge\" in the option \"columns\"",
                   value_shown(id).text);
        return NO_EDGE;
    }
    Value normal = edge_id_normal(*id);
    uint32_t known = edge_index_fill(job, codec)
                         ? keys_find(&codec->edge_index->ids, value_key(&normal))
                         : KEY_NONE;
    uint32_t number = known == KEY_NONE ? NO_EDGE : codec->edge_index->numbers.items[known];
    if (number != SEVERAL_EDGES) return number;
    job_record(job, SQLITE_ERROR,
               "several edges have the id %s, so it names none; give each its own, or name another "
               "column as \"edge\" in the option \"columns\"",
               value_shown(id).text);
    return NO_EDGE;
}

bool codec_edge_point(Job *job, const PointCodec *codec, const Value *id, const Value *fraction,
                      Point *point) {
    *point = (Point){NO_PLACE, 0, 0};
    if (fraction && !(fraction->numeric && fraction->real >= 0 && fraction->real <= 1)) {
        return job_fail(
            job,
            "the point on edge %s has the fraction %s; give a number from 0, at its source, to 1",
            value_shown(id).text, value_shown(fraction).text);
    }
    uint32_t number = codec_find_edge(job, codec, id);
    if (number != NO_EDGE)
        *point = graph_edge_point(codec->graph, number, fraction ? fraction->real : WHOLE_EDGE);
    return job_ok(job);
}

bool codec_json_edge_point(Job *job, const PointCodec *codec, const Json *object, bool whole,
                           Point *point) {
    const Json *id = json_member(object, "edge");
    const Json *fraction = json_member(object, "fraction");
    if (id && (id->type == JSON_NUMBER || id->type == JSON_TEXT) &&
        (whole || (fraction && fraction->type != JSON_BOOLEAN)))
        return codec_edge_point(job, codec, &id->value, whole ? NULL : &fraction->value, point);
    return job_fail(job, whole ? "an edge is given by its id, as in {\"edge\":7}"
                               : "a point on an edge needs the edge's id and a fraction of its "
                                 "length, as in {\"edge\":7,\"fraction\":0.4}");
}

/* Other text in braces, such as a GUID, is a name. */
bool text_is_edge_point(const Value *text) {
    static const char key[] = "\"edge\"";
    for (size_t at = 0; text->type == SQLITE_TEXT && at + sizeof key <= text->size; at++) {
        if (memcmp(text->bytes + at, key, sizeof key - 1) == 0) return json_text_begins(text, '{');
    }
    return false;
}

bool codec_text_edge_point(Job *job, const PointCodec *codec, const Value *text, Point *point) {
    if (!text_is_edge_point(text)) return true;
    /* To parse the whole object takes longer than a search, so that is left for the odd cases. */
    sqlite3_stmt *query = kept_statement(job, &codec->edge_index->point_query,
                                         "SELECT json_extract(?1, '$.edge'), json_extract(?1, "
                                         "'$.fraction'), :kept WHERE json_valid(?1)");
    if (sqlite3_stmt_busy(query)) query = NULL;
    Value id;
    Value fraction;
    bool usual = query && value_bind(job, query, 1, text) && sql_row(job, query) &&
                 value_peek(job, sqlite3_column_value(query, 0), &id) && id.type != SQLITE_NULL &&
                 value_peek(job, sqlite3_column_value(query, 1), &fraction) &&
                 fraction.type == SQLITE_FLOAT;
    if (usual) codec_edge_point(job, codec, &id, &fraction, point);
    sqlite3_reset(query);
    Json *object = usual || !job_ok(job) ? NULL : json_parse(job, text, "a point on an edge");
    if (object) codec_json_edge_point(job, codec, object, false, point);
    json_free(object);
    return job_ok(job);
}
