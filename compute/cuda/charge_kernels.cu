#include "cuda/charge_kernels.h"

#include "cuda/item_launch.cuh"

namespace larmor {
namespace {

/// Four threads take each particle, so that the adds to a face go to memory as one.
template <class Real>
__global__ void depositKernel(ParticleArrays<Real> arrays, ParticleRange range, ChargeDeposit<Real> deposit,
                              unsigned long long* pairs) {
    for (Count i = threadNumber(); i < 4 * range.count; i += threadCount())
        deposit.template add<4>(arrays, range.first + i / 4, pairs, int(i % 4));
}

__global__ void unpairKernel(int nodes, int rowLength, unsigned long long* pairs, unsigned long long* sums) {
    const Count i = threadNumber();
    if (i >= nodes) return;
    const auto take = [&](Count at) {
        const unsigned long long sum = at >= 0 ? pairs[at] : 0;
        if (sum != 0) pairs[at] = 0;
        return sum;
    };
    if (const unsigned long long sum = take(2 * i) + take(2 * (i - rowLength) + 1); sum != 0) sums[i] += sum;
}

__global__ void cornerKernel(PoissonProblem problem, double* table) {
    if (const auto i = int(threadNumber()); i < problem.corners().size())
        table[i] = problem.antiderivativeAt(problem.corners().nodeAt(i));
}

__global__ void greenKernel(PoissonProblem problem, const double* table, float* doubled) {
    if (const auto i = int(threadNumber()); i < twice(problem.shape).size())
        doubled[i] = problem.greenAt(twice(problem.shape).nodeAt(i), table);
}

__global__ void keepGreenKernel(PoissonProblem problem, const float2* waves, float* green) {
    if (const auto i = int(threadNumber()); i < wavesOf(problem.shape).size())
        green[i] = waves[i].x * problem.gainAt(wavesOf(problem.shape).nodeAt(i));
}

__global__ void padKernel(GridShape shape, const unsigned long long* sums, float* doubled) {
    const auto i = int(threadNumber());
    if (i >= shape.size()) return;
    const Vec3<int> node = shape.nodeAt(i);
    doubled[twice(shape).indexOf(node.x, node.y, node.z)] = chargeOf(sums[i]);
}

__global__ void multiplyKernel(int size, const float* green, float2* waves) {
    if (const auto i = int(threadNumber()); i < size) waves[i] = {green[i] * waves[i].x, green[i] * waves[i].y};
}

__global__ void cropKernel(GridShape shape, const float* doubled, float* potential) {
    const auto i = int(threadNumber());
    if (i >= shape.size()) return;
    const Vec3<int> node = shape.nodeAt(i);
    potential[i] = doubled[twice(shape).indexOf(node.x, node.y, node.z)];
}

template <class Real>
__global__ void fallKernel(GridShape shape, const float* potential, PaddedNode<Real>* nodes) {
    const auto i = int(threadNumber());
    if (i >= shape.size()) return;
    const Vec3<float> fall = fallAt(potential, shape, i);
    nodes[i] = {fall.x, fall.y, fall.z, 0};
}

}  // namespace

void launchDeposit(const Queue& queue, const ParticleStore& store, ParticleRange range,
                   const ChargeDeposit<double>& deposit, unsigned long long* pairs, unsigned long long* sums) {
    store.visit([&]<class Real>(const ParticleArrays<Real>& arrays) {
        launch(queue, 4 * range.count, depositKernel<Real>, arrays, range, deposit.as<Real>(), pairs);
    });
    launch(queue, deposit.nodes(), unpairKernel, deposit.nodes(), deposit.shape.x, pairs, sums);
}

void launchGreen(const Queue& queue, const PoissonProblem& problem, double* table, float* doubled) {
    launch(queue, problem.corners().size(), cornerKernel, problem, table);
    launch(queue, twice(problem.shape).size(), greenKernel, problem, table, doubled);
}

void launchKeepGreen(const Queue& queue, const PoissonProblem& problem, const float2* waves, float* green) {
    launch(queue, wavesOf(problem.shape).size(), keepGreenKernel, problem, waves, green);
}

void launchPad(const Queue& queue, GridShape shape, const unsigned long long* sums, float* doubled) {
    launch(queue, shape.size(), padKernel, shape, sums, doubled);
}

void launchMultiply(const Queue& queue, GridShape shape, const float* green, float2* waves) {
    launch(queue, wavesOf(shape).size(), multiplyKernel, wavesOf(shape).size(), green, waves);
}

void launchCrop(const Queue& queue, GridShape shape, const float* doubled, float* potential) {
    launch(queue, shape.size(), cropKernel, shape, doubled, potential);
}

void launchFalls(const Queue& queue, GridShape shape, const float* potential, PaddedNode<float>* nodes) {
    launch(queue, shape.size(), fallKernel<float>, shape, potential, nodes);
}

void launchFalls(const Queue& queue, GridShape shape, const float* potential, PaddedNode<double>* nodes) {
    launch(queue, shape.size(), fallKernel<double>, shape, potential, nodes);
}

}  // namespace larmor
