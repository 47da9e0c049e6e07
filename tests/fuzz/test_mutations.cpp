#include <random>

#include "fuzz/targets.h"
#include "testing.h"

using namespace larmor;
using namespace larmor::testing;

namespace {

/// Cut short, with a part gone or doubled, with a byte changed, or with an awkward number in place of a digit.
std::string damaged(std::string text, std::mt19937& random) {
    static const std::vector<std::string> numbers{
        "0", "-1", "1e308", "1e-320", "nan", "inf", "99999999999999999999", "2147483648"};
    const std::size_t at = random() % text.size(), length = 1 + random() % 20;
    const std::size_t digit = text.find_first_of("0123456789", at);
    switch (random() % 6) {
        case 0: return text.substr(0, at);
        case 1: return text.erase(at, length);
        case 2: return text.insert(at, text.substr(random() % text.size(), length));
        case 3: return text.replace(at, 1, 1, char(random()));
        default: return digit == std::string::npos ? text : text.replace(digit, 1, numbers[random() % numbers.size()]);
    }
}

}  // namespace

/// The fuzzer's targets, for a moment each and with no sanitizer.
class TestMutations : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void damagedInputIsReadOrRefused_data() {
        QTest::addColumn<std::size_t>("index");
        for (std::size_t i = 0; i < fuzz::targets().size(); ++i)
            QTest::newRow(std::string(fuzz::targets()[i].name).c_str()) << i;
    }

    void damagedInputIsReadOrRefused() {
        QFETCH(const std::size_t, index);
        const fuzz::Target& target = fuzz::targets()[index];
        const std::vector<std::string> seeds = target.seeds();
        std::mt19937 random(1);
        int refused = 0;
        constexpr int trials = 200;
        // Each seed's trials come together, while its maps and electrodes are still in the cache.
        for (std::size_t seed = 0; seed < seeds.size(); ++seed) {
            QCOMPARE(asQString(inputErrorOf([&] { target.read(seeds[seed]); })), "");
            for (std::size_t trial = seed; trial < trials; trial += seeds.size()) {
                const std::string input = damaged(seeds[seed], random);
                try {
                    refused += int(!target.accepts(input));
                } catch (const std::exception& fault) {
                    QFAIL(fmt::format("{} on:\n{}", fault.what(), input).c_str());
                }
            }
        }
        QVERIFY(refused > 0 && refused < trials);
    }
};

LARMOR_TEST(TestMutations, QCoreApplication)
#include "test_mutations.moc"
