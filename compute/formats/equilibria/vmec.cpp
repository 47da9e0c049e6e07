#include "formats/equilibria/vmec.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "formats/netcdf/netcdf_file.h"
#include "support/text.h"

namespace larmor {
namespace {

/// `suffix` picks the modes of the surfaces' shape, or the larger set of the field.
std::vector<FourierMode> modesIn(const NetCdfFile& file, const std::string& suffix, int periods) {
    constexpr int highestHarmonic = 128;
    const std::string xm = "xm" + suffix, xn = "xn" + suffix;
    const int count = file.lengthOf(xm, vmecModeLimit);
    const std::vector<double> m = file.numbers(xm, {count}), n = file.numbers(xn, {count});
    std::vector<FourierMode> modes;
    for (int i = 0; i < count; ++i) {
        if (m[i] != std::floor(m[i]) || m[i] < 0 || m[i] > highestHarmonic) {
            file.fail(xm, fmt::format("value {} is {}, but must be a whole number from 0 to the limit of {}", i + 1,
                                      m[i], highestHarmonic));
        }
        if (std::fmod(n[i], periods) != 0 || std::abs(n[i]) > highestHarmonic * periods) {
            file.fail(xn, fmt::format("value {} is {}, but must be a multiple of the {}, up to the limit of {} times",
                                      i + 1, n[i], counted(periods, "period"), highestHarmonic));
        }
        modes.push_back({int(m[i]), int(n[i])});
    }
    return modes;
}

/// The half grid lies between the surfaces of the full one, and its first row in the file is a dummy.
enum class RadialGrid { Full, Half };

/// An empty name stands for zeros.
FluxSeries seriesIn(const NetCdfFile& file, const std::string& cosines, const std::string& sines,
                    const std::vector<FourierMode>& modes, int rows, RadialGrid grid) {
    const int first = int(grid == RadialGrid::Half);
    std::vector<double> surfaces;
    for (int row = first; row < rows; ++row) surfaces.push_back((row - 0.5 * first) / (rows - 1));
    std::vector<std::complex<double>> amplitudes;
    for (const auto& [name, factor] : {std::pair(cosines, std::complex(1.0, 0.0)), {sines, {0, -1}}}) {
        if (name.empty()) continue;
        const std::vector<double> values = file.numbers(name, {rows, int(modes.size())});
        amplitudes.resize(surfaces.size() * modes.size());
        for (std::size_t i = 0; i < amplitudes.size(); ++i) amplitudes[i] += factor * values[i + first * modes.size()];
    }
    return {modes, std::move(surfaces), std::move(amplitudes)};
}

}  // namespace

Vmec readVmec(std::string_view bytes, const std::string& name, ImportReport& report) {
    const NetCdfFile file(bytes, name);
    const auto flag = [&](const char* variable) { return file.has(variable) ? file.number(variable) : 0; };
    const int periods = file.whole("nfp", 1, 1000), rows = file.whole("ns", 4, vmecSurfaceLimit);
    const bool symmetric = flag("lasym__logical__") == 0;
    if (flag("lrfp__logical__") != 0)
        file.fail("lrfp__logical__", "the surfaces are labelled by poloidal flux, which Larmor does not read");
    const std::vector<FourierMode> ofShape = modesIn(file, "", periods);
    const std::vector<FourierMode> ofField = file.has("xm_nyq") ? modesIn(file, "_nyq", periods) : ofShape;
    report.facts.push_back(fmt::format("It has {}, {} and {}, {} stellarator symmetry.", counted(periods, "period"),
                                       counted(rows, "surface"), counted(std::ssize(ofShape), "mode"),
                                       symmetric ? "with" : "without"));
    // 11 is VMEC's own word for success.
    if (const double status = flag("ier_flag"); status != 0 && status != 11)
        report.assume(fmt::format("The equilibrium is usable, though VMEC ended with the error flag {}.", status));
    const auto partner = [&](const char* variable) { return symmetric ? "" : variable; };
    return {periods, seriesIn(file, "rmnc", partner("rmns"), ofShape, rows, RadialGrid::Full),
            seriesIn(file, partner("zmnc"), "zmns", ofShape, rows, RadialGrid::Full),
            seriesIn(file, "bsupumnc", partner("bsupumns"), ofField, rows, RadialGrid::Half),
            seriesIn(file, "bsupvmnc", partner("bsupvmns"), ofField, rows, RadialGrid::Half)};
}

}  // namespace larmor
