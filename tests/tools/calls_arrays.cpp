#include <cstdint>
#include <thalweg/bits.hpp>
#include <thalweg/gemm.hpp>
#include <thalweg/section.hpp>

#include "calls.hpp"

namespace thalweg::test {

void Calls::add_bits() {
  auto const words = random_grid<int>(64, 96, 1U << 30U);
  auto const mask = random_grid<std::uint8_t>(64, 96, 2);
  auto const turned = grid<int>(64, 96);
  auto const counts = grid<int>(64, 96);
  auto const every_other = [](auto const& view) { return section(view, Kokkos::ALL, Slice{0, 48, 2}); };
  auto const line = [&] { return Array<int*>(zeros<int>(96), 96); };

  all.insert(
      all.end(),
      {{"bits::apply", [=, this](Kept&) { bits::apply(exec, bits::Ishftc{}, words, 3, turned); }},
       {"bits::apply, strided",
        [=, this](Kept&) { bits::apply(exec, bits::Not{}, every_other(words), every_other(turned)); }},
       {"bits::Apply", [=, this](Kept&) { on_own_policy(exec, counts, bits::Apply(bits::Popcnt{}, words, counts)); }},
       {"bits::iall", [=, this](Kept&) { static_cast<void>(bits::iall(exec, words)); }},
       {"bits::iany", [=, this](Kept&) { static_cast<void>(bits::iany(exec, words, mask)); }},
       {"bits::iparity", [=, this](Kept&) { static_cast<void>(bits::iparity(exec, every_other(words))); }},
       {"bits::iall, along an axis", [=, this, result = line()](Kept&) { bits::iall(exec, words, 0, result); }},
       {"bits::iany, along an axis", [=, this, result = line()](Kept&) { bits::iany(exec, words, 0, mask, result); }},
       {"bits::iparity, along an axis", [=, this, result = line()](Kept&) { bits::iparity(exec, words, 0, result); }}});
}

void Calls::add_section() {
  auto const source = random_grid<double>(40, 64, 1000);
  auto const target = grid<double>(40, 64);
  Kokkos::View<double**, Kokkos::LayoutRight, Kokkos::HostSpace> const host("host", 40, 64);
  Slice const some_rows{1, 19, 2};
  Slice const some_columns{2, 20, 3};

  all.push_back({"transfer", [=, this](Kept&) { transfer(exec, target, source); }});
  all.push_back({"update", [=, this](Kept&) { update(exec, target, source, some_rows, some_columns); }});
  all.push_back({"transfer, with the host", [=, this](Kept& kept) {
                   transfer(exec, host, source, kept.plan);
                   transfer(exec, target, host, {}, kept.plan);
                 }});
  auto const there_and_back = [=, this](TransferOptions const& options, auto&... plan) {
    update(exec, host, source, some_rows, some_columns, options, plan...);
    update(exec, target, host, some_rows, some_columns, options, plan...);
  };
  TransferOptions const in_chunks{.path = TransferPath::staged, .chunk_bytes = 1024};
  all.insert(
      all.end(),
      {{"update, pitched", [=](Kept& kept) { there_and_back({TransferPath::pitched}, kept.plan); }},
       {"update, staged", [=](Kept& kept) { there_and_back({TransferPath::staged}, kept.plan); }, Memory::kept, true},
       {"update, staged in chunks", [=](Kept& kept) { there_and_back(in_chunks, kept.plan); }, Memory::kept, true},
       {"update, staged with no plan", [=](Kept&) { there_and_back(in_chunks); }, Memory::own, true}});
}

void Calls::add_gemm() {
  auto const add_product = [this](std::string const& name, int m, int n, int k, double alpha) {
    auto const a = random_grid<double>(k, m, 10);
    auto const b = random_grid<double>(k, n, 10);
    all.push_back({name, [=, this, c = grid<double>(m, n)](Kept& kept) {
                     gemm(exec, "T", "N", alpha, a, b, 0, c, {}, kept.workspace);
                   }});
  };
  add_product("gemm, in blocks", 100, 90, 130, 1);
  add_product("gemm, split along k", 2, 2, 80'000, 1);
  add_product("gemm, with no terms", 9, 9, 9, 0);

  auto const a = random_grid<double>(32, 32, 10);
  auto const c = grid<double>(32, 32);
  Array<double***> const batch(random_grid<double>(3 * 32, 32, 10).data(), 3, 32, 32);
  Array<double***> const products(zeros<double>(batch.size()), 3, 32, 32);
  Array<double*> const x(a.data(), 32), y(c.data(), 32);
  all.insert(all.end(),
             {{"gemv", [=, this](Kept& kept) { gemv(exec, 'T', 1, a, x, 0, y, {}, kept.workspace); }},
              {"gemm, small and with no workspace", [=, this](Kept&) { gemm(exec, 1, a, a, 0, c); }},
              {"gemm, batched", [=, this](Kept& kept) { gemm(exec, 1, a, batch, 0, products, {}, kept.workspace); }},
              {"Gemm", [=, this](Kept&) { on_own_policy(exec, c, Gemm(2, a, a, 0, c)); }}});
}

}  // namespace thalweg::test
