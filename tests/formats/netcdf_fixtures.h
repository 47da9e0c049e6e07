#pragma once

#include <fmt/format.h>
#include <netcdf.h>
#include <netcdf_mem.h>

#include <complex>
#include <cstdlib>
#include <functional>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

#include "kernel/math/constants.h"
#include "maps/field_map.h"

// Small VMEC and mgrid files, written from formulas.
namespace larmor::testing {

struct NetCdfVariable {
    std::vector<std::size_t> shape;
    std::vector<double> values;  ///< none: it is declared, and never written
    bool isText = false;
};

using NetCdfContents = std::map<std::string, NetCdfVariable>;

inline std::string netCdfBytes(const NetCdfContents& contents, int format = NC_64BIT_OFFSET) {
    const auto check = [](int status) {
        if (status != NC_NOERR) throw std::runtime_error(nc_strerror(status));
    };
    int file = 0;
    check(nc_create_mem("fixture", format, 0, &file));
    std::map<std::size_t, int> dimensions;
    std::vector<int> ids;
    for (const auto& [name, variable] : contents) {
        std::vector<int> own;
        for (const std::size_t size : variable.shape) {
            if (!dimensions.contains(size))
                check(nc_def_dim(file, fmt::format("dim_{}", size).c_str(), size, &dimensions[size]));
            own.push_back(dimensions[size]);
        }
        check(nc_def_var(file, name.c_str(), variable.isText ? NC_CHAR : NC_DOUBLE, int(own.size()), own.data(),
                         &ids.emplace_back()));
    }
    check(nc_enddef(file));
    for (std::size_t i = 0; const auto& [name, variable] : contents) {
        const int id = ids[i++];
        if (variable.isText) {
            check(nc_put_var_text(file, id, std::string(variable.values.begin(), variable.values.end()).c_str()));
        } else if (!variable.values.empty()) {
            check(nc_put_var_double(file, id, variable.values.data()));
        }
    }
    NC_memio memory{};
    check(nc_close_memio(file, &memory));
    std::string bytes(static_cast<const char*>(memory.memory), memory.size);
    std::free(memory.memory);
    return bytes;
}

/// An ellipse that turns about a helical axis. With the label ζ = √s exp(iθ) and e = exp(iN(φ − turn)), a point is at
/// r + iz = R + i·lift + h·e + a·ζ + b·e·conj(ζ), which can be inverted exactly. The field is no equilibrium.
struct TurningEllipse {
    using Complex = std::complex<double>;
    static constexpr int periods = 3;
    static constexpr double major = 3, h = 0.2, a = 0.5, iota = 0.4;

    double turn = 0, lift = 0;  ///< either breaks stellarator symmetry
    double b = 0.15;

    Complex twistAt(double phi) const { return std::polar(1.0, periods * (phi - turn)); }
    Complex axisAt(double phi) const { return Complex(major, lift) + h * twistAt(phi); }

    Vec3d pointAt(double s, double theta, double phi) const {
        const Complex label = std::polar(std::sqrt(s), theta);
        const Complex place = axisAt(phi) + a * label + b * twistAt(phi) * conj(label);
        return turnedAboutZ({place.real(), 0, place.imag()}, phi);
    }

    Complex labelAt(const Vec3d& at) const {
        const double phi = std::atan2(at.y, at.x);
        const Complex offset = Complex(std::hypot(at.x, at.y), at.z) - axisAt(phi);
        return (a * offset - b * twistAt(phi) * conj(offset)) / (a * a - b * b);
    }

    /// B·∇φ is 1 + 0.1 s + 0.2 √s cos θ + 0.05 s cos 2θ, and B·∇θ is ι times that.
    Vec3d field(const Vec3d& at) const {
        const double phi = std::atan2(at.y, at.x);
        const Complex label = labelAt(at), twisted = b * twistAt(phi) * conj(label), i(0, 1);
        const double toroidal = 1 + 0.1 * norm(label) + 0.2 * label.real() + 0.05 * (label * label).real();
        const Complex inPlane =
            toroidal * i * (iota * (a * label - twisted) + double(periods) * (h * twistAt(phi) + twisted));
        return turnedAboutZ({inPlane.real(), toroidal * std::hypot(at.x, at.y), inPlane.imag()}, phi);
    }

    NetCdfContents contents(std::size_t surfaces = 12) const {
        const bool asymmetric = turn != 0 || lift != 0;
        NetCdfContents file{{"nfp", {{}, {periods}}},
                            {"ns", {{}, {double(surfaces)}}},
                            {"lasym__logical__", {{}, {double(asymmetric)}}},
                            {"xm", {{4}, {0, 0, 1, 1}}},
                            {"xn", {{4}, {0, periods, 0, periods}}},
                            {"xm_nyq", {{3}, {0, 1, 2}}},
                            {"xn_nyq", {{3}, {0, 0, 0}}}};
        const auto add = [&](const char* name, const std::vector<double>& row) {
            NetCdfVariable& variable = file.try_emplace(name, std::vector{surfaces, row.size()}).first->second;
            variable.values.insert(variable.values.end(), row.begin(), row.end());
        };
        const double c = std::cos(periods * turn), d = std::sin(periods * turn);
        for (std::size_t row = 0; row < surfaces; ++row) {
            const double rho = std::sqrt(double(row) / double(surfaces - 1));
            add("rmnc", {major, h * c, a * rho, b * rho * c});
            add("zmns", {0, -h * c, a * rho, -b * rho * c});
            // The half grid's first row is a dummy.
            const double s = row == 0 ? 0 : (double(row) - 0.5) / double(surfaces - 1), used = double(row > 0);
            for (const auto& [name, factor] : {std::pair("bsupvmnc", used), {"bsupumnc", used * iota}})
                add(name, {factor * (1 + 0.1 * s), factor * 0.2 * std::sqrt(s), factor * 0.05 * s});
            if (!asymmetric) continue;
            add("rmns", {0, -h * d, 0, -b * rho * d});
            add("zmnc", {lift, -h * d, 0, -b * rho * d});
            for (const char* name : {"bsupumns", "bsupvmns"}) add(name, {0, 0, 0});
        }
        return file;
    }
};

/// Two groups of coils, from r = 1 to 2 m and z = −0.5 to 0.5 m, with two periods. For 1 A, the first gives a toroidal
/// field and the second a quadrupole.
struct TwoGroups {
    static constexpr double currents[]{3, -2};

    static Vec3d field(int group, const Vec3d& at) {
        return group == 0 ? 1 / (at.x * at.x + at.y * at.y) * Vec3d{-at.y, at.x, 0} : Vec3d{at.y, at.x, 0};
    }

    static Vec3d potential(int group, const Vec3d& at) {
        return {0, 0, group == 0 ? -std::log(std::hypot(at.x, at.y)) : (at.y * at.y - at.x * at.x) / 2};
    }

    /// `mode` is R for raw or S for scaled. `letters` has b for the field, and a for the potential.
    static NetCdfContents contents(char mode, const std::string& letters, std::size_t around = 32,
                                   std::size_t across = 21, std::size_t up = 5) {
        NetCdfContents file{{"ir", {{}, {double(across)}}},
                            {"jz", {{}, {double(up)}}},
                            {"kp", {{}, {double(around)}}},
                            {"nfp", {{}, {2}}},
                            {"nextcur", {{}, {2}}},
                            {"rmin", {{}, {1}}},
                            {"rmax", {{}, {2}}},
                            {"zmin", {{}, {-0.5}}},
                            {"zmax", {{}, {0.5}}},
                            {"mgrid_mode", {{1}, {double(mode)}, true}},
                            {"raw_coil_cur", {{2}, {currents[0], currents[1]}}}};
        for (const char letter : letters) {
            for (const int group : {0, 1}) {
                for (std::size_t node = 0; node < around * up * across; ++node) {
                    const std::size_t row = node / across, plane = row / up;
                    const double phi = constants::pi * double(plane) / double(around);
                    const Vec3d at = turnedAboutZ(
                        {1 + double(node % across) / double(across - 1), 0, double(row % up) / double(up - 1) - 0.5},
                        phi);
                    const Vec3d value = (mode == 'R' ? currents[group] : 1) *
                                        turnedAboutZ((letter == 'b' ? field : potential)(group, at), -phi);
                    for (int i = 0; i < 3; ++i) {
                        const std::string name = fmt::format("{}{}_00{}", letter, "rpz"[i], group + 1);
                        file.try_emplace(name, std::vector{around, up, across})
                            .first->second.values.push_back(channelOf(value, i));
                    }
                }
            }
        }
        return file;
    }
};

}  // namespace larmor::testing
