#pragma once

#include "kernel/math/portable.h"

namespace larmor {

template <class Real>
struct Vec3 {
    Real x, y, z;

    bool operator==(const Vec3&) const = default;
};

using Vec3d = Vec3<double>;

template <class Real>
LARMOR_INLINE Vec3<Real> operator+(const Vec3<Real>& a, const Vec3<Real>& b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z};
}

template <class Real>
LARMOR_INLINE Vec3<Real> operator-(const Vec3<Real>& a, const Vec3<Real>& b) {
    return {a.x - b.x, a.y - b.y, a.z - b.z};
}

template <class Real>
LARMOR_INLINE Vec3<Real> operator*(Real factor, const Vec3<Real>& a) {
    return {factor * a.x, factor * a.y, factor * a.z};
}

template <class Real>
LARMOR_INLINE Real dot(const Vec3<Real>& a, const Vec3<Real>& b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

template <class Real>
LARMOR_INLINE Real length(const Vec3<Real>& a) {
    return sqrt(dot(a, a));
}

template <class Real>
LARMOR_INLINE Vec3<Real> unit(const Vec3<Real>& a) {
    return (1 / length(a)) * a;
}

template <class Real>
LARMOR_INLINE Vec3<Real> cross(const Vec3<Real>& a, const Vec3<Real>& b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/// sum + a × b, in the order that makes it six fused multiply-adds.
template <class Real>
LARMOR_INLINE Vec3<Real> addCross(const Vec3<Real>& sum, const Vec3<Real>& a, const Vec3<Real>& b) {
    return {sum.x + a.y * b.z - a.z * b.y, sum.y + a.z * b.x - a.x * b.z, sum.z + a.x * b.y - a.y * b.x};
}

template <class To, class From>
LARMOR_INLINE Vec3<To> convert(const Vec3<From>& a) {
    return {To(a.x), To(a.y), To(a.z)};
}

struct Sphere {
    Vec3d center;
    double radius;
};

}  // namespace larmor
