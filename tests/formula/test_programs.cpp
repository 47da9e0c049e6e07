#include <random>

#include "testing.h"

using namespace larmor;
using namespace larmor::testing;

namespace {

/// A formula and its value at one point, worked out with no part of Larmor.
struct Sample {
    std::string text;
    double value;
    double noise = 0;  ///< the largest magnitude on the way, which bounds the rounding
};

struct Point {
    Vec3d position;
    double time;
    double parameter;
};

class FormulaMaker {
public:
    FormulaMaker(unsigned seed, const Point& point) : random_(seed), point_(point) {}

    Sample make(int depth) {
        if (depth == 0) return leaf();
        const Sample a = make(depth - 1 - int(depth > 1 && random_() % 3 == 0));
        const Sample b = make(depth - 1);
        Sample result = combine("(" + a.text + ")", a.value, "(" + b.text + ")", b.value);
        result.noise = std::isfinite(result.value) ? std::max({a.noise, b.noise, std::abs(result.value)}) : HUGE_VAL;
        return result;
    }

private:
    Sample leaf() {
        const std::vector<Sample> leaves{{"x", point_.position.x},
                                         {"y", point_.position.y},
                                         {"z", point_.position.z},
                                         {"x", point_.position.x},
                                         {"t", point_.time},
                                         {"k", point_.parameter},
                                         {"2", 2},
                                         {"0.37", 0.37},
                                         {"-3", -3}};
        return leaves[random_() % leaves.size()];
    }

    Sample combine(const std::string& a, double u, const std::string& b, double v) {
        const double power = (int(random_() % 15) - 7) / 2.0;
        // Too near a pole, a root or a jump to say what rounding will do.
        const double safe = std::abs(v) > 0.01 && std::abs(u - v) > 0.01 ? 1 : NAN;
        switch (random_() % 12) {
            case 0:
            case 1: return {a + "+" + b, u + v};
            case 2:
            case 3: return {a + "-" + b, u - v};
            case 4:
            case 5: return {a + "*" + b, u * v};
            case 6: return {a + "/" + b, safe * u / v};
            case 7: return {fmt::format("{}^{}*{}", b, power, a), safe * std::pow(v, power) * u};
            case 8:
                return {fmt::format("({0}^2+{1}^2)^{2}", a, b, power / 2), safe * std::pow(u * u + v * v, power / 2)};
            case 9: return {fmt::format("sqrt({}^2)-sin{}", a, b), std::abs(u) - std::sin(v)};
            case 10: return {fmt::format("if({0}<{1}, -{0}, cos{1})", a, b), safe * (u < v ? -u : std::cos(v))};
            default: return {fmt::format("abs{}^tanh{}", b, a), safe * std::pow(std::abs(v), std::tanh(u))};
        }
    }

    std::mt19937 random_;
    Point point_;
};

/// E as the back end sees it: a particle at rest stays put until its one kick, and then moves at E·dt.
Vec3d onBackend(const std::array<std::string, 3>& electric, const Point& point, const std::string& precision) {
    const Vec3d& p = point.position;
    const double dt = 2 * point.time;
    const Scene scene = unitScene(
        {fmt::format(R"(field.0={{type="formula", E=["{}", "{}", "{}"]}})", electric[0], electric[1], electric[2]),
         fmt::format("source.0.position=[{}, {}, {}]", p.x, p.y, p.z), "source.0.velocity=[0, 0, 0]",
         fmt::format("parameters.k={}", point.parameter), fmt::format("run.dt={}", dt), "run.steps=1",
         "run.precision=" + precision, "source.0.count=273"});
    // The CPU takes a whole block in other registers than the few that are left over.
    const std::vector<ParticleRecord> records = recordsAtEnd(scene);
    return (0.5 / dt) * (records.front().state.u + records.back().state.u);
}

ProgramCode codeOf(const Scene& scene) {
    const Model model = buildModel(scene);
    return Program(model.field, int(model.parameters.size())).code();
}

}  // namespace

class TestPrograms : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() { skipUnlessBackendRuns(); }

    void randomFormulasAgreeWithAPlainInterpreter() {
        const unsigned trials = onCuda() ? 25 : 600;
        for (unsigned seed = 0; seed < trials; ++seed) {
            const Point point{
                {0.7 - 0.31 * (seed % 7), 1.3, -2.1 + 0.9 * (seed % 5)}, 0.45, seed % 2 == 0 ? 1.7 : -0.6};
            FormulaMaker maker(seed, point);
            std::array<Sample, 3> samples;
            for (Sample& sample : samples) {
                do sample = maker.make(1 + int(seed % 4));
                while (sample.noise > 300);
            }
            const Vec3d found = onBackend({samples[0].text, samples[1].text, samples[2].text}, point, "float64");
            const std::string miss = missOf(found, {samples[0].value, samples[1].value, samples[2].value}, 1e-8);
            QVERIFY2(miss.empty(),
                     fmt::format("{}; {}; {} {}", samples[0].text, samples[1].text, samples[2].text, miss).c_str());
        }
    }

    void anInverseRootIsGoodToRoundOffAndAtItsLimits() {
        for (const double x : {0.3, 0.77, 1.9}) {
            LARMOR_NEAR(onBackend({"x^-0.5", "atan(y^-0.5)", "exp(1000*x)^-0.5"}, {{x, 0, 0}, 0.5, 1}, "float32"),
                        (Vec3d{1 / std::sqrt(x), constants::pi / 2, 0}), 5e-7);
        }
    }

    void everyFunctionIsRightInBothPrecisions() {
        constexpr double x = 0.375;
        constexpr double y = -1.75;
        constexpr double z = 40000.5;  // past the range of some SIMD sines
        const std::vector<Sample> samples{{"sin(z)", std::sin(z)},
                                          {"cos(z)", std::cos(z)},
                                          {"tan(y)", std::tan(y)},
                                          {"asin(x)", std::asin(x)},
                                          {"acos(x)", std::acos(x)},
                                          {"atan(y)", std::atan(y)},
                                          {"sinh(y)", std::sinh(y)},
                                          {"cosh(y)", std::cosh(y)},
                                          {"tanh(y)", std::tanh(y)},
                                          {"asinh(y)", std::asinh(y)},
                                          {"acosh(z)", std::acosh(z)},
                                          {"atanh(x)", std::atanh(x)},
                                          {"exp(y)", std::exp(y)},
                                          {"log(x)", std::log(x)},
                                          {"log10(z)", std::log10(z)},
                                          {"erf(y)", std::erf(y)},
                                          {"atan2(x, y)", std::atan2(x, y)},
                                          {"x^y", std::pow(x, y)},
                                          {"floor(y)", -2},
                                          {"sign(y) + 3*abs(y)", 4.25},
                                          {"min(x, y) + 2*max(x, y)", -1},
                                          {"(x <= x) + 2*(x < x) + 4*(y == y)", 5},
                                          {"sqrt(x) + 1/y", std::sqrt(x) + 1 / y},
                                          {"if(y > 0, sqrt(y), 7)", 7}};
        for (const auto& [precision, tolerance] : {std::pair("float64", 1e-13), std::pair("float32", 1e-5)}) {
            for (std::size_t i = 0; i < samples.size(); i += 3) {
                LARMOR_NEAR(onBackend({samples[i].text, samples[i + 1].text, samples[i + 2].text}, {{x, y, z}, 0.5, 1},
                                      precision),
                            (Vec3d{samples[i].value, samples[i + 1].value, samples[i + 2].value}), tolerance);
            }
        }
    }

    void float32HoldsSiScales() {
        // Earth's dipole at ten radii, where r⁵ overflows float32; a product of constants that would too; a tiny scale.
        const Vec3d dipole =
            onBackend({"7.9389157e15*(x^2+y^2-2*z^2)/(x^2+y^2+z^2)^2.5*1e9", "1e64*x*1e-64/6.371e7", "1+1e-50*x"},
                      {{6.371e7, 0, 0}, 0.5, 1}, "float32");
        LARMOR_NEAR(dipole, (Vec3d{30.7, 1, 1}), 1e-3);
        LARMOR_NEAR(onBackend({"1e-56/((x-k)^2+y^2)^2", "0", "0"}, {{3e-14, 0, 0}, 0.5, 2e-14}, "float32").x, 1.0,
                    1e-5);
    }

    void float32KeepsThePhaseOfALateWave() {
        const Point late{{0.25, 0, 0}, 1000000.125, 37.5};
        const double phase = late.parameter * (late.time - late.position.x);
        LARMOR_NEAR(onBackend({"cos(k*(t-x))", "sin(k*x-k*t)", "cos(k*t)"}, late, "float32"),
                    (Vec3d{std::cos(phase), -std::sin(phase), std::cos(late.parameter * late.time)}), 1e-5);
    }

    void smallPowersBecomeMultiplications() {
        const ProgramCode code = codeOf(unitScene({R"(field.0.B=["k*x*z/(x^2+y^2+z^2)^2.5", "y^-3", "z**4"])"}));
        const auto count = [&](Op op) {
            return std::ranges::count(code.instructions, op, &ProgramCode::Instruction::op);
        };
        QCOMPARE(count(Op::Power) + count(Op::Divide) + count(Op::Sqrt), 0);
        QCOMPARE(count(Op::InverseSqrt), 1);
        QVERIFY(!code.electric);
    }

    void parametersAndTimeStayOutOfTheCode() {
        const std::string field = R"x(field.0.E=["exp(k)*sin(k*t)", "k^2", "0*x"])x";
        QVERIFY(codeOf(unitScene({field})).isUniform());
        QCOMPARE(codeOf(unitScene({field})).timedCount, 1);
        const std::string varying = R"x(field.0.B=["k*x+2*y", "(x/k)^2", "z^k"])x";
        for (const char* value : {"parameters.k=0", "parameters.k=2", "parameters.k=-1"}) {
            QVERIFY(codeOf(unitScene({varying, value})) == codeOf(unitScene({varying})));
        }
    }
};

LARMOR_TEST(TestPrograms, QCoreApplication)
#include "test_programs.moc"
