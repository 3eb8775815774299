/* Finding a graph's edges by their ids, and reading points on them. */
#include "store/coords/point_codec.h"

#define SEVERAL_EDGES UINT32_MAX

/* Ids match as names of nodes do, so '7' is 7. */
static bool edge_index_fill(Job *job, const PointCodec *codec) {
    EdgeIndex *index = codec->edge_index;
    while (job_work(job, 1) && index->filled < codec->edges.list.count) {
        Value id = values_get(&codec->edges, index->filled);
        name_of_value(&id);
        if (id.type != SQLITE_NULL &&
            codec->graph->edges.items[index->filled].ends[0] != NO_PLACE) {
            uint32_t *known = keys_value_at(job, &index->ids, value_key(&id));
            if (!known) return false;
            *known = *known ? SEVERAL_EDGES : index->filled + 1;
        }
        index->filled++;
    }
    return job_ok(job);
}

uint32_t codec_find_edge(Job *job, const PointCodec *codec, const Value *id) {
    if (codec->edges.list.count == 0 && codec->graph->edges.count > 0)
        job_fail(job,
                 "the edges have no ids, so %s names none; give them a column id, or name one as "
                 "\"edge\" in the option \"columns\"",
                 value_shown(id).text);
    Value name = *id;
    name_of_value(&name);
    uint32_t known =
        edge_index_fill(job, codec) ? keys_value(&codec->edge_index->ids, value_key(&name)) : 0;
    if (known == SEVERAL_EDGES)
        job_fail(
            job,
            "several edges have the id %s, so it names none; give each its own, or name another "
            "column as \"edge\" in the option \"columns\"",
            value_shown(id).text);
    return known && job_ok(job) ? known - 1 : NO_EDGE;
}

bool codec_edge_point(Job *job, const PointCodec *codec, const Value *id, const Value *fraction,
                      Point *point) {
    *point = (Point){NO_PLACE, 0, 0};
    if (fraction && !(fraction->numeric && fraction->real >= 0 && fraction->real <= 1))
        return job_fail(
            job,
            "the point on edge %s has the fraction %s; give a number from 0, at its source, to 1",
            value_shown(id).text, value_shown(fraction).text);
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
    /* To parse the whole object takes longer than a search, so that is left for the odd cases. */
    sqlite3_stmt *query = kept_statement(job, &codec->edge_index->point_query,
                                         "SELECT json_extract(?1, '$.edge'), json_extract(?1, "
                                         "'$.fraction'), :kept WHERE json_valid(?1)");
    if (query && !sqlite3_stmt_busy(query)) {
        bool valid = value_bind(job, query, 1, text) && sql_row(job, query);
        Value id = sql_value(job, query, 0);
        Value fraction = sql_value(job, query, 1);
        bool usual = valid && id.type != SQLITE_NULL && fraction.type == SQLITE_FLOAT;
        if (usual) codec_edge_point(job, codec, &id, &fraction, point);
        sqlite3_reset(query);
        if (usual) return job_ok(job);
    }
    AUTO_FREE Json *object = job_ok(job) ? json_parse(job, text, "a point on an edge") : NULL;
    return object && codec_json_edge_point(job, codec, object, false, point);
}
