#include <bit>
#include <cstdint>
#include <random>
#include <thalweg/bits.hpp>
#include <utility>
#include <vector>

#include "support/catch.hpp"

namespace {

namespace bits = thalweg::bits;
using bits::detail::Fold;
using bits::detail::Sweep;
using thalweg::test::ContainsSubstring;
using thalweg::test::message_of;

using Exec = THALWEG_EXECUTION_SPACE;

template <class T>
using Line = Kokkos::View<T*, Exec>;
template <class T>
using Block = Kokkos::View<T***, Kokkos::LayoutStride, Exec>;

template <class T>
Line<T> line_of(std::vector<T> values) {
  Line<T> const line("line", values.size());
  Kokkos::deep_copy(line, Kokkos::View<T*, Kokkos::HostSpace>(values.data(), values.size()));
  return line;
}

template <class T>
std::vector<T> values_of(Line<T> const& line) {
  std::vector<T> values(line.size());
  Kokkos::deep_copy(Kokkos::View<T*, Kokkos::HostSpace>(values.data(), values.size()), line);
  return values;
}

/// A block of rank 3 inside a longer array of random values, with a copy of those on the host.
template <class T>
struct Field {
  std::vector<T> host;
  Line<T> memory;
  int start;
  Block<T> view;

  /// Style 0 is contiguous; 1 has padded rows that stay aligned; 2 has gaps; 3 has its axes reversed.
  Field(std::mt19937_64& random, int const (&n)[3], int style, int first, std::uint64_t (*draw)(std::uint64_t))
      : start(first) {
    int const step = style == 2 ? 2 : 1;
    int const row = style == 1 ? (n[2] + 31) / 16 * 16 : n[2] * step;
    Kokkos::LayoutStride const layout = style == 3 ? Kokkos::LayoutStride(n[0], 1, n[1], n[0], n[2], n[0] * n[1])
                                                   : Kokkos::LayoutStride(n[0], n[1] * row, n[1], row, n[2], step);
    host.resize(first + n[0] * n[1] * row + 40);
    for (T& value : host) value = static_cast<T>(draw(random()));
    memory = line_of(host);
    view = Block<T>(memory.data() + first, layout);
  }

  T& at(int i, int j, int k) { return host[start + i * view.stride(0) + j * view.stride(1) + k * view.stride(2)]; }
};

std::uint64_t any_word(std::uint64_t random) { return random; }
std::uint64_t below_8(std::uint64_t random) { return random % 8; }
std::uint64_t few_bits(std::uint64_t random) {
  return random % 512 < 64 ? std::uint64_t{1} << (random >> 9) % 64 >> random % 64 : 0;
}
std::uint64_t most_bits(std::uint64_t random) { return ~few_bits(random); }

/// Calls `check(random, extents, style_of_next_view, first_of_next_view)` for shapes that take every way through.
template <class Check>
void for_random_shapes(Check const& check) {
  std::mt19937_64 random(4);
  for (int trial = 0; trial < 160; ++trial) {
    auto const below = [&](int limit) { return static_cast<int>(random() % limit); };
    int const n[3] = {1 + below(3), 1 + below(trial % 16 == 0 ? 300 : 5),
                      trial % 3 == 0 ? 16 * (1 + below(3)) : 1 + below(70)};
    int const shared_start = trial % 4 == 0 ? below(17) : 0;
    CAPTURE(trial);
    check(
        random, n, [&] { return trial % 5 < 3 ? trial % 5 % 2 : below(4); },
        [&] { return trial % 7 == 0 ? below(5) : shared_start; });
  }
}

template <class Visit>
void for_each_index(int const (&n)[3], Visit const& visit) {
  for (int i = 0; i < n[0]; ++i) {
    for (int j = 0; j < n[1]; ++j) {
      for (int k = 0; k < n[2]; ++k) visit(i, j, k);
    }
  }
}

template <Sweep Kind>
void check_apply() {
  for_random_shapes([](auto& random, auto const& n, auto const& style, auto const& first) {
    Field<std::uint8_t> bytes(random, n, style(), first(), any_word);
    Field<std::uint8_t> shifts(random, n, style(), first(), below_8);
    Field<std::uint64_t> words(random, n, style(), first(), any_word);
    Field<std::int16_t> counts(random, n, style(), first(), any_word);
    bits::detail::apply_with<Kind>(Exec(), bits::Dshiftl(), bytes.view, 0xa5, shifts.view, bytes.view);
    bits::detail::apply_with<Kind>(Exec(), bits::Popcnt(), words.view, counts.view);
    for_each_index(n, [&](int i, int j, int k) {
      bytes.at(i, j, k) = static_cast<std::uint8_t>((bytes.at(i, j, k) * 256 + 0xa5) << shifts.at(i, j, k) >> 8);
      counts.at(i, j, k) = static_cast<std::int16_t>(std::popcount(words.at(i, j, k)));
    });
    REQUIRE(values_of(bytes.memory) == bytes.host);
    REQUIRE(values_of(counts.memory) == counts.host);
  });
}

template <Sweep Kind>
void check_reductions() {
  for_random_shapes([](auto& random, auto const& n, auto const& style, auto const& first) {
    Field<std::int64_t> dense(random, n, style(), first(), most_bits);
    Field<std::uint32_t> sparse(random, n, style(), first(), few_bits);
    Field<std::int8_t> bytes(random, n, style(), first(), any_word);
    Field<std::uint8_t> mask(random, n, style(), first(), below_8);
    std::int64_t all = -1;
    std::uint32_t any = 0;
    int parity = 0;
    for_each_index(n, [&](int i, int j, int k) {
      all &= dense.at(i, j, k);
      any |= sparse.at(i, j, k);
      if (mask.at(i, j, k) != 0) parity ^= bytes.at(i, j, k);
    });
    REQUIRE(bits::detail::reduce_whole<Fold::all, Kind>(Exec(), dense.view, true) == all);
    REQUIRE(bits::detail::reduce_whole<Fold::any, Kind>(Exec(), sparse.view, true) == any);
    REQUIRE(bits::detail::reduce_whole<Fold::parity, Kind>(Exec(), bytes.view, mask.view) == parity);
  });
}

}  // namespace

static_assert(bits::BitSize()(0L) == bits::bit_size(0L) && bits::Not()(0) == -1 &&
              bits::Maskl<std::uint8_t>()(3) == 0xe0);
static_assert(bits::Ishftc()(241, 1, 3) == 242 && bits::Mvbits()(15, 0, 4, 15, 2) == 63 && bits::Maskr<>()(3) == 7);

TEST_CASE("Both sweeps write each element of any layout, and nothing else", "[bits]") {
  check_apply<Sweep::packs>();
  if constexpr (thalweg::detail::runs_on_host<Exec>) check_apply<bits::detail::sweep_for<Exec>>();
}

TEST_CASE("Both sweeps reduce any layout as a plain loop does", "[bits]") {
  check_reductions<Sweep::packs>();
  if constexpr (thalweg::detail::runs_on_host<Exec>) check_reductions<bits::detail::sweep_for<Exec>>();
}

TEST_CASE("Views that can be aligned together move in packs", "[bits]") {
  Line<int> const a("a", 100);
  auto const lanes_for = [&](int in_start, int out_start) {
    thalweg::detail::Footprint const arrays[] = {thalweg::detail::footprint_of(Line<int>(a.data() + in_start, 41)),
                                                 thalweg::detail::footprint_of(Line<int>(a.data() + out_start, 41))};
    int lanes = 0;
    bits::detail::with_pack_sweep<4>(thalweg::detail::loop_over<1>(arrays, 1), arrays,
                                     [&](auto sweep) { lanes = sweep.lanes; });
    return lanes;
  };
  CHECK(lanes_for(0, 48) == 4);
  CHECK(lanes_for(1, 49) == 4);
  CHECK(lanes_for(1, 48) == 1);
}

TEST_CASE("The functor runs under the caller's own policy", "[bits]") {
  auto const words = line_of<int>({-4, 8, 6, 1, 2, 3});
  auto const out = line_of<int>({9, 9, 9, 9, 9, 9});
  Kokkos::parallel_for(Kokkos::RangePolicy<Exec>(0, 2), bits::Apply(bits::Ishft(), words, -1, out));
  CHECK(values_of(out) == std::vector{2147483646, 4, 9, 9, 9, 9});

  Kokkos::View<int const**, Kokkos::LayoutRight, Exec> const rows(words.data(), 2, 3);
  Kokkos::View<int**, Kokkos::LayoutLeft, Exec> const columns(out.data(), 2, 3);
  Kokkos::parallel_for(Kokkos::MDRangePolicy<Exec, Kokkos::Rank<2>>({0, 1}, {2, 3}),
                       bits::Apply(bits::Ior(), 16, rows, columns));
  CHECK(values_of(out) == std::vector{2147483646, 4, 24, 18, 22, 19});
}

TEST_CASE("apply takes ranks 0 to 8, empty Views and bool results", "[bits]") {
  auto const words = line_of<int>({1, 2, 3, 4});
  auto const out = line_of<int>({9, 9, 9, 9});
  Kokkos::View<int********, Kokkos::LayoutRight, Exec> const right(words.data(), 2, 1, 1, 1, 1, 1, 1, 2);
  Kokkos::View<int********, Kokkos::LayoutLeft, Exec> const left(out.data(), 2, 1, 1, 1, 1, 1, 1, 2);
  bits::apply(Exec(), bits::Not(), right, left);
  bits::apply(Exec(), bits::Maskr<>(), 3, Kokkos::View<int, Exec>(out.data()));
  bits::apply(Exec(), bits::Maskr<>(), 1, Line<int>(out.data(), 0));
  CHECK(values_of(out) == std::vector{7, -4, -3, -5});

  Line<bool> const odd("odd", 4);
  bits::apply(Exec(), bits::Btest(), words, 0, odd);
  CHECK(bits::iparity(Exec(), words, odd) == 2);
  CHECK(bits::iall(Exec(), words, odd) == 1);
  CHECK(bits::iany(Exec(), words) == 7);
  CHECK(bits::iall(Exec(), words, false) == -1);
  CHECK(bits::iall(Exec(), Line<int>()) == -1);
  CHECK(bits::iany(Exec(), Line<int>()) == 0);
}

TEST_CASE("A reduction along an axis folds each line", "[bits]") {
  auto const words = line_of<int>({1, 3, 5, 2, 6, 7});
  auto const flags = line_of<int>({1, 1, 0, 0, 0, 0});
  Kokkos::View<int**, Kokkos::LayoutRight, Exec> const array(words.data(), 2, 3);
  Kokkos::View<int**, Kokkos::LayoutRight, Exec> const mask(flags.data(), 2, 3);
  Line<int> const two("two", 2);
  Line<int> const three("three", 3);
  bits::iany(Exec(), array, 0, three);
  CHECK(values_of(three) == std::vector{3, 7, 7});
  bits::iparity(Exec(), array, 1, two);
  CHECK(values_of(two) == std::vector{7, 3});
  bits::iall(Exec(), array, 1, mask, two);
  CHECK(values_of(two) == std::vector{1, -1});
  bits::iany(Exec(), words, 0, Kokkos::View<int, Exec>(two.data()));
  CHECK(values_of(two) == std::vector{7, -1});

  CHECK(message_of([&] { bits::iany(Exec(), array, 2, two); }) == "bits::iany: axis is 2, outside 0 to 1");
  CHECK_THAT(message_of([&] { bits::iany(Exec(), array, 0, two); }), ContainsSubstring("result is 2, array is 2 x 3"));
  CHECK_THAT(message_of([&] { bits::iany(Exec(), array, 1, Line<int>(words.data(), 2)); }),
             ContainsSubstring("overlaps"));
}

TEST_CASE("Other shapes and partial overlaps are refused before anything is written", "[bits]") {
  auto const words = line_of<int>({1, 2, 3, 4});
  Line<int> const head(words.data(), 3);
  Line<int> const tail(words.data() + 1, 3);
  CHECK(message_of([&] { bits::apply(Exec(), bits::Ior(), 8, head, words); }) ==
        "bits::apply: argument 2 is 3, the result is 4");
  CHECK_THAT(message_of([&] { bits::apply(Exec(), bits::Ior(), 8, head, tail); }),
             ContainsSubstring("argument 2 overlaps"));
  CHECK_THAT(message_of([&] { bits::Apply(bits::Ior(), 8, head, words); }), ContainsSubstring("bits::Apply"));
  CHECK(message_of([&] { return bits::iany(Exec(), words, head); }) == "bits::iany: mask is 3, array is 4");
  Kokkos::View<int*, Kokkos::LayoutStride, Exec> const repeated(words.data(), Kokkos::LayoutStride(3, 0));
  CHECK(message_of([&] { bits::Apply(bits::Ior(), 8, 1, repeated); }) ==
        "bits::Apply: the strides of the result give two indices one element");
  CHECK(values_of(words) == std::vector{1, 2, 3, 4});
}
