#version 330 core

// Hue shows the mean of the coloured quantity, and opacity the number of particles.
// The renderer defines POINTS, DENSITY, or NEIGHBOURS for a density that needs the cells round each: software OpenGL
// pays for a loop even when it is not taken.

uniform float opacity, marks;  // the second are what one particle counts for
uniform float knee, white;  // marks: below the first, brightness is linear; at the second it is full

#ifdef POINTS
uniform sampler2D sums;

vec4 colorAndCount(ivec2 pixel) {
    vec4 sum = texelFetch(sums, pixel, 0);
    return vec4(sum.rgb / max(sum.a, 1e-6), marks * sum.a);
}
#else
uniform usamplerBuffer cells;  // DensityCell in compute/kernel/picture/splat.h
uniform sampler2D colorMap;    // row 0 is the map, row 1 the colours of the kinds
uniform int columns, rows;
uniform int spread;  // cells: a beam that falls in a few is widened into a dot
uniform float levels;
uniform bool byKind;
uniform float relief, reliefReach;  // the second is in cells

// Above 0 where a cell is denser than those round it. This brings out the sheets and edges within a cloud.
float prominence(ivec2 pixel, float count) {
    const int samples = 8;
    if (relief < 0.01 || count == 0.0) return 0.0;
    float sum = 0.0;
    for (int i = 0; i < samples; ++i) {
        vec2 offset = reliefReach * (i % 2 == 0 ? 1.0 : 2.0) * vec2(cos(0.7854 * float(i)), sin(0.7854 * float(i)));
        ivec2 at = clamp(pixel + ivec2(round(offset)), ivec2(0), ivec2(columns, rows) - 1);
        sum += float(texelFetch(cells, at.y * columns + at.x).x);
    }
    return relief * clamp(log2((count + knee) / (sum / float(samples) + knee)), -0.3, 0.3);
}

vec4 colorAndCount(ivec2 pixel) {
    uvec2 cell = texelFetch(cells, pixel.y * columns + pixel.x).xy;
#ifdef NEIGHBOURS
    int side = spread > 0 ? 2 * spread + 1 : 0;
    for (int i = 0; i < side * side; ++i) {
        ivec2 offset = ivec2(i % side, i / side) - spread;
        ivec2 at = clamp(pixel + offset, ivec2(0), ivec2(columns, rows) - 1);
        uvec2 other = texelFetch(cells, at.y * columns + at.x).xy;
        if (other.x > cell.x && length(vec2(offset)) < float(spread) + 0.5) cell = other;
    }
#endif
    float count = float(cell.x);
    float place = min(float(cell.y) / (max(count, 1.0) * levels), 1.0);
    ivec2 entry = byKind ? ivec2(cell.y & 0xFFu, 1) : ivec2(255.0 * place + 0.5, 0);
    return vec4(texelFetch(colorMap, entry, 0).rgb, count);
}
#endif

out vec4 result;

void main() {
    vec4 particles = colorAndCount(ivec2(gl_FragCoord.xy));
    float level = log2(1.0 + particles.a / knee) / log2(1.0 + white / knee);
#ifdef NEIGHBOURS
    level = max(level + 0.8 * prominence(ivec2(gl_FragCoord.xy), particles.a), 0.5 * level);
#endif
    float faintest = 0.1 * min(particles.a / marks, 1.0);  // a lone particle never vanishes
    result = vec4(particles.rgb, 1.0) * opacity * mix(faintest, 1.0, min(level, 1.0));
}
