#include "solvers/open_poisson.h"

#include <tbb/parallel_for.h>

#include <unsupported/Eigen/FFT>

namespace larmor {
namespace {

using Complex = std::complex<float>;

/// One thread's room for transforming lines of twice some length.
struct LineTransform {
    explicit LineTransform(int half) : size(2 * half), real(size), in(size), out(size) {
        fft.SetFlag(Eigen::FFT<float>::HalfSpectrum);
        fft.SetFlag(Eigen::FFT<float>::Unscaled);
    }

    /// The rest of the line is 0.
    void gather(const Complex* first, int stride, int count) {
        for (int i = 0; i < size; ++i) in[i] = i < count ? first[std::ptrdiff_t(i) * stride] : 0;
    }

    void scatter(Complex* first, int stride, int count) const {
        for (int i = 0; i < count; ++i) first[std::ptrdiff_t(i) * stride] = out[i];
    }

    int size;
    Eigen::FFT<float> fft;
    std::vector<float> real;
    std::vector<Complex> in, out;
};

template <class Work>
void forEachLine(int lines, int half, const Work& work) {
    tbb::parallel_for(tbb::blocked_range(0, lines, 128), [&](const tbb::blocked_range<int>& some) {
        LineTransform own(half);
        for (int line = some.begin(); line < some.end(); ++line) work(line, own);
    });
}

}  // namespace

void OpenPoisson::prepare(const PoissonProblem& problem) {
    problem_ = problem;
    const GridShape corners = problem.corners(), shape{problem.shape.x + 1, problem.shape.y + 1, problem.shape.z + 1};
    std::vector<double> table(corners.size());
    tbb::parallel_for(0, corners.size(), [&](int i) { table[i] = problem.antiderivativeAt(corners.nodeAt(i)); });
    green_.resize(shape.size());
    for (int i = 0; i < shape.size(); ++i) green_[i] = problem.greenAt(shape.nodeAt(i), table.data());
    for (int stride = 1; const int nodes : {shape.x, shape.y, shape.z}) {
        forEachLine(shape.size() / nodes, nodes - 1, [&](int line, LineTransform& own) {
            float* first = &green_[line % stride + line / stride * stride * nodes];
            for (int i = 0; i < own.size; ++i) own.real[i] = first[std::ptrdiff_t(std::min(i, own.size - i)) * stride];
            own.fft.fwd(own.out.data(), own.real.data(), own.size);
            for (int i = 0; i < nodes; ++i) first[std::ptrdiff_t(i) * stride] = own.out[i].real();
        });
        stride *= nodes;
    }
    for (int i = 0; i < shape.size(); ++i) green_[i] *= problem.gainAt(shape.nodeAt(i));
}

// Lines that are all 0, or that no node reads, are not transformed.
void OpenPoisson::solve(const PoissonProblem& problem, const unsigned long long* charges, float* potential) {
    if (problem != problem_) prepare(problem);
    const GridShape shape = problem.shape, waves{shape.x + 1, 2 * shape.y, shape.z},
                    half{shape.x + 1, shape.y + 1, shape.z + 1};
    waves_.resize(waves.size());
    const auto rowOf = [&](int line) { return &waves_[waves.indexOf(0, line % shape.y, line / shape.y)]; };
    const auto columnOf = [&](int line) { return &waves_[waves.indexOf(line % waves.x, 0, line / waves.x)]; };
    forEachLine(shape.y * shape.z, shape.x, [&](int line, LineTransform& own) {
        for (int i = 0; i < shape.x; ++i) own.real[i] = chargeOf(charges[line * shape.x + i]);
        own.fft.fwd(rowOf(line), own.real.data(), own.size);
    });
    forEachLine(waves.x * shape.z, shape.y, [&](int line, LineTransform& own) {
        own.gather(columnOf(line), waves.x, shape.y);
        own.fft.fwd(own.out.data(), own.in.data(), own.size);
        own.scatter(columnOf(line), waves.x, own.size);
    });
    forEachLine(waves.x * waves.y, shape.z, [&](int line, LineTransform& own) {
        own.gather(&waves_[line], waves.x * waves.y, shape.z);
        own.fft.fwd(own.out.data(), own.in.data(), own.size);
        const int j = std::min(line / waves.x, waves.y - line / waves.x);
        for (int k = 0; k < own.size; ++k)
            own.in[k] = own.out[k] * green_[half.indexOf(line % waves.x, j, std::min(k, own.size - k))];
        own.fft.inv(own.out.data(), own.in.data(), own.size);
        own.scatter(&waves_[line], waves.x * waves.y, shape.z);
    });
    forEachLine(waves.x * shape.z, shape.y, [&](int line, LineTransform& own) {
        own.gather(columnOf(line), waves.x, own.size);
        own.fft.inv(own.out.data(), own.in.data(), own.size);
        own.scatter(columnOf(line), waves.x, shape.y);
    });
    forEachLine(shape.y * shape.z, shape.x, [&](int line, LineTransform& own) {
        own.fft.inv(own.real.data(), rowOf(line), own.size);
        std::copy_n(own.real.begin(), shape.x, potential + std::ptrdiff_t(line) * shape.x);
    });
}

}  // namespace larmor
