#include <thalweg/bits.hpp>

void call(Kokkos::DefaultExecutionSpace const& exec, Kokkos::View<int**> const& words,
          Kokkos::View<int**> const& results) {
  thalweg::bits::apply(exec, thalweg::bits::Ishftc{}, words, 3, results);
}
