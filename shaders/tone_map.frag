#version 330 core

// Hue shows the mean of the coloured quantity, and brightness the number of particles.
// The renderer defines POINTS or DENSITY.

uniform sampler2D overlay;  // premultiplied, top row first
uniform vec3 background;
uniform float knee, white;  // particles: below the first, brightness is linear; at the second it is full

#ifdef POINTS
uniform sampler2D sums;

vec4 colorAndCount(ivec2 pixel) {
    vec4 sum = texelFetch(sums, pixel, 0);
    return vec4(sum.rgb / max(sum.a, 1e-6), sum.a);
}
#else
uniform usamplerBuffer cells;  // DensityCell in compute/physics/splat.h
uniform sampler2D colorMap;    // row 0 is the map, row 1 the sources' colours
uniform int columns;
uniform float inverseCellSize, levels;
uniform bool bySource;

vec4 colorAndCount(ivec2 pixel) {
    ivec2 at = ivec2((vec2(pixel) + 0.5) * inverseCellSize);
    uvec2 cell = texelFetch(cells, at.y * columns + at.x).xy;
    float count = float(cell.x);
    float place = min(float(cell.y) / (max(count, 1.0) * levels), 1.0);
    ivec2 entry = bySource ? ivec2(cell.y & 0xFFu, 1) : ivec2(255.0 * place + 0.5, 0);
    return vec4(texelFetch(colorMap, entry, 0).rgb, count);
}
#endif

out vec4 result;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec4 particles = colorAndCount(pixel);
    float level = log2(1.0 + particles.a / knee) / log2(1.0 + white / knee);
    float faintest = 0.1 * min(particles.a, 1.0);  // a lone particle never vanishes
    vec3 color = mix(background, particles.rgb, mix(faintest, 1.0, min(level, 1.0)));
    vec4 over = texelFetch(overlay, ivec2(pixel.x, textureSize(overlay, 0).y - 1 - pixel.y), 0);
    result = vec4(color * (1.0 - over.a) + over.rgb, 1.0);
}
