#include "scarcity.hpp"

#include <cstddef>
#include <cstdlib>
#include <new>

namespace {

[[maybe_unused]] constexpr std::size_t large = 600;  // more than Kokkos's labels and the text of a message take
thread_local int blocks_left = -1;

}  // namespace

thalweg::test::Scarcity::Scarcity(int large_blocks) { blocks_left = large_blocks; }
thalweg::test::Scarcity::~Scarcity() { blocks_left = -1; }

#ifndef __CUDA_ARCH__  // nvcc would compile these for the GPU too
void* operator new(std::size_t bytes, std::nothrow_t const& /*quietly*/) noexcept { return std::malloc(bytes + 1); }

void* operator new(std::size_t bytes) {
  bool const refused = bytes >= large && blocks_left >= 0 && blocks_left-- == 0;
  void* const block = refused ? nullptr : operator new(bytes, std::nothrow);
  if (block == nullptr) throw std::bad_alloc();
  return block;
}

void operator delete(void* block) noexcept { std::free(block); }
void operator delete(void* block, std::size_t /*bytes*/) noexcept { std::free(block); }
#endif
