#include "kernel_names.hpp"

thalweg::test::KernelNames thalweg::test::kernels_without_cpu_flags() { return kernels_of_this_file(); }
