#include "world/point.h"

int point_order(const void *a, const void *b) {
    return point_compare(*(const Point *)a, *(const Point *)b);
}

static Point point_least(Point a, Point b) {
    return (Point){min_int64(a.x, b.x), min_int64(a.y, b.y), min_int64(a.z, b.z)};
}

static Point point_most(Point a, Point b) {
    return (Point){max_int64(a.x, b.x), max_int64(a.y, b.y), max_int64(a.z, b.z)};
}

Box box_union(Box a, Box b) {
    return (Box){point_least(a.low, b.low), point_most(a.high, b.high)};
}

Box box_intersection(Box a, Box b) {
    return (Box){point_most(a.low, b.low), point_least(a.high, b.high)};
}

static Point point_add(Point point, Point by, int sign) {
    return (Point){coordinate_add(point.x, sign * by.x), coordinate_add(point.y, sign * by.y),
                   coordinate_add(point.z, sign * by.z)};
}

Box box_grown(Box box, Point by) {
    return (Box){point_add(box.low, by, -1), point_add(box.high, by, 1)};
}

static Point box_walk_point(const BoxWalk *walk, size_t ahead) {
    return *(const Point *)(const void *)(walk->next + ahead * walk->size);
}

/* Skips the items before a point, and if `past` is 1 those at it too. It is a galloping search,
 * since the distance is usually short. */
static void box_walk_skip(BoxWalk *walk, Point point, int past) {
    size_t count = (size_t)(walk->end - walk->next) / walk->size;
    size_t first = 0;
    size_t end = 0;
    for (; end < count && point_compare(box_walk_point(walk, end), point) < past; end += end + 1)
        first = end + 1;
    for (end = min_size(end, count); first < end;) {
        size_t middle = first + (end - first) / 2;
        if (point_compare(box_walk_point(walk, middle), point) < past)
            first = middle + 1;
        else
            end = middle;
    }
    walk->next += first * walk->size;
}

BoxWalk box_walk(const void *items, size_t count, size_t size, Box box) {
    if (count == 0) return (BoxWalk){0};
    BoxWalk walk = {items, (const char *)items + count * size, size, box};
    box_walk_skip(&walk, box.low, 0);
    return walk;
}

const void *box_walk_next(BoxWalk *walk) {
    const Box *box = &walk->box;
    while (walk->next != walk->end) {
        Point at = box_walk_point(walk, 0);
        if (point_compare(at, box->high) > 0) break;
        if (at.y < box->low.y) {
            box_walk_skip(walk, (Point){box->low.x, box->low.y, at.z}, 0);
        } else if (at.y > box->high.y) {
            box_walk_skip(walk, (Point){INT64_MAX, INT64_MAX, at.z}, 1);
        } else if (at.x < box->low.x) {
            box_walk_skip(walk, (Point){box->low.x, at.y, at.z}, 0);
        } else if (at.x > box->high.x) {
            box_walk_skip(walk, (Point){INT64_MAX, at.y, at.z}, 1);
        } else {
            walk->next += walk->size;
            return walk->next - walk->size;
        }
    }
    return NULL;
}

void sites_clear(void *object) {
    Sites *sites = object;
    mem_free(sites->list.items);
    mem_free(sites->sorted);
}

Sites *sites_new(Job *job) {
    return shared_new(job, sizeof(Sites), sites_clear);
}

/* Ties are broken by cost, so that a repeated point's costs are summed in one order whatever the
 * order of the table's rows. */
static int site_order(const void *left, const void *right) {
    const Site *a = left;
    const Site *b = right;
    int order = point_compare(a->point, b->point);
    return order ? order : COMPARE(a->cost, b->cost);
}

bool sites_index(Job *job, Sites *sites) {
    size_t count = sites->list.count;
    if (sites->sorted || count == 0) return true;
    sites->sorted = (void *)mem_copy(job, sites->list.items, count * sizeof(Site));
    if (sites->sorted) qsort(sites->sorted, count, sizeof(Site), site_order);
    return sites->sorted != NULL;
}

double sites_cost_at(const Sites *sites, Point point) {
    double sum = 0;
    BoxWalk walk = sites_in(sites, box_of(point));
    for (const Site *site; (site = box_walk_next(&walk));)
        sum += site->cost;
    return sum;
}
