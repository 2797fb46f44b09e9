#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <thalweg/section.hpp>
#include <utility>
#include <vector>

#include "support/catch.hpp"

namespace {

using thalweg::section;
using thalweg::Slice;
using thalweg::transfer;
using thalweg::TransferOptions;
using thalweg::TransferPath;
using thalweg::update;
using thalweg::test::ContainsSubstring;
using thalweg::test::message_of;

using Exec = THALWEG_EXECUTION_SPACE;
using HostLine = Kokkos::View<int*, Kokkos::HostSpace>;
using DeviceLine = Kokkos::View<int*, Exec>;

HostLine on_host(std::vector<int>& values) { return HostLine(values.data(), values.size()); }

DeviceLine on_device(std::vector<int> values) {
  DeviceLine const line("line", values.size());
  Kokkos::deep_copy(line, on_host(values));
  return line;
}

std::vector<int> values_of(DeviceLine const& line) {
  std::vector<int> values(line.size());
  Kokkos::deep_copy(on_host(values), line);
  return values;
}

std::vector<int> counting(std::size_t count) {
  std::vector<int> values(count);
  std::iota(values.begin(), values.end(), 0);
  return values;
}

/// Sends [0:2:2] of each axis of a row-major 3 x ... x 3 array to a column-major one, and back to a third.
template <std::size_t... Axis>
void check_round_trip(std::index_sequence<Axis...> /*axes*/) {
  using Data = typename thalweg::detail::WithAxes<int, sizeof...(Axis)>::type;
  std::vector<int> source = counting((1 * ... * (0 * Axis + 3)));
  std::vector<int> back(source.size(), -2);
  DeviceLine const memory = on_device(std::vector<int>(source.size(), -1));
  Kokkos::View<Data, Kokkos::LayoutLeft, Exec> const device(memory.data(), (0 * Axis + 3)...);
  using Host = Kokkos::View<Data, Kokkos::LayoutRight, Kokkos::HostSpace>;
  update(Exec(), device, Host(source.data(), (0 * Axis + 3)...), Slice{0 * Axis, 2, 2}...);
  transfer(Exec(), section(Host(back.data(), (0 * Axis + 3)...), Slice{0 * Axis, 2, 2}...),
           section(device, Slice{0 * Axis, 2, 2}...));

  std::vector<int> expected_device(source.size(), -1);
  std::vector<int> expected_back(source.size(), -2);
  for (int const place : source) {
    int reversed = 0;
    bool chosen = true;
    for (int rest = place, axis = 0; axis < static_cast<int>(sizeof...(Axis)); ++axis, rest /= 3) {
      reversed = 3 * reversed + rest % 3;
      chosen = chosen && rest % 3 != 1;
    }
    if (chosen) expected_device[reversed] = expected_back[place] = place;
  }
  CHECK(values_of(memory) == expected_device);
  CHECK(back == expected_back);
}

struct Colour {
  unsigned char channel[3];
};

}  // namespace

TEST_CASE("An update writes its section alone", "[section]") {
  std::vector<int> host{1, 1, 1, 1};
  update(Exec(), on_host(host), on_device({9, 9, 9, 9}), Slice{1, 2, 2});
  CHECK(host == std::vector{1, 9, 1, 9});
}

TEST_CASE("A row of a column-major matrix reaches the host", "[section]") {
  DeviceLine const memory = on_device(counting(12));
  Kokkos::View<int const**, Kokkos::LayoutLeft, Exec> const matrix(memory.data(), 3, 4);
  std::vector<int> row(4);
  transfer(Exec(), on_host(row), Kokkos::subview(matrix, 1, Kokkos::ALL));
  CHECK(row == std::vector{1, 4, 7, 10});
}

TEST_CASE("Sections of ranks 1 to 8 go there and back across layouts", "[section]") {
  thalweg::unroll<8>([](auto i) { check_round_trip(std::make_index_sequence<i + 1>()); });
}

TEST_CASE("Elements may be of any trivially copyable type", "[section]") {
  Colour host[3] = {{{1, 2, 3}}, {{4, 5, 6}}, {{7, 8, 9}}};
  Kokkos::View<Colour*, Kokkos::HostSpace> const colours(host, 3);
  Kokkos::View<Colour*, Exec> const device("device", 2);
  transfer(Exec(), device, section(colours, Slice{0, 2, 2}));
  transfer(Exec(), section(colours, Slice{1, 2}), device);
  CHECK(std::vector<int>{host[1].channel[0], host[1].channel[2], host[2].channel[0]} == std::vector{1, 3, 7});
}

TEST_CASE("A forced path is the one taken", "[section]") {
  for (auto const path : {TransferPath::single, TransferPath::pitched, TransferPath::staged}) {
    std::vector<int> host = counting(10);
    DeviceLine const device = on_device(std::vector<int>(10));
    CHECK(update(Exec(), device, on_host(host), Slice{1, 9}, TransferOptions{.path = path, .chunk_bytes = 16}) == path);
    CHECK(values_of(device) == host);
  }
}

TEST_CASE("A source on the host may be overwritten at once, with one plan for all transfers", "[section]") {
  int const n = 1 << 18;
  DeviceLine const device = on_device(std::vector<int>(8 * n));
  std::vector<int> host(n);
  thalweg::TransferPlan<Exec> plan;
  for (int turn = 0; turn < 8; ++turn) {
    std::ranges::fill(host, turn);
    transfer(Exec(), section(device, Slice{turn, n, 8}), on_host(host),
             {TransferPath::staged, std::size_t{1} << (17 + turn % 4)}, plan);
  }
  std::vector<int> found(8 * n);
  transfer(Exec(), on_host(found), device, plan);
  int wrong = 0;
  for (int i = 0; i < 8 * n; ++i) wrong += found[i] == i % 8 ? 0 : 1;
  CHECK(wrong == 0);
}

TEST_CASE("A plan holds three chunks at most, and grows only once", "[section]") {
  std::vector<int> host = counting(1 << 16);
  DeviceLine const device = on_device(host);
  thalweg::TransferPlan<Exec> plan;
  TransferOptions const options{TransferPath::staged, 4096};
  update(Exec(), device, on_host(host), Slice{0, 1 << 15, 2}, options, plan);
  std::size_t const first = plan.bytes();
  update(Exec(), on_host(host), device, Slice{1, 1 << 14, 3}, options, plan);
  update(Exec(), device, on_host(host), Kokkos::ALL, options, plan);
  CHECK(first >= 3 * 4096);
  CHECK(plan.bytes() == first);
  CHECK(plan.bytes() <= 3 * 4096 + 512);
}

TEST_CASE("Parts of one View may be copied unless they overlap", "[section]") {
  DeviceLine const a = on_device(counting(6));
  CHECK(transfer(Exec(), section(a, Slice{0, 3, 2}), section(a, Slice{1, 3, 2})) == TransferPath::kernel);
  CHECK(update(Exec(), a, a, Slice{1, 2}) == TransferPath::none);
  CHECK(transfer(Exec(), section(a, Slice{0, 0}), section(a, Slice{6, 0})) == TransferPath::none);
  CHECK(message_of([&] { transfer(Exec(), section(a, Slice{0, 3, 2}), section(a, Slice{3, 3})); }) ==
        "transfer: the source and the destination overlap");
  CHECK(values_of(a) == std::vector{1, 1, 3, 3, 5, 5});
}

TEST_CASE("Bad arguments throw before anything is written", "[section]") {
  std::vector<int> six(6, 1);
  std::vector<int> five(5, 1);
  DeviceLine const device = on_device(counting(6));
  auto const refusal = [&](auto... arguments) {
    return message_of([&] { update(Exec(), device, on_host(six), arguments...); });
  };
  CHECK(refusal(Slice{0, 6, 2}) == "update: slice [0:6:2] of axis 0 does not fit its extent, 6");
  CHECK_THAT(refusal(Slice{0, 2, 0}), ContainsSubstring("stride below 1"));
  CHECK_THAT(refusal(Slice{0, 3, 2}, TransferOptions{TransferPath::single}), ContainsSubstring("3 separate runs"));
  CHECK_THAT(refusal(Slice{0, 3}, TransferOptions{TransferPath::none}), ContainsSubstring("12 bytes"));
  CHECK_THAT(refusal(Slice{0, 3}, TransferOptions{.chunk_bytes = 1 << 30}),
             ContainsSubstring("chunk_bytes is 1073741824"));
  CHECK(message_of([&] { transfer(Exec(), device, on_host(five)); }) ==
        "transfer: the destination is 6, the source is 5");
  CHECK_THAT(message_of([&] { update(Exec(), device, on_host(five), Slice{0, 1}); }),
             ContainsSubstring("the source is 5"));
  Kokkos::View<int*, Kokkos::LayoutStride, Exec> const repeated(device.data(), Kokkos::LayoutStride(6, 0));
  CHECK_THAT(message_of([&] { transfer(Exec(), repeated, on_host(six)); }),
             ContainsSubstring("give two indices one element"));
  CHECK(values_of(device) == counting(6));
}
