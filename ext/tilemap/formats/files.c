/* Finding, in the option "files", the files that a map refers to.
 *
 * A map names files from its own folder, and users name them from wherever they are, or by their
 * base names alone. So a given name fits a path if either ends with the other. */
#include "tilemap/formats/formats.h"

static const char *base_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

StringId files_path(Job *job, Scene *scene, StringId from, StringId reference) {
    if (!reference || !job_ok(job)) return 0;
    char path[2 * LONGEST_NAME + 2];
    const char *base = from ? scene_string(scene, from) : "";
    const char *rest = scene_string(scene, reference);
    size_t size = *rest == '/' ? 0 : (size_t)(base_name(base) - base);
    memcpy(path, base, size);
    for (size_t length; *rest; rest += length + (rest[length] != '\0')) {
        length = strcspn(rest, "/\\");
        size_t folder = size ? size - 1 : 0;
        while (folder > 0 && path[folder - 1] != '/')
            folder--;
        bool up = length == 2 && memcmp(rest, "..", 2) == 0;
        if (up && size > 0 && !(size - folder == 3 && memcmp(path + folder, "..", 2) == 0)) {
            size = folder;
        } else if (length > 1 || (length == 1 && *rest != '.')) {
            memcpy(path + size, rest, length);
            size += length;
            path[size++] = '/';
        }
    }
    path[size ? size - 1 : 0] = '\0';
    return scene_add_name(job, scene, 0, path);
}

bool files_index(Job *job, Scene *scene) {
    JSON_EACH (member, scene->request.files) {
        StringId path = files_path(job, scene, 0, scene_add_name(job, scene, 0, member->key.bytes));
        if (!path) return false;
        Key name = key_of_string(base_name(scene_string(scene, path)));
        GivenFile file = {member, path, .namesake = keys_value(&scene->files_by_name, name)};
        if (VEC_PUSH(job, &scene->files, file))
            keys_put(job, &scene->files_by_name, name, scene->files.count);
    }
    return job_ok(job);
}

/* The folders above the map's have no names in its paths. */
static const char *below_parents(const char *path) {
    while (strncmp(path, "../", 3) == 0)
        path += 3;
    return path;
}

/* 0 if the name is the path, more the worse it fits, and SIZE_MAX if it does not. */
static size_t files_mismatch(const char *name, const char *path) {
    if (strcmp(name, path) == 0) return 0;
    name = below_parents(name);
    path = below_parents(path);
    bool name_is_longer = strlen(name) >= strlen(path);
    const char *longer = name_is_longer ? name : path, *shorter = name_is_longer ? path : name;
    size_t surplus = strlen(longer) - strlen(shorter);
    if (strcmp(longer + surplus, shorter) != 0 || (surplus && longer[surplus - 1] != '/'))
        return SIZE_MAX;
    size_t mismatch = name_is_longer ? 1 : LONGEST_NAME;
    for (size_t i = 0; i < surplus; i++)
        mismatch += longer[i] == '/';
    return mismatch;
}

/* The file that fits best, or NULL. It is an error if two tie, or if one would serve two paths. */
static GivenFile *files_find(Job *job, Scene *scene, const char *path) {
    GivenFile *best = NULL, *rival = NULL;
    size_t least = SIZE_MAX;
    size_t at = keys_value(&scene->files_by_name, key_of_string(base_name(path)));
    while (at && job_work(job, 1)) {
        GivenFile *file = &scene->files.items[at - 1];
        size_t mismatch = files_mismatch(scene_string(scene, file->path), path);
        if (mismatch <= least) rival = mismatch == least && best ? file : NULL;
        if (mismatch < least) best = file;
        least = min_size(least, mismatch);
        at = file->namesake;
    }
    if (rival) {
        job_fail(job, "both %Q and %Q in \"files\" may be this file; name it as the map does",
                 rival->member->key.bytes, best->member->key.bytes);
    } else if (best && best->serves && strcmp(scene_string(scene, best->serves), path) != 0) {
        job_fail(job, "%Q in \"files\" may be this file or %Q; pass both, each with its folder",
                 best->member->key.bytes, scene_string(scene, best->serves));
    }
    return job_ok(job) ? best : NULL;
}

bool files_open(Job *job, Scene *scene, StringId path, Lexer *lexer) {
    GivenFile *file = path ? files_find(job, scene, scene_string(scene, path)) : NULL;
    if (!file) return false;
    file->serves = path;
    Value text = file->member->value;
    if (file->member->type == JSON_OBJECT) {
        if (!file->rewritten) {
            json_write(scene->json, file->member);
            file->rewritten = scene_take_json(job, scene);
        }
        text = text_of_string(scene_string(scene, file->rewritten));
    } else if (file->member->type != JSON_TEXT) {
        return job_fail(job, "its contents in \"files\" are %s; pass text, and check the path",
                        json_shown(file->member).text);
    }
    *lexer = lexer_of(text);
    lexer->xml = text.bytes[strspn(text.bytes, "\xef\xbb\xbf \t\r\n")] == '<';
    lexer->decoded = text_is_utf8(text);
    return job_ok(job) && (lexer->xml || lexer_begin_file(job, lexer));
}
