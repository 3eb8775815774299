/* The samples of one image of a TIFF, a row at a time. One row of tiles is kept decoded. */
#include "tilemap/formats/tif/tif.h"

/* In decoded bytes. A row of tiles above TRUSTED_ROW is refused if it claims to be compressed more
 * than BEST_RATIO times, so that a small file cannot ask for much memory. */
enum { LARGEST_ROW = 1 << 30, TRUSTED_ROW = 1 << 26, BEST_RATIO = 4096, MAX_PADDING = 1 << 24 };

static const char *tif_tile_word(const TifImage *image) {
    return image->tiled ? "tile" : "strip";
}

/* Whether the file leaves the tile out, as GDAL may where it is all nodata. */
static bool tif_is_sparse(const TifImage *image, uint32_t tile) {
    return TIFFGetStrileByteCount(image->file.tiff, tile) == 0 &&
           TIFFGetStrileOffset(image->file.tiff, tile) == 0;
}

static bool tif_check_samples(TifImage *image) {
    Job *job = image->file.job;
    TIFF *tiff = image->file.tiff;
    unsigned bits = image->bits;
    bool whole_bytes = bits == 8 || bits == 16 || bits == 32 || bits == 64;
    if (image->format == SAMPLEFORMAT_VOID) image->format = SAMPLEFORMAT_UINT;
    image->real = image->format == SAMPLEFORMAT_IEEEFP;
    bool known = whole_bytes && (image->real ? bits > 8 : image->format == SAMPLEFORMAT_INT);
    if (image->format == SAMPLEFORMAT_UINT) known = whole_bytes || (bits >= 1 && bits < 24);
    if (!known) {
        return job_fail(job,
                        "samples of %u bits in TIFF's format %u are not read; convert them, as "
                        "with gdal_translate -ot Float64",
                        bits, image->format);
    }
    bool ycbcr = image->photometric == PHOTOMETRIC_YCBCR;
    if (!TIFFIsCODECConfigured(image->compression) ||
        (ycbcr && (image->compression != COMPRESSION_JPEG || image->planes))) {
        return job_fail(job,
                        "compression %u%s is not read; convert the file, as with gdal_translate",
                        image->compression, ycbcr ? " of YCbCr" : "");
    }
    if (!ycbcr) return true;
    image->photometric = PHOTOMETRIC_RGB;
    return tif_check(&image->file, TIFFSetField(tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB));
}

static bool tif_tile_too_large(const TifImage *image) {
    return job_fail(image->file.job,
                    "a %s of %u by %u pixels is too large; check the file, or save it in small "
                    "tiles, as with gdal_translate -co TILED=YES",
                    tif_tile_word(image), image->tile_width, image->tile_height);
}

/* Checks that every tile lies within the file, so that one that is cut off fails before any row. */
static bool tif_check_extents(TifImage *image) {
    TifFile *file = &image->file;
    uint32_t count = image->tiled ? TIFFNumberOfTiles(file->tiff) : TIFFNumberOfStrips(file->tiff);
    uint64_t stored = 0, decoded = 0;
    for (uint32_t i = 0; i < count && job_work(file->job, 1); i++) {
        uint64_t offset = TIFFGetStrileOffset(file->tiff, i);
        uint64_t size = TIFFGetStrileByteCount(file->tiff, i);
        file->cut_off |= offset > file->size || size > file->size - offset;
        if (!tif_check(file, true)) return blame(file->job, "%s %u", tif_tile_word(image), i);
        if (i % image->across == 0) stored = decoded = 0;
        stored += size;
        decoded += tif_is_sparse(image, i) ? 0 : image->tile_size;
        if (decoded > TRUSTED_ROW &&
            decoded / BEST_RATIO > (stored < file->size ? stored : file->size))
            return tif_tile_too_large(image);
    }
    return job_ok(file->job);
}

bool tif_image_begin(TifImage *image) {
    TIFF *tiff = image->file.tiff;
    uint16_t planar = 0, fill_order = 0;
    uint32_t strip_height = 0;
    TIFFGetField(tiff, TIFFTAG_IMAGEWIDTH, &image->width);
    TIFFGetField(tiff, TIFFTAG_IMAGELENGTH, &image->height);
    TIFFGetField(tiff, TIFFTAG_PHOTOMETRIC, &image->photometric);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_SAMPLESPERPIXEL, &image->bands);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_BITSPERSAMPLE, &image->bits);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_SAMPLEFORMAT, &image->format);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_PLANARCONFIG, &planar);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_COMPRESSION, &image->compression);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_FILLORDER, &fill_order);
    image->deflated = image->compression == COMPRESSION_ADOBE_DEFLATE ||
                      image->compression == COMPRESSION_DEFLATE;
    if (image->deflated) TIFFGetFieldDefaulted(tiff, TIFFTAG_PREDICTOR, &image->predictor);
    image->reversed_bits = image->deflated && fill_order == FILLORDER_LSB2MSB;
    if (image->reversed_bits) TIFFSetField(tiff, TIFFTAG_FILLORDER, FILLORDER_MSB2LSB);
    image->planes = planar == PLANARCONFIG_SEPARATE;
    image->tiled = TIFFIsTiled(tiff);
    if (image->tiled) {
        TIFFGetField(tiff, TIFFTAG_TILEWIDTH, &image->tile_width);
        TIFFGetField(tiff, TIFFTAG_TILELENGTH, &image->tile_height);
    } else {
        TIFFGetFieldDefaulted(tiff, TIFFTAG_ROWSPERSTRIP, &strip_height);
        image->tile_height = (uint32_t)min_size(strip_height, image->height);
        image->tile_width = image->width;
    }
    uint64_t cells = (uint64_t)image->width * image->height;
    if (!tif_check(&image->file,
                   cells && image->bands && image->tile_width && image->tile_height) ||
        !scene_check_cells(image->file.job, cells) || !tif_check_samples(image))
        return false;

    image->across = (image->width - 1) / image->tile_width + 1;
    uint64_t line =
        ((uint64_t)image->tile_width * (image->planes ? 1U : image->bands) * image->bits + 7) / 8;
    if ((double)line * image->tile_height * image->across > LARGEST_ROW ||
        image->width > LARGEST_ROW / 64)
        return tif_tile_too_large(image);
    image->line_size = (size_t)line;
    image->tile_size = image->line_size * image->tile_height;
    /* Some writers pad the last strip to the stated height, even if it is the only one. */
    if (image->deflated && strip_height > image->height && strip_height != UINT32_MAX)
        image->padding =
            (size_t)min_int64((int64_t)((strip_height - image->height) * line), MAX_PADDING);
    return tif_check_extents(image);
}

void tif_image_free(TifImage *image) {
    tif_close(&image->file);
    for (int i = 0; i < TIF_SLOTS; i++)
        mem_free(image->slots[i].tiles);
}

/* libtiff accepts data that inflate past their tile, and then skips their checksum. So they are
 * inflated here. To undo a predictor or swap bytes, libtiff gets them again, deflated at level 0.
 */
static bool tif_inflate(TifImage *image, uint32_t number, uint8_t *tile, size_t size) {
    TifFile *file = &image->file;
    if (!file->inflater) file->inflater = libdeflate_alloc_decompressor();
    if (!file->inflater) return job_out_of_memory(file->job);
    size_t length = (size_t)TIFFGetStrileByteCount(file->tiff, number), inflated;
    const char *stored = file->bytes + TIFFGetStrileOffset(file->tiff, number);
    AUTO_FREE char *copy = image->reversed_bits ? mem_copy(file->job, stored, length) : NULL;
    if (copy) TIFFReverseBits((uint8_t *)copy, (tmsize_t)length);
    if (libdeflate_zlib_decompress(file->inflater, copy ? copy : stored, length, tile,
                                   image->tile_size + image->padding, &inflated) ||
        inflated < size)
        return job_fail(file->job,
                        "it is damaged, or inflates to another size; save the file again");
    if (image->predictor == PREDICTOR_NONE && !TIFFIsByteSwapped(file->tiff))
        return job_ok(file->job);
    length = size;
    AUTO_FREE uint8_t *again = tif_deflate(file, 0, tile, &length);
    return again && tif_check(file, TIFFReadFromUserBuffer(file->tiff, number, again,
                                                           (tmsize_t)length, tile, (tmsize_t)size));
}

static bool tif_decode_tile(TifImage *image, uint32_t number, uint8_t *tile, size_t size) {
    if (image->deflated) return tif_inflate(image, number, tile, size);
    tmsize_t read = (image->tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(
        image->file.tiff, number, tile, (tmsize_t)size);
    return tif_check(&image->file, read == (tmsize_t)size);
}

/* Fills the slot with the row of tiles that begins with number `first`, and holds row `y`. */
static bool tif_decode(Job *job, TifImage *image, TifSlot *slot, uint32_t first, uint32_t y) {
    /* Some of libtiff's codecs, such as JPEG, may leave a part of a tile unset. */
    bool fills = image->deflated || image->compression == COMPRESSION_NONE;
    size_t room = image->tile_size + image->padding;
    if (!slot->tiles) slot->tiles = (fills ? mem_alloc : mem_zeroed)(job, image->across, room);
    if (!slot->tiles) return false;
    /* Tiles at the edges are padded, but the last strip need not be. */
    uint32_t top = y - y % image->tile_height;
    image->file.needed_height = (uint32_t)min_size(image->height - top, image->tile_height);
    uint32_t rows = image->tiled ? image->tile_height : image->file.needed_height;
    image->file.job = job;
    slot->first = 0;
    for (uint32_t i = 0; i < image->across; i++) {
        if (tif_is_sparse(image, first + i)) continue;
        uint8_t *tile = slot->tiles + i * image->tile_size;
        image->file.needed_width =
            (uint32_t)min_size(image->width - i * image->tile_width, image->tile_width);
        if (!tif_decode_tile(image, first + i, tile, rows * image->line_size))
            return blame(job, "%s %u, at y=%u", tif_tile_word(image), first + i, y);
        if (!job_work(job, image->tile_size / 64)) return false;
    }
    slot->first = first + 1;
    return true;
}

static double half_as_double(uint16_t half) {
    int exponent = half >> 10 & 31, fraction = half & 1023;
    double size = exponent ? ldexp(1024 + fraction, exponent - 25) : ldexp(fraction, -24);
    if (exponent == 31) size = fraction ? NAN : INFINITY;
    return half >> 15 ? -size : size;
}

/* Samples that are not whole bytes follow each other from the highest bit down. */
static int64_t tif_packed(const uint8_t *line, size_t index, unsigned bits) {
    int64_t value = 0;
    for (size_t bit = index * bits; bit < (index + 1) * bits; bit++)
        value = value << 1 | (line[bit / 8] >> (7 - bit % 8) & 1);
    return value;
}

/* Converts one band of a line to Samples. The line is aligned, and in this machine's byte order. */
static void tif_widen(const TifImage *image, const void *line, size_t band, size_t count,
                      Sample *row) {
    size_t stride = image->planes ? 1 : image->bands;
    unsigned bits = image->bits;
    /* To flip the sign bit and then subtract it extends the sign. */
    int64_t sign = image->format == SAMPLEFORMAT_INT && bits < 64 ? (int64_t)1 << (bits - 1) : 0;
    for (size_t i = 0; bits == 8 && i < count; i++)
        row[i].integer = (((const uint8_t *)line)[i * stride + band] ^ sign) - sign;
    for (size_t i = 0; bits == 16 && i < count; i++)
        row[i].integer = (((const uint16_t *)line)[i * stride + band] ^ sign) - sign;
    for (size_t i = 0; bits == 16 && image->real && i < count; i++)
        row[i].real = half_as_double((uint16_t)row[i].integer);
    for (size_t i = 0; bits == 32 && !image->real && i < count; i++)
        row[i].integer = (((const uint32_t *)line)[i * stride + band] ^ sign) - sign;
    for (size_t i = 0; bits == 32 && image->real && i < count; i++)
        row[i].real = ((const float *)line)[i * stride + band];
    for (size_t i = 0; bits == 64 && i < count; i++)
        row[i] = ((const Sample *)line)[i * stride + band];
    for (size_t i = 0; bits % 8 != 0 && i < count; i++)
        row[i].integer = tif_packed(line, i * stride + band, bits);
}

bool tif_image_row(Job *job, TifImage *image, int slot, uint16_t band, uint32_t y, Sample *row) {
    uint32_t down = (image->height - 1) / image->tile_height + 1;
    uint32_t first = ((image->planes ? band * down : 0) + y / image->tile_height) * image->across;
    TifSlot *held = &image->slots[image->planes ? slot : 0];
    if (held->first != first + 1 && !tif_decode(job, image, held, first, y)) return false;
    const uint8_t *line = held->tiles + y % image->tile_height * image->line_size;
    for (uint32_t i = 0; i < image->across; i++) {
        size_t left = (size_t)i * image->tile_width;
        size_t count = min_size(image->width - left, image->tile_width);
        if (tif_is_sparse(image, first + i)) {
            for (size_t x = left; x < left + count; x++)
                row[x] = image->nodata;
        } else {
            tif_widen(image, line + i * image->tile_size, image->planes ? 0 : band, count,
                      row + left);
        }
    }
    return job_work(job, image->width / 16 + 1);
}
