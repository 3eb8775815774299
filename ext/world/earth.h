/* Distances between positions: in the plane, or with `degrees` in metres on the Earth. That is a
 * sphere of the mean radius here, which is within 0.6% of WGS 84 everywhere. */
#ifndef WORLD_EARTH_H
#define WORLD_EARTH_H

#include "world/graph.h"

#define MEAN_EARTH_RADIUS 6371008.8
#define RADIANS_PER_DEGREE 0.017453292519943295

typedef struct {
    double along[3];
} Vector3;

/* A position in 3D, where poles and the date line are nothing special. The Earth has radius 1. */
Vector3 position_vector(Position position, bool degrees);

double position_distance(Position a, Position b, bool degrees);
double line_length(const Position *vertices, size_t count, bool degrees);

/* The position that is a share of the way from a to b. */
Position position_between(Position a, Position b, double share, bool degrees);

#endif
