#include <algorithm>
#include <cstdint>
#include <limits>
#include <set>
#include <thalweg/core/detail/overlap.hpp>
#include <thalweg/section/descriptor.hpp>
#include <thalweg/section/detail/choice.hpp>
#include <vector>

#include "support/catch.hpp"
#include "support/strided_model.hpp"

namespace {

using thalweg::describe;
using thalweg::section;
using thalweg::Slice;
using thalweg::TransferPath;
using thalweg::detail::Footprint;
using thalweg::detail::Place;
using namespace thalweg::test;

using Dimensions = std::vector<thalweg::SectionDescriptor::Dimension>;

template <class Data, class Layout = Kokkos::LayoutRight>
using HostView = Kokkos::View<Data, Layout, Kokkos::HostSpace>;

Dimensions dimensions_of(thalweg::SectionDescriptor const& descriptor) {
  return {descriptor.begin(), descriptor.end()};
}

std::vector<std::int64_t> bytes_of(thalweg::SectionDescriptor const& descriptor) {
  Footprint runs{nullptr, descriptor.run_bytes(), descriptor.dimension_count - 1};
  for (int axis = 0; axis < runs.rank; ++axis) {
    runs.count[axis] = descriptor.dimensions[runs.rank - axis].count;
    runs.stride[axis] = descriptor.dimensions[runs.rank - axis].byte_stride;
  }
  auto offsets = byte_offsets(runs);
  for (auto& offset : offsets) offset += descriptor.byte_offset;
  return offsets;
}

}  // namespace

TEST_CASE("A descriptor runs from the element outward", "[section]") {
  HostView<int[5][5][5]> const a("a");
  auto const strided = describe(a, Slice{0, 2, 2}, Slice{1, 2, 1}, Slice{0, 2, 2});
  CHECK(dimensions_of(strided) == Dimensions{{0, 1, 4}, {0, 2, 8}, {1, 2, 20}, {0, 2, 200}});
  CHECK(strided.byte_offset == 20);

  HostView<double**, Kokkos::LayoutLeft> const left("left", 3, 4);
  auto const row = describe(left, Slice{1, 1}, Kokkos::ALL);
  CHECK(dimensions_of(row) == Dimensions{{0, 1, 8}, {1, 1, 8}, {0, 4, 24}});
  CHECK(row.byte_offset == 8);
}

TEST_CASE("Contiguous inner dimensions merge into one run", "[section]") {
  HostView<int[5][5][5]> const a("a");
  auto const block = describe(a, Slice{0, 2}, Slice{1, 2}, Slice{0, 2});
  CHECK(dimensions_of(block) == Dimensions{{0, 1, 4}, {0, 2, 4}, {1, 2, 20}, {0, 2, 100}});
  CHECK(dimensions_of(block.merged()) == Dimensions{{0, 1, 8}, {0, 2, 20}, {0, 2, 100}});
  CHECK(block.merged().run_count() == 4);
  CHECK(dimensions_of(describe(a).merged()) == Dimensions{{0, 1, 500}});
  CHECK(dimensions_of(describe(a, Kokkos::ALL, Kokkos::ALL, Slice{4, 1}).merged()) ==
        Dimensions{{0, 1, 4}, {0, 25, 20}});
  CHECK(describe(a, Slice{5, 0}, Kokkos::ALL, Kokkos::ALL).merged().run_count() == 0);

  HostView<char**> const b("b", 4, 3);
  CHECK(bytes_of(describe(b, Slice{0, 2, 2}, Slice{0, 3}).merged()) == std::vector<std::int64_t>{0, 1, 2, 6, 7, 8});
  auto const rows = describe(b, Slice{1, 2}, Slice{0, 3}).merged();
  CHECK(dimensions_of(rows) == Dimensions{{0, 1, 6}});
  CHECK(rows.byte_offset == 3);
}

TEST_CASE("A section, its descriptor and the merged form name the same elements", "[section]") {
  RandomArrays random(1);
  for (int trial = 0; trial < 500; ++trial) {
    HostView<char***> const a("a", 1 + random.below(5), 1 + random.below(5), 1 + random.below(5));
    Slice s[3];
    for (int axis = 0; axis < 3; ++axis) {
      int const offset = random.below(2) * random.below(a.extent_int(axis));
      int const stride = 1 + random.below(2) * random.below(3);
      s[axis] = {offset, 1 + (a.extent_int(axis) - 1 - offset) / stride / (1 + random.below(2)), stride};
    }
    auto const part = section(a, s[0], s[1], s[2]);
    std::vector<std::int64_t> expected;
    std::vector<std::int64_t> viewed;
    for (int i = 0; i < s[0].count; ++i) {
      for (int j = 0; j < s[1].count; ++j) {
        for (int k = 0; k < s[2].count; ++k) {
          expected.push_back(
              &a(s[0].offset + i * s[0].stride, s[1].offset + j * s[1].stride, s[2].offset + k * s[2].stride) -
              a.data());
          viewed.push_back(&part(i, j, k) - a.data());
        }
      }
    }
    CAPTURE(trial);
    REQUIRE(part.size() == expected.size());
    REQUIRE(viewed == expected);
    REQUIRE(bytes_of(describe(a, s[0], s[1], s[2])) == expected);
    REQUIRE(bytes_of(describe(a, s[0], s[1], s[2]).merged()) == expected);
    REQUIRE(a.use_count() == 1);
  }
}

TEST_CASE("A slice is an offset, a count and a stride, and must fit", "[section]") {
  HostView<int*> const a("a", 9);
  auto const part = section(a, Slice{2, 3, 3});
  CHECK(std::vector{&part(0), &part(1), &part(2)} == std::vector{&a(2), &a(5), &a(8)});
  CHECK(&section(part, Slice{1, 1})(0) == &a(5));
  CHECK(section(a, Slice{9, 0}).size() == 0);

  constexpr auto huge = std::numeric_limits<std::int64_t>::max();
  CHECK(describe(a, Slice{8, 1, huge}).byte_offset == 32);
  auto const refusal = [&](Slice slice) { return message_of([&] { return section(a, slice); }); };
  CHECK(refusal({0, 6, 2}) == "section: slice [0:6:2] of axis 0 does not fit its extent, 9");
  for (Slice const slice :
       {Slice{-1, 1}, Slice{9, 1}, Slice{10, 0}, Slice{0, 10}, Slice{1, huge, huge}, Slice{huge, huge}}) {
    CHECK_THAT(refusal(slice), ContainsSubstring("does not fit"));
  }
  CHECK_THAT(refusal({0, 1, 0}), ContainsSubstring("stride below 1"));
  CHECK_THAT(refusal({8, 2, -1}), ContainsSubstring("stride below 1"));
  CHECK_THAT(refusal({0, -1}), ContainsSubstring("negative count"));
}

TEST_CASE("Two arrays overlap exactly when they share a byte", "[section]") {
  RandomArrays random(2);
  std::vector<unsigned char> memory(128);
  int apart = 0;
  for (int trial = 0; trial < 4000; ++trial) {
    Footprint a = random.laid_out(random.shape(1 + random.below(4), 12));
    Footprint b = random.laid_out(trial % 2 == 0 ? a : random.shape(1 + random.below(4), 6));
    int const start = random.below(64);
    a.data = memory.data() + 32;
    b.data = memory.data() + start;
    auto const in_a = byte_offsets(a);
    std::set<std::int64_t> const taken(in_a.begin(), in_a.end());
    bool const shared =
        std::ranges::any_of(byte_offsets(b), [&](auto offset) { return taken.contains(offset + start - 32); });
    CAPTURE(trial);
    REQUIRE(thalweg::detail::overlap(a, b) == shared);
    apart += shared ? 0 : 1;
  }
  CHECK(apart > 500);
}

TEST_CASE("An array overlaps itself exactly when two indices name one element", "[section]") {
  RandomArrays random(3);
  int apart = 0;
  for (int trial = 0; trial < 4000; ++trial) {
    Footprint array = random.shape(1 + random.below(4), 30);
    for (int axis = 0; axis < array.rank; ++axis) array.stride[axis] = array.element_bytes * random.below(12);
    auto const bytes = byte_offsets(array);
    bool const repeats = std::set(bytes.begin(), bytes.end()).size() < bytes.size();
    CAPTURE(trial);
    REQUIRE(thalweg::detail::overlaps_itself(array) == repeats);
    apart += repeats ? 0 : 1;
  }
  CHECK((apart > 500 && apart < 3500));
}

TEST_CASE("Loops and overlaps hold beyond 32 bits", "[section]") {
  constexpr std::int64_t n = std::int64_t{1} << 20;
  unsigned char memory[2] = {};
  Footprint const even[] = {{memory, 1, 2, {n, n}, {4 * n, 2}}};
  Footprint const odd{memory + 1, 1, 2, {n, n}, {6 * n, 4}};
  CHECK_FALSE(thalweg::detail::overlap(even[0], odd));
  CHECK(thalweg::detail::loop_over<2>(even, 0).offsets(n * (n - 1) + 5).of[0] == 4 * n * (n - 1) + 10);
}

TEST_CASE("The path follows the merged form", "[section]") {
  auto const path = [](std::int64_t rows, std::int64_t run, Place place, bool planned) {
    Footprint const both{nullptr, 8, 2, {rows, run}, {1 << 23, 8}};
    thalweg::detail::Route const route{both, both, Place::local, place};
    return thalweg::detail::choose_path(route, route.runs(), planned);
  };
  CHECK(path(1, 512, Place::local, true) == TransferPath::single);
  CHECK(path(9, 512, Place::local, true) == TransferPath::kernel);
  CHECK(path(1, 1 << 19, Place::pinned, true) == TransferPath::single);
  CHECK(path(512, 512, Place::pinned, true) == TransferPath::pitched);
  CHECK(path(1 << 18, 1, Place::pinned, true) == TransferPath::kernel);
  CHECK(path(1 << 18, 1, Place::pageable, true) == TransferPath::staged);
  CHECK(path(1 << 18, 1, Place::pageable, false) == TransferPath::staged);
  CHECK(path(512, 512, Place::pageable, true) == TransferPath::staged);
  CHECK(path(512, 512, Place::pageable, false) == TransferPath::pitched);
  CHECK(path(8, 1, Place::pageable, false) == TransferPath::pitched);
}
