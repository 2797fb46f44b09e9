// What leads up to the tensor cores, which runs on any backend.

#include <bit>
#include <cmath>

#include "harness.hpp"
#include "support/host_teams.hpp"

using namespace thalweg::test;
namespace matmul = thalweg::detail::matmul;
namespace tensor = matmul::tensor;
using tensor::Format;

namespace {

using Exec = Kokkos::DefaultExecutionSpace;

template <class Piece>
struct Copied {
  std::vector<Piece> pieces;
  Index pitch;
  std::uint32_t largest;
};

template <Format Kind, class Piece, class T>
Copied<Piece> copy_of(Matrices<T>& matrices) {
  Copy<Exec, T> const own(matrices);
  Index const pitch = tensor::copied_length<Kind>(matrices.cols) / Index{sizeof(Piece)};
  Kokkos::View<Piece*, Exec> const to("to", matrices.batches * matrices.rows * pitch);
  Kokkos::deep_copy(to, 99);
  Kokkos::View<std::uint32_t, Exec> const largest("largest");
  tensor::copy_to_lines<Kind>(Exec(), matmul::strided<T const>(own.view), matrices.batches, matrices.rows,
                              matrices.cols, reinterpret_cast<unsigned char*>(to.data()), largest.data());
  auto const host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), to);
  return {{host.data(), host.data() + host.size()},
          pitch,
          Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), largest)()};
}

template <Format Kind, class T>
void check_copy(Storage storage) {
  Matrices<T> matrices(2, 70, 131, storage, 77);
  std::mt19937 random(1);
  matrices.each([&](auto... place) { matrices(place...) = static_cast<T>(random()); });
  auto const copied = copy_of<Kind, T>(matrices);
  std::vector<T> wanted(copied.pieces.size());
  matrices.each([&](Index batch, Index row, Index k) {
    wanted[static_cast<std::size_t>((batch * 70 + row) * copied.pitch + k)] = matrices(batch, row, k);
  });
  CHECK(copied.pieces == wanted);
}

}  // namespace

TEST_CASE("A factor is copied into lines along k, which end in zeros", "[gemm]") {
  for (Storage const storage : {Storage::padded_columns, Storage::padded_rows, Storage::scattered}) {
    check_copy<Format::half, std::uint16_t>(storage);
    check_copy<Format::int8, std::uint8_t>(storage);
  }
}

TEST_CASE("The three pieces of a split float add up to it", "[gemm]") {
  Matrices<float> matrices(1, 30, 100, Storage::by_column, 0);
  std::mt19937 random(2);
  for (float& value : matrices.memory)
    value = std::ldexp(std::uniform_real_distribution<float>(1, 2)(random), static_cast<int>(random() % 220) - 103) *
            (random() % 2 == 0 ? 1.0F : -1.0F);
  matrices.memory[0] = 0;
  matrices.memory[1] = -0x1p126F;
  auto const copied = copy_of<Format::split, std::uint16_t>(matrices);
  CHECK(std::bit_cast<float>(copied.largest) == 0x1p126F);
  matrices.each([&](Index batch, Index row, Index k) {
    auto const piece = [&](Index plane) {
      auto const place = static_cast<std::size_t>(row * copied.pitch + (k / 64 * 3 + plane) * 64 + k % 64);
      return double{std::bit_cast<float>(std::uint32_t{copied.pieces[place]} << 16U)};
    };
    REQUIRE(piece(0) + piece(1) + piece(2) == matrices(batch, row, k));
    REQUIRE(std::abs(piece(2)) <= std::abs(piece(0)) * 0x1p-16);
  });

  for (float const unfit : {poison<float>(), -INFINITY, 0x1p127F, 0x1p-104F}) {
    matrices.memory[2345] = unfit;
    CHECK(copy_of<Format::split, std::uint16_t>(matrices).largest == tensor::infinite_bits);
  }
}

TEST_CASE("The copies of a part fit their limit, however large the product", "[gemm]") {
  for (Index const batches : {1, 5000}) {
    for (Index const rows : {100, 9000, 3'000'001}) {
      for (Index const length : {128, 50'048, 1 << 21}) {
        auto const part = tensor::largest_part({batches, rows, 777, 1}, length, 0);
        CHECK(!part.is_empty());
        CHECK(part.cols == 777);
        CHECK(part.batches * part.rows * length <= tensor::most_copied_bytes);
      }
    }
  }
  CHECK(tensor::largest_part({1, 1000, 1000, 1}, 1 << 22, 0).is_empty());
}
