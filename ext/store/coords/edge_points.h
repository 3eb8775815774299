/* Points on the edges of a graph, as users give them: {"edge":7,"fraction":0.4}. The graph must be
 * fully loaded. Each function that gives a point gives NO_PLACE for its x if there is no such edge,
 * and false only if the job has failed. */
#ifndef STORE_COORDS_EDGE_POINTS_H
#define STORE_COORDS_EDGE_POINTS_H

#include "host/json.h"
#include "store/coords/point_codec.h"

/* The number of the edge with an id, or NO_EDGE. It fails the job if several edges have the id. */
uint32_t codec_find_edge(Job *job, const PointCodec *codec, const Value *id);

/* The fractions 0 and 1 give the edge's nodes. With no fraction, it is the whole edge. */
bool codec_edge_point(Job *job, const PointCodec *codec, const Value *id, const Value *fraction,
                      Point *point);

/* The same from a JSON object, which must have a fraction unless the edge is meant `whole`. */
bool codec_json_edge_point(Job *job, const PointCodec *codec, const Json *object, bool whole,
                           Point *point);

/* Whether text that names no node is meant as such an object. */
bool text_is_edge_point(const Value *text);

/* The same from such text. Any other leaves the point alone. */
bool codec_text_edge_point(Job *job, const PointCodec *codec, const Value *text, Point *point);

#endif
