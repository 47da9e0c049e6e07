# Builds larmor-cli and the library with no root; docs/install.md has the commands.
name: larmor
channels: [conda-forge, nodefaults]
dependencies:
  - c-compiler
  - cxx-compiler
  - cmake >=3.25
  - ninja
  - cli11
  - fmt
  - hdf5
  - icu
  - libhwy
  - libnetcdf
  - nlohmann_json
  - assimp
  - pugixml
  - eigen
  - tbb-devel
  - tomlplusplus
  - zlib
  # For the GPU. Leave these out for a CPU build, or to use the cluster's own toolkit.
  - cuda-version >=12.8,<13.1
  - cuda-nvcc
  - cuda-cudart-static
  - cuda-nvrtc-dev
  - libcufft-dev
