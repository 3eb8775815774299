/* The tile layers of a Tiled map in XML. */
#include "tilemap/formats/tiled/tmx.h"

static bool tmx_open_layer(Xml *xml, const Fields *attributes) {
    Tmx *tmx = xml->reader;
    tmx->has_data = false;
    return tiled_layer(tmx->tiled, attributes);
}

static bool tmx_close_layer(Xml *xml) {
    Tmx *tmx = xml->reader;
    if (!tmx->has_data && !tmx->tiled->scene->infinite)
        job_record(xml->job, SQLITE_ERROR, "it has no <data>; export the map again");
    return tiled_blame_layer(tmx->tiled);
}

static bool tmx_open_data(Xml *xml, const Fields *attributes) {
    Tmx *tmx = xml->reader;
    Tiled *tiled = tmx->tiled;
    if (tmx->has_data) job_record(xml->job, SQLITE_ERROR, "it has two <data>; keep one");
    tmx->has_data = true;
    if (tiled_encoding(tiled, attributes) && !tiled->scene->infinite)
        scene_open_block(xml->job, tiled->scene, tiled->layer);
    return tiled_blame_layer(tiled);
}

static bool tmx_misplaced_cells(Job *job) {
    return job_fail(job,
                    "it has cells outside a chunk, or not in its encoding; export the map again");
}

static bool tmx_expect_no_text(Xml *xml) {
    lexer_skip_space(&xml->text);
    return lexer_done(&xml->text) || tmx_misplaced_cells(xml->job);
}

static bool tmx_open_chunk(Xml *xml, const Fields *attributes) {
    Tiled *tiled = tmx_tiled(xml);
    if (tmx_expect_no_text(xml)) tiled_chunk(tiled, attributes);
    return tiled_blame_layer(tiled);
}

static bool tmx_open_chunk_cell(Xml *xml, const Fields *attributes) {
    Tiled *tiled = tmx_tiled(xml);
    const Field *id = field_find(attributes, "gid");
    if (tiled->encoding != ENCODING_NONE)
        tmx_misplaced_cells(xml->job);
    else if (tmx_expect_no_text(xml))
        ids_put(xml->job, tiled->scene, id ? id->value : text_of("0", 1));
    return tiled_blame_layer(tiled);
}

static bool tmx_open_layer_cell(Xml *xml, const Fields *attributes) {
    if (!tmx_tiled(xml)->scene->infinite) return tmx_open_chunk_cell(xml, attributes);
    tmx_misplaced_cells(xml->job);
    return tiled_blame_layer(tmx_tiled(xml));
}

static bool tmx_close_block(Xml *xml) {
    Tiled *tiled = tmx_tiled(xml);
    if (tiled->encoding == ENCODING_CSV)
        ids_read_list(xml->job, tiled->scene, &xml->text);
    else if (tiled->encoding == ENCODING_BASE64)
        ids_read_base64(xml->job, tiled->scene, &xml->text, tiled->compression);
    else if (tmx_expect_no_text(xml))
        scene_close_block(xml->job, tiled->scene);
    if (!job_ok(xml->job) && !lexer_done(&xml->text))
        xml->line = xml->text_line + lexer_line(&xml->text) - 1;
    return tiled_blame_layer(tiled);
}

static bool tmx_close_data(Xml *xml) {
    if (!tmx_tiled(xml)->scene->infinite) return tmx_close_block(xml);
    tmx_expect_no_text(xml);
    return tiled_blame_layer(tmx_tiled(xml));
}

const XmlRule tmx_cell_rules[] = {
    {"data", "tile", .open = tmx_open_layer_cell, .keeps_text = true, .role = "cell"},
    {"chunk", "tile", .open = tmx_open_chunk_cell, .keeps_text = true, .role = "cell"},
    {"data", "chunk", tmx_open_chunk, tmx_close_block, .keeps_text = true},
    {"layer", "data", tmx_open_data, tmx_close_data, .keeps_text = true},
    {"layers", "layer", tmx_open_layer, .close = tmx_close_layer},
    {0},
};
