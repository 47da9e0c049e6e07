add_executable(naive-boris naive_boris.cpp)
target_link_libraries(naive-boris PRIVATE larmor_support)
target_compile_options(naive-boris PRIVATE -O3 -fno-tree-vectorize)

if(LARMOR_HAS_CUDA)
  add_executable(copy-bandwidth copy_bandwidth.cpp)
  target_link_libraries(copy-bandwidth PRIVATE larmor_cuda CUDA::cudart_static)
endif()
