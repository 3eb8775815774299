/* Finding a graph's edges by their ids, and reading points on them. */
#include "store/coords/point_codec.h"

#define SEVERAL_EDGES UINT32_MAX

/* Ids match as names of nodes do, so '7' is 7. */
static bool codec_index_edges(Job *job, PointCodec *codec) {
    for (; job_work(job, 1) && codec->indexed_edges < codec->edges.list.count;
         codec->indexed_edges++) {
        uint32_t number = codec->indexed_edges;
        Value id = values_get(&codec->edges, number);
        name_of_value(&id);
        if (id.type == SQLITE_NULL || codec->graph->edges.items[number].ends[0] == NO_PLACE)
            continue;
        uint32_t *known = keys_value_at(job, &codec->edge_numbers, value_key(&id));
        if (!known) return false;
        *known = *known ? SEVERAL_EDGES : number + 1;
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
    if (!codec_index_edges(job, (PointCodec *)codec)) return NO_EDGE;
    uint32_t known = keys_value(&codec->edge_numbers, value_key(&name));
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
    AUTO_FREE Json *object = json_parse(job, text, "a point on an edge");
    return object && codec_json_edge_point(job, codec, object, false, point);
}
