// Measures the E×B drift of warm protons, and compares it with E/B.
#include <larmor/tracer.h>

#include <cmath>
#include <cstdio>
#include <exception>

int main() try {
    larmor::Tracer tracer = larmor::Tracer::fromText(R"(
        run = { duration = "1 ms" }
        field = [{ type = "uniform", E = [0, "2 kV/m", 0], B = [0, 0, "0.1 T"] }]

        [[source]]
        species = "proton"
        count = 100
        velocity = { distribution = "maxwellian", temperature = "10 eV" }
    )");
    tracer.run();

    double drift = 0;
    for (const larmor::TracedParticle& particle : tracer.particles(0, tracer.count()))
        drift += particle.position[0] / particle.time / double(tracer.count());
    const larmor::TracedField field = tracer.fieldAt({0, 0, 0});
    const double theory = field.electric[1] / field.magnetic[2];
    std::printf("The drift is %.0f m/s on the %s back end, and E/B is %.0f m/s.\n", drift, tracer.backend().c_str(),
                theory);
    return std::abs(drift / theory - 1) < 1e-3 ? 0 : 1;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
