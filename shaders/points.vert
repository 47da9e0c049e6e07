#version 330 core

// The particles' own arrays are the attributes. They arrive as raw words, so that float64 needs no extension.
layout(location = 0) in uvec2 x;
layout(location = 1) in uvec2 y;
layout(location = 2) in uvec2 z;
layout(location = 3) in uvec2 ux;
layout(location = 4) in uvec2 uy;
layout(location = 5) in uvec2 uz;
layout(location = 6) in uint status;
layout(location = 7) in float shade;
layout(location = 8) in float weight;  // over the mean

uniform mat4 viewProjection;  // of offsets from the centre, times inverseSize
uniform vec3 centerHigh, centerLow, forward;
uniform float inverseSize, nearestDepth;
uniform vec4 cut;
uniform bool folded;

// These follow Coloring in compute/kernel/picture/projection.h.
const int byEnergy = 0, byObserved = 2, bySource = 3, byFate = 4, byHighlight = 5;
uniform int quantity, source;
uniform bool logarithmic;
uniform float offset, slope, energyFactor, inverseC2;

uniform bool float64;
uniform float spriteSize;
uniform sampler2D colorMap;

flat out vec4 color;  // times its weight in a pixel, and that weight
flat out float away;

// A number as the sum of two floats, which keeps a small orbit far from the origin from looking like a lattice.
vec2 split(uvec2 words) {
    if (!float64) return vec2(uintBitsToFloat(words.x), 0.0);
    int exponent = int((words.y >> 20) & 0x7FFu) - 1023 + 127;
    if (exponent <= 0) return vec2(0.0);
    uint signAndExponent = (words.y & 0x80000000u) | (uint(min(exponent, 254)) << 23);
    return vec2(uintBitsToFloat(signAndExponent | ((words.y & 0xFFFFFu) << 3) | (words.x >> 29)),
                uintBitsToFloat(signAndExponent) * (float(words.x & 0x1FFFFFFFu) * exp2(-52.0)));
}

void main() {
    mat3x2 position = mat3x2(split(x), split(y), split(z));
    if (folded) position = mat3x2(vec2(length(vec2(position[0].x, position[1].x) * inverseSize) / inverseSize, 0.0), vec2(0.0), position[2]);
    // The clamp keeps the compiler from adding the low parts to the high ones first.
    vec3 high = clamp(vec2(1.0, 0.0) * position - centerHigh, -1e38, 1e38);
    vec3 p = inverseSize * (high + (vec2(0.0, 1.0) * position - centerLow));
    away = dot(forward, p);
    vec4 clip = viewProjection * vec4(p, 1.0);
    bool shown = status == 0u || (quantity == byFate && status != 2u);
    gl_Position = shown && clip.w > nearestDepth && dot(cut, vec4(p, 1.0)) <= 0.0 ? vec4(clip.xy, 0.0, clip.w) : vec4(0.0, 0.0, 2.0, 1.0);
    gl_PointSize = spriteSize;

    vec3 u = vec3(split(ux).x, split(uy).x, split(uz).x);
    float gamma = sqrt(1.0 + dot(u, u) * inverseC2);
    float value = quantity == byEnergy ? energyFactor * dot(u, u) / (gamma + 1.0) : length(u) / gamma;
    float place = clamp(offset + slope * (logarithmic ? log(max(value, 1e-37)) : value), 0.0, 1.0);
    if (quantity == byObserved) place = shade;
    int fate = status == 0u ? 0 : status == 6u ? 1 : status == 5u ? 2 : status == 3u ? 3 : 4;
    int kind = quantity == bySource ? source : quantity == byFate ? fate : int(shade > 0.0);
    color = vec4(texelFetch(colorMap, quantity < bySource ? ivec2(255.0 * place + 0.5, 0) : ivec2(kind, 1), 0).rgb, 1.0);
    color *= quantity == byHighlight && kind > 0 ? 20.0 * weight : weight;
}
