/* A PNG, decoded by libpng. Samples stay as they are stored: no gamma, and no scaling. */
#include "tilemap/formats/formats.h"
#include "tilemap/formats/image/libpng.h"

#include <string.h>

/* Deflate gives at most 258 bytes for two bits. */
enum { SIGNATURE_SIZE = 8, BEST_DEFLATE = 1032 };

typedef struct {
    Job *job;
    Scene *scene;
    Lexer *lexer;
    const Request *request;
    png_struct *png;
    png_info *header;
    uint8_t *row;
    int channels, type;
    bool deep; /* a sample takes two bytes */
    int colours, alpha_count;
    png_byte *alphas;          /* of the palette */
    png_color_16 *transparent; /* the one transparent colour, or NULL */
} Png;

static void png_file_error(png_struct *png, const char *message) {
    job_record(png_get_error_ptr(png), SQLITE_ERROR, "the PNG is damaged (%s); save it again",
               message);
    png_longjmp(png, 1);
}

static void png_file_take(png_struct *png, png_byte *bytes, size_t size) {
    Png *file = png_get_io_ptr(png);
    Lexer *lexer = file->lexer;
    if ((size_t)(lexer->end - lexer->at) < size) {
        lexer->at = lexer->end;
        job_record(file->job, SQLITE_ERROR, "the PNG ends too soon; get the whole file");
        png_longjmp(png, 1);
    }
    memcpy(bytes, lexer->at, size);
    lexer->at += size;
}

static uint32_t png_file_sample(const Png *file, size_t x, int channel) {
    size_t i = x * (size_t)file->channels + (size_t)channel;
    return file->deep ? (uint32_t)file->row[2 * i] << 8 | file->row[2 * i + 1] : file->row[i];
}

static uint32_t png_file_cell(const Png *file, size_t x) {
    uint32_t first = png_file_sample(file, x, 0);
    const png_color_16 *clear = file->transparent;
    if (file->type == PNG_COLOR_TYPE_PALETTE) {
        if ((int)first >= file->colours) png_error(file->png, "a pixel is not in the palette");
        return (int)first < file->alpha_count && file->alphas[first] == 0 ? 0 : first + 1;
    }
    int band = (int)file->request->band - 1, last = file->channels - 1;
    if (file->type & PNG_COLOR_MASK_ALPHA && band != last && png_file_sample(file, x, last) == 0)
        return 0;
    if (!(file->type & PNG_COLOR_MASK_COLOR))
        return clear && clear->gray == first ? 0 : png_file_sample(file, x, band > 0) + 1;
    uint32_t green = png_file_sample(file, x, 1), blue = png_file_sample(file, x, 2);
    if (clear && clear->red == first && clear->green == green && clear->blue == blue) return 0;
    if (band >= 0) return png_file_sample(file, x, band) + 1;
    int drop = file->deep ? 8 : 0;
    return COLOUR_BIT | first >> drop << 16 | green >> drop << 8 | blue >> drop;
}

static bool png_file_describe(Png *file) {
    Job *job = file->job;
    file->type = png_get_color_type(file->png, file->header);
    file->channels = png_get_channels(file->png, file->header);
    file->deep = png_get_bit_depth(file->png, file->header) == 16;
    png_get_tRNS(file->png, file->header, &file->alphas, &file->alpha_count, &file->transparent);
    png_color *palette = NULL;
    if (file->type == PNG_COLOR_TYPE_PALETTE)
        png_get_PLTE(file->png, file->header, &palette, &file->colours);
    PixelFormat *pixels = &file->scene->pixels;
    for (int i = 0; palette && i < file->colours; i++) {
        uint32_t rgb = (uint32_t)(palette[i].red << 16 | palette[i].green << 8 | palette[i].blue);
        if (!VEC_PUSH(job, &pixels->palette, rgb)) return false;
    }
    pixels->white = (1U << png_get_bit_depth(file->png, file->header)) - 1;
    pixels->colour = file->type & PNG_COLOR_MASK_COLOR && !palette && !file->request->band;
    file->scene->number_type = (NpyType){'u', .size = file->deep ? 2 : 1};
    char bands[16];
    sqlite3_snprintf(sizeof bands, bands, ",\"bands\":%d", file->channels);
    file->scene->more_info = scene_add_string(job, file->scene, bands, strlen(bands));
    return job_ok(job) && format_check_band(job, file->request, file->channels) &&
           scene_add_sole_layer(job, file->scene, pixels->colour ? CELL_COLOUR : CELL_PIXEL);
}

/* An interlaced image comes as seven small ones, each of which fills a part of the cells. */
static bool png_file_read_pass(Png *file, int pass, bool interlaced) {
    size_t width = (size_t)file->scene->area.width, height = (size_t)file->scene->area.height;
    size_t left = interlaced ? (size_t)PNG_PASS_START_COL(pass) : 0;
    size_t across = interlaced ? (size_t)PNG_PASS_COL_OFFSET(pass) : 1;
    size_t down = interlaced ? (size_t)PNG_PASS_ROW_OFFSET(pass) : 1;
    size_t y = interlaced ? (size_t)PNG_PASS_START_ROW(pass) : 0;
    for (; y < height && left < width; y += down) {
        if (!job_work(file->job, width)) return false;
        png_read_row(file->png, file->row, NULL);
        uint32_t *cells = file->scene->cells.items + y * width;
        for (size_t x = left, i = 0; x < width; x += across, i++)
            cells[x] = png_file_cell(file, i);
    }
    return true;
}

static void png_file_read_image(Png *file) {
    Job *job = file->job;
    png_struct *png = file->png;
    png_set_read_fn(png, file, png_file_take);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_crc_action(png, PNG_CRC_ERROR_QUIT, PNG_CRC_ERROR_QUIT);
    /* Skips every optional chunk but tRNS. Text and colour profiles may be compressed. */
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_read_info(png, file->header);
    Area area = {0, 0, png_get_image_width(png, file->header),
                 png_get_image_height(png, file->header)};
    if (!scene_check_cells(job, area.width * area.height) || !png_file_describe(file)) return;
    size_t size = png_get_rowbytes(png, file->header) * (size_t)area.height;
    if (size / BEST_DEFLATE > (size_t)(file->lexer->end - file->lexer->at)) {
        job_record(job, SQLITE_ERROR,
                   "the PNG is too short for %lld by %lld pixels; get the whole file",
                   (long long)area.width, (long long)area.height);
        return;
    }
    png_set_packing(png);
    png_read_update_info(png, file->header);
    file->row = mem_alloc(job, png_get_rowbytes(png, file->header), 1);
    if (!file->row || !scene_open_block(job, file->scene, area)) return;
    bool interlaced = png_get_interlace_type(png, file->header) != PNG_INTERLACE_NONE;
    /* What libpng calls benign from here on is a wrong checksum, or pixels left over. */
    png_set_benign_errors(png, 0);
    for (int pass = 0; pass < (interlaced ? PNG_INTERLACE_ADAM7_PASSES : 1); pass++) {
        if (!png_file_read_pass(file, pass, interlaced)) return;
    }
    png_set_benign_errors(png, 1);
    png_read_end(png, NULL);
    file->scene->cells.count = file->scene->block_end;
}

/* An error in libpng jumps back to here, so this function owns nothing. */
static void png_file_try(Png *file) {
    if (!setjmp(png_jmpbuf(file->png))) png_file_read_image(file);
}

bool png_file_read(Job *job, Scene *scene, Lexer *lexer, const Request *request) {

    size_t size = (size_t)(lexer->end - lexer->at);
    if (png_sig_cmp((const png_byte *)lexer->at, 0, size < SIGNATURE_SIZE ? size : SIGNATURE_SIZE))
        return format_mismatch(job, "a PNG");
    Png file = {job, scene, lexer, .request = request};
    file.png = png_create_read_struct_2(PNG_LIBPNG_VER_STRING, job, png_file_error, libpng_ignore,
                                        job, libpng_allocate, libpng_release);
    file.header = png_create_info_struct(file.png);
    if (file.header)
        png_file_try(&file);
    else
        libpng_not_started(job);
    png_destroy_read_struct(&file.png, &file.header, NULL);
    mem_free(file.row);
    return blame(job, "byte %lld", (long long)(lexer->at - lexer->start));
}
