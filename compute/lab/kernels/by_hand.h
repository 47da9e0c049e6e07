// What an expert would write for one scene alone, in Highway's intrinsics: each is one instruction. Included once for
// each instruction set, where `simd` names that set's.

using Floats = simd::Vec<simd::ScalableTag<float>>;
constexpr simd::ScalableTag<float> floats;
constexpr int width = int(simd::MaxLanes(floats));

/// A few vectors of particles, so that one's instructions fill the time that another's take.
template <int Vectors>
struct Batch {
    static constexpr int size = Vectors * width;
    alignas(64) float rows[6][size];

    ParticleArrays<float> arrays() { return {rows[0], rows[1], rows[2], rows[3], rows[4], rows[5]}; }

    template <class Advance>
    static void forEach(ParticleArrays<float> all, Count first, Count last, const Advance& advance) {
        for (; first < last; first += size) {
            Batch batch{};
            const int count = int(smaller<Count>(size, last - first));
            float* const own[]{all.x, all.y, all.z, all.ux, all.uy, all.uz};
            for (int row = 0; row < 6; ++row) std::copy_n(own[row] + first, count, batch.rows[row]);
            advance(batch);
            for (int row = 0; row < 6; ++row) std::copy_n(batch.rows[row], count, own[row] + first);
        }
    }
};

/// Three shears a step, in the drifting frame.
static HWY_FLATTEN void uniformByHand(ParticleArrays<float> all, const Shears<float> shears, float dt, Count first,
                                      Count last) {
    constexpr int vectors = width == 16 ? 4 : 2;
    using Some = Batch<vectors>;
    Some::forEach(all, first, last, [&](Some& batch) {
        Some frame;  // the velocity, and its sum
        for (int i = 0; i < Some::size; ++i) frame.arrays().store(i, {shears.enter(batch.arrays().load(i).u).now, {}});
        Floats v[vectors][6];
        for (int i = 0; i < 6 * vectors; ++i) v[i / 6][i % 6] = simd::Load(floats, frame.rows[i % 6] + i / 6 * width);
        const Floats sine = simd::Set(floats, shears.sine);
        const Floats twiceTangent = simd::Set(floats, shears.twiceTangent);
        const Floats fall = simd::Set(floats, shears.fall);
        for (int step = 0; step < shears.steps; ++step) {
            for (auto& [x, y, z, sumX, sumY, sumZ] : v) {
                y = simd::NegMulAdd(sine, x, y);
                x = simd::MulAdd(twiceTangent, y, x);
                z += fall;
                sumX += x, sumY += y, sumZ += z;
            }
        }
        for (int i = 0; i < 6 * vectors; ++i) simd::Store(v[i / 6][i % 6], floats, frame.rows[i % 6] + i / 6 * width);
        for (int i = 0; i < Some::size; ++i) {
            Particle<float> p = batch.arrays().load(i);
            const auto [now, sum] = frame.arrays().load(i);
            shears.leave({shears.enter(p.u).start, now, sum}, dt, p);
            batch.arrays().store(i, p);
        }
    });
}

/// Estimates with one Newton step stand in for the root and the division.
static HWY_FLATTEN void dipoleByHand(ParticleArrays<float> all, const DipoleProblem problem, Count first, Count last) {
    constexpr int vectors = 8;
    using Some = Batch<vectors>;
    const auto set = [](float value) { return simd::Set(floats, value); };
    Some::forEach(all, first, last, [&](Some& batch) {
        Floats v[vectors][6];
        for (int i = 0; i < 6 * vectors; ++i) v[i / 6][i % 6] = simd::Load(floats, batch.rows[i % 6] + i / 6 * width);
        const Floats halfDrift = set(problem.dt / problem.radius / 2);
        for (auto& p : v) {
            for (int i = 0; i < 3; ++i) p[i] = simd::MulAdd(halfDrift, p[3 + i], p[i] * set(1 / problem.radius));
        }
        for (int step = 1; step <= problem.steps; ++step) {
            const Floats drift = step < problem.steps ? halfDrift + halfDrift : halfDrift;
            // In three passes, since the chain of a whole step is longer than the core looks ahead.
            Floats t[vectors][4];
            for (int i = 0; i < vectors; ++i) {
                const auto& [x, y, z, ux, uy, uz] = v[i];
                const Floats r2 = simd::MulAdd(x, x, simd::MulAdd(y, y, z * z));
                const Floats rough = simd::ApproximateReciprocalSqrt(r2);
                const Floats twiceInverse = rough * simd::NegMulAdd(r2 * rough, rough, set(3));
                const Floats square = twiceInverse * twiceInverse;
                t[i][2] = r2;
                t[i][3] = (set(problem.turn / 32) * twiceInverse) * (square * square);
            }
            for (int i = 0; i < vectors; ++i) {
                const auto& [x, y, z, ux, uy, uz] = v[i];
                auto& [tx, ty, tz, s] = t[i];
                const Floats slant = set(-3) * z * s;
                tx = slant * x, ty = slant * y, tz = simd::MulAdd(slant, z, s * tz);
                const Floats norm = simd::MulAdd(tx, tx, simd::MulAdd(ty, ty, simd::MulAdd(tz, tz, set(1))));
                const Floats rough = simd::ApproximateReciprocal(norm);
                s = (rough + rough) * simd::NegMulAdd(norm, rough, set(2));
            }
            for (int i = 0; i < vectors; ++i) {
                auto& [x, y, z, ux, uy, uz] = v[i];
                const auto& [tx, ty, tz, s] = t[i];
                const Floats wx = s * simd::NegMulAdd(uz, ty, simd::MulAdd(uy, tz, ux));
                const Floats wy = s * simd::NegMulAdd(ux, tz, simd::MulAdd(uz, tx, uy));
                const Floats wz = s * simd::NegMulAdd(uy, tx, simd::MulAdd(ux, ty, uz));
                ux = simd::NegMulAdd(wz, ty, simd::MulAdd(wy, tz, ux));
                uy = simd::NegMulAdd(wx, tz, simd::MulAdd(wz, tx, uy));
                uz = simd::NegMulAdd(wy, tx, simd::MulAdd(wx, ty, uz));
                x = simd::MulAdd(drift, ux, x), y = simd::MulAdd(drift, uy, y), z = simd::MulAdd(drift, uz, z);
            }
        }
        for (auto& p : v) {
            for (int i = 0; i < 3; ++i) p[i] *= set(problem.radius);
        }
        for (int i = 0; i < 6 * vectors; ++i) simd::Store(v[i / 6][i % 6], floats, batch.rows[i % 6] + i / 6 * width);
    });
}
