#include "world/earth.h"

Vector3 position_vector(Position position, bool degrees) {
    if (!degrees) return (Vector3){{position.x, position.y, 0}};
    double longitude = position.x * RADIANS_PER_DEGREE, latitude = position.y * RADIANS_PER_DEGREE;
    return (Vector3){
        {cos(latitude) * cos(longitude), cos(latitude) * sin(longitude), sin(latitude)}};
}

double position_distance(Position a, Position b, bool degrees) {
    double dx = b.x - a.x, dy = b.y - a.y;
    if (!degrees) return sqrt(dx * dx + dy * dy);
    dx *= RADIANS_PER_DEGREE;
    dy *= RADIANS_PER_DEGREE;
    /* Over a few kilometres the Earth is flat to one part in ten million. */
    if (fabs(dx) + fabs(dy) < 1e-3) {
        dx *= cos((a.y + b.y) * (RADIANS_PER_DEGREE / 2));
        return MEAN_EARTH_RADIUS * sqrt(dx * dx + dy * dy);
    }
    double haversine = sin(dy / 2) * sin(dy / 2) + cos(a.y * RADIANS_PER_DEGREE) *
                                                       cos(b.y * RADIANS_PER_DEGREE) * sin(dx / 2) *
                                                       sin(dx / 2);
    return 2 * MEAN_EARTH_RADIUS * asin(sqrt(fmin(haversine, 1)));
}

double line_length(const Position *vertices, size_t count, bool degrees) {
    double length = 0;
    for (size_t i = 1; i < count; i++)
        length += position_distance(vertices[i - 1], vertices[i], degrees);
    return length;
}

Position position_between(Position a, Position b, double share, bool degrees) {
    if (share <= 0 || share >= 1) return share <= 0 ? a : b;
    if (!degrees) return (Position){a.x + share * (b.x - a.x), a.y + share * (b.y - a.y)};
    double angle = position_distance(a, b, true) / MEAN_EARTH_RADIUS;
    if (angle == 0) return a;
    Vector3 from = position_vector(a, true), to = position_vector(b, true);
    double at[3];
    for (int i = 0; i < 3; i++)
        at[i] = from.along[i] * sin((1 - share) * angle) + to.along[i] * sin(share * angle);
    double x = atan2(at[1], at[0]) / RADIANS_PER_DEGREE;
    /* Some data count longitude from 0 to 360. */
    return (Position){x < 0 && fmax(a.x, b.x) > 180 ? x + 360 : x,
                      atan2(at[2], hypot(at[0], at[1])) / RADIANS_PER_DEGREE};
}
