#version 330 core

// The renderer defines AWAY, SHADED, FACETS or SLICE.

uniform float ambient;
uniform float shadowReach;  // pixels
uniform vec4 mist;
uniform bool signedField;
uniform sampler2D solids;  // how far away they are
uniform sampler2D places, colorMap;  // row 2 of the second is the slice's, and row 3 a load's
uniform vec4 bare;  // the colour of a facet with no load
uniform bool loaded;
uniform float crowding;  // toward 1, loads on glass would hide those behind them, so only the highest show

in vec4 surface;
in vec3 facing, seen;
flat in vec4 color;
in float away, beyondCut;
out vec4 result;

// 1 on the lines where `value` is whole, which are a pixel wide and vanish where they would crowd.
float contour(float value) {
    float pixel = max(fwidth(value), 1e-9);
    return max(1.0 - abs(fract(value + 0.5) - 0.5) / pixel, 0.0) * clamp(1.5 - 5.0 * pixel, 0.0, 1.0);
}

// Ambient occlusion: how much stands in front of the surface round this pixel. Opposite samples cancel its own slope.
float enclosure() {
    const int pairs = 12;
    float sum = 0.0;
    for (int i = 0; i < pairs && shadowReach > 0.0; ++i) {
        vec2 offset = shadowReach * sqrt((float(i) + 0.5) / float(pairs)) * vec2(cos(2.4 * float(i)), sin(2.4 * float(i)));
        vec2 size = vec2(textureSize(solids, 0));
        vec2 nearer = away - vec2(texture(solids, (gl_FragCoord.xy + offset) / size).r, texture(solids, (gl_FragCoord.xy - offset) / size).r);
        sum += clamp(12.0 * (nearer.x + nearer.y) - 0.1, 0.0, 1.0) * smoothstep(0.7, 0.2, max(nearer.x, nearer.y));
    }
    return sum / float(pairs);
}

float graticule() {
#ifdef FACETS
    return 0.0;
#else
    vec3 globe = normalize(surface.xyz);
    const float linesPerRadian = 6.0 / 3.14159265;
    return max(contour(linesPerRadian * asin(globe.z)), contour(linesPerRadian * atan(globe.y, abs(globe.x) + 1e-9)));
#endif
}

vec4 shaded(vec3 normal, vec4 material, float planet) {
    const vec3 lamp = normalize(vec3(-0.5, 0.65, 0.6));
    float lit = max(0.75 * dot(normal, lamp) + 0.25, 0.0);
    float shine = pow(max(dot(normal, normalize(lamp + vec3(0.0, 0.0, 1.0))), 0.0), 40.0);
    float rim = pow(1.0 - abs(normal.z), 3.0);
    float shadow = material.g > 0.93 ? 0.86 : ambient;  // a white backdrop would turn a dirty grey
    vec3 paint = material.rgb * (mix(shadow, 1.0, lit) + 0.3 * shine) + planet * (0.13 * graticule() + rim * vec3(0.2, 0.35, 0.5));
    if (material.a == 1.0) paint = mix(paint * (1.0 - (1.0 - shadow) * enclosure()), mist.rgb, 0.45 * smoothstep(-0.2, 1.6, away));
    // Glass shows most where it is seen edge on.
    return material.a < 1.0 ? vec4(material.rgb, 1.0) * (material.a + 0.16 * rim) : vec4(paint, 1.0);
}

void main() {
#ifdef FACETS
    // Before any discard, after which there are no slopes. Each is normalised, as their product could underflow.
    vec3 normal = normalize(cross(normalize(dFdx(seen)), normalize(dFdy(seen))));
#endif
    if (beyondCut > 0.0) discard;
#ifdef AWAY
    result = vec4(away);
#elif defined SLICE
    float place = texture(places, surface.xy).r;
    if (isnan(place)) discard;
    vec3 paint = texelFetch(colorMap, ivec2(255.0 * clamp(place, 0.0, 1.0) + 0.5, 2), 0).rgb;
    vec2 edge = smoothstep(0.5, 0.46, abs(surface.xy - 0.5));
    result = vec4(mix(paint, vec3(0.6), signedField ? 0.0 : 0.2 * contour(12.0 * place + 0.37)), 1.0) * 0.85 * edge.x * edge.y;
#elif defined FACETS
    int width = max(textureSize(places, 0).x, 1);
    float place = loaded ? texelFetch(places, ivec2(gl_PrimitiveID % width, gl_PrimitiveID / width), 0).r : -1.0;
    if (place < 0.0) {
        result = bare.a > 0.0 ? shaded(normal, bare, 0.0) : vec4(0.0);
        return;
    }
    // A load is hardly shaded, so that its colour can be read off the bar.
    vec3 glow = texelFetch(colorMap, ivec2(255.0 * place + 0.5, 3), 0).rgb * (0.85 + 0.15 * abs(normal.z));
    result = vec4(glow, 1.0) * (bare.a < 1.0 ? mix(0.55 * (1.0 - crowding), 0.95, pow(max(place, 1e-3), 1.0 + 7.0 * crowding)) : 1.0);
#else
    result = shaded(normalize(facing), color, surface.w);
#endif
}
