#include <random>

#include "formula/evaluator.h"
#include "formula/parser.h"
#include "testing.h"

using namespace larmor;
using namespace larmor::testing;

namespace {

/// At (x, y, z, t) = (2, 3, 5, 7), with a parameter L = 11.
double valueOf(const std::string& formula) {
    Graph graph;
    const Scope scope{{{"L", {graph.parameter(0)}}}, true, true};
    const NodeId node = parseFormula(formula, {"f", 1, 1}, scope, graph).node;
    Evaluator evaluator(graph, {&node, 1}, std::array{11.0});
    evaluator.evaluate({2, 3, 5}, 7);
    return evaluator[node];
}

}  // namespace

class TestParser : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void values_data() {
        QTest::addColumn<double>("expected");
        const std::vector<std::pair<const char*, double>> rows{{"-x^2", -4},
                                                               {"2^3^2", 512},
                                                               {"1/2", 0.5},
                                                               {"x**y", 8},
                                                               {"2^-x", 0.25},
                                                               {"x-y-z", -6},
                                                               {"z/x/x", 1.25},
                                                               {"1+x*y^2", 19},
                                                               {"--x", 2},
                                                               {".5+5.", 5.5},
                                                               {"1e64*1e-64", 1},
                                                               {"L*t", 77},
                                                               {"x < y", 1},
                                                               {"x >= y", 0},
                                                               {"x != 2", 0},
                                                               {"x < y && y > z", 0},
                                                               {"x > y || z", 1},
                                                               {"x > y ? 1 : z > y ? 2 : 3", 2},
                                                               {"if(x == 2, y, z)", 3},
                                                               {"min(x, y) + max(x, y)", 5},
                                                               {"atan2(1, -1)", 0.75 * constants::pi},
                                                               {"SIN(pi/2)", 1},
                                                               {"ln(exp(y))", 3},
                                                               {"−x² × π", -4 * constants::pi},
                                                               {"1/sqrt(mu_0*epsilon_0)/c", 1},
                                                               {"m_p/m_e", 1836.152673426},
                                                               {"20 nT", 2e-8},
                                                               {"20nT", 2e-8},
                                                               {"0.3 mV/m", 3e-4},
                                                               {"2 kV/cm", 2e5},
                                                               {"5 µs", 5e-6},
                                                               {"5 us", 5e-6},
                                                               {"1 keV", 1.602176634e-16},
                                                               {"3 G", 3e-4},
                                                               {"180 deg", constants::pi},
                                                               {"9.8 m/s^2", 9.8},
                                                               {"2 km s^-1", 2000},
                                                               {"2 km²", 2e6},
                                                               {"0.5 c", 149896229},
                                                               {"22 km/L", 2000},
                                                               {"4 mT*x", 8e-3},
                                                               {"1\u00A0ms", 1e-3}};
        for (const auto& [formula, value] : rows) QTest::newRow(formula) << value;
    }

    void values() {
        QFETCH(double, expected);
        LARMOR_NEAR(valueOf(QTest::currentDataTag()), expected, 1e-10 * std::abs(expected));
    }

    void errors_data() {
        QTest::addColumn<QString>("message");
        const std::vector<std::pair<const char*, const char*>> rows{
            {"x + ", "column 5: the formula ends"},
            {"(x", "column 3: the formula ends where ')'"},
            {"x y", "column 3: expected an operator"},
            {"2x", "column 2: a '*' is missing"},
            {"µ + l", "column 1: unknown name"},
            {"π + l", "column 5: unknown name 'l'; the nearest known one is 'L'"},
            {"sine(x)", "column 1: unknown function 'sine'; the nearest known one is 'sin'"},
            {"atan2(x)", "atan2 takes 2 arguments, not 1"},
            {"20 nt", "column 4: unknown unit 'nt'; the nearest known one is 'nT'"},
            {"0,3 T", "column 2: a number has no comma"},
            {"1 T + 1 m", "column 5: this combines a magnetic field (T) with a length (m)"},
            {"sin(1 kHz)", "sin takes a plain number"},
            {"1/r", "write sqrt("},
            {"e^x", "write exp("},
            {"x < y < z", "do not chain"},
            {"1e999", "limit"},
            {"x; }", "column 2: ';' has no meaning"},
            {" ", "empty"}};
        for (const auto& [formula, message] : rows) QTest::newRow(formula) << message;
    }

    void errors() {
        QFETCH(QString, message);
        LARMOR_CONTAINS(inputErrorOf([] { valueOf(QTest::currentDataTag()); }), message);
    }

    void limitsAreNamed() {
        std::string tower = "x";
        for (int i = 0; i < 2000; ++i) tower += "^x";
        for (const std::string& formula :
             {std::string(5000, '(') + "x", std::string(5000, '-') + "x", tower, std::string(20000, '1')}) {
            LARMOR_CONTAINS(inputErrorOf([&] { valueOf(formula); }), "limit");
        }
    }

    void anyTextParsesOrGivesAPlace() {
        const std::vector<std::string> pieces{"x", "L", "1", "2.5e", "(", ")",   "+", "-", "*", "/",   "^",
                                              ",", "?", ":", "<",    " ", "min", "m", "T", "²", "\xC2"};
        std::mt19937 random(2);
        for (int trial = 0; trial < 5000; ++trial) {
            std::string formula;
            for (int i = 0; i < trial % 9; ++i) formula += pieces[random() % pieces.size()];
            const std::string error = inputErrorOf([&] { valueOf(formula); });
            QVERIFY2(error.empty() || error.starts_with("f, line 1, column "), error.c_str());
        }
    }
};

LARMOR_TEST(TestParser, QCoreApplication)
#include "test_parser.moc"
