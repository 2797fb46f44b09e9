#pragma once

#include <cstdint>
#include <numeric>
#include <type_traits>

#include "arithmetic.hpp"
#include "errors.hpp"
#include "footprint.hpp"
#include "pragmas.hpp"

namespace thalweg::detail {

/// The values of a sum of terms step * k, each k running from 0 to its own limit.
class BoundedSum {
 public:
  void add(std::int64_t step, std::int64_t limit) {
    if (step == 0 || limit == 0) return;
    int place = 0;
    while (place < size_ && terms_[place].step < step) ++place;
    if (place < size_ && terms_[place].step == step) {
      terms_[place].limit += limit;
      return;
    }
    for (int later = size_++; later > place; --later) terms_[later] = terms_[later - 1];
    terms_[place] = {step, limit};
  }

  [[nodiscard]] bool has_value_in(std::int64_t low, std::int64_t high) const { return search(size_, low, high); }

 private:
  struct Term {
    std::int64_t step;
    std::int64_t limit;
  };

  // Tries the largest step first. Where strides nest, as those of one array do, that leaves a few candidates a term.
  [[nodiscard, gnu::noinline]] bool search(int terms, std::int64_t low, std::int64_t high) const {
    if (high < 0) return false;
    if (low <= 0) return true;
    if (terms == 0) return false;

    Term const largest = terms_[terms - 1];
    std::int64_t divisor = largest.step;
    std::int64_t rest = 0;
    for (int term = 0; term + 1 < terms; ++term) {
      divisor = std::gcd(divisor, terms_[term].step);
      rest += terms_[term].step * terms_[term].limit;
    }
    if (high / divisor * divisor < low) return false;

    std::int64_t const last = lesser(largest.limit, high / largest.step);
    for (std::int64_t k = ceil_div(greater<std::int64_t>(low - rest, 0), largest.step); k <= last; ++k) {
      if (search(terms - 1, low - k * largest.step, high - k * largest.step)) return true;
    }
    return false;
  }

  Term terms_[2 * max_view_rank] = {};  // by rising step
  int size_ = 0;
};

/// The same bytes, with each reversed axis turned to run forward.
inline Footprint running_forward(Footprint footprint) {
  for (int axis = 0; axis < footprint.rank; ++axis) {
    if (footprint.stride[axis] >= 0) continue;
    footprint.data += (footprint.count[axis] - 1) * footprint.stride[axis];
    footprint.stride[axis] = -footprint.stride[axis];
  }
  return footprint;
}

/// The distance from the first element to the last.
inline std::int64_t reach(Footprint const& footprint) {
  std::int64_t bytes = 0;
  for (int axis = 0; axis < footprint.rank; ++axis) bytes += (footprint.count[axis] - 1) * footprint.stride[axis];
  return bytes;
}

/// Whether the two share a byte. Exact: the odd and the even elements of one array do not.
[[gnu::noinline, gnu::cold]] inline bool overlap(Footprint const& one, Footprint const& other) {
  if (one.size() == 0 || other.size() == 0) return false;
  Footprint const a = running_forward(one);
  Footprint const b = running_forward(other);
  if (a.address() >= b.address() + reach(b) + b.element_bytes) return false;
  if (b.address() >= a.address() + reach(a) + a.element_bytes) return false;

  // Steps forward from a's first element and back from b's last must together close the gap, to within an element.
  BoundedSum steps;
  for (int axis = 0; axis < a.rank; ++axis) steps.add(a.stride[axis], a.count[axis] - 1);
  for (int axis = 0; axis < b.rank; ++axis) steps.add(b.stride[axis], b.count[axis] - 1);
  std::int64_t const gap = b.address() + reach(b) - a.address();
  return steps.has_value_in(gap - a.element_bytes + 1, gap + b.element_bytes - 1);
}

/// Whether two indices name one element.
[[gnu::noinline, gnu::cold]] inline bool overlaps_itself(Footprint const& given) {
  if (given.size() == 0) return false;
  Footprint const footprint = running_forward(given);
  // They first differ on some axis, and steps either way along the later axes then lead back.
  BoundedSum later;
  std::int64_t back = 0;
  for (int axis = footprint.rank - 1; axis >= 0; --axis) {
    std::int64_t const stride = footprint.stride[axis];
    std::int64_t const steps = footprint.count[axis] - 1;
    if (steps == 0) continue;
    BoundedSum all = later;
    all.add(stride, steps - 1);
    if (all.has_value_in(back - stride, back - stride)) return true;
    later.add(stride, 2 * steps);
    back += stride * steps;
  }
  return false;
}

/// The bytes from a View's first element to the end of its last. All bytes, if an axis runs backward.
struct ByteRange {
  std::uintptr_t first = 0, end = ~std::uintptr_t{0};

  template <class View>
  [[gnu::always_inline]] explicit ByteRange(View const& view) {
    std::size_t last = 0, signs = 0;
    THALWEG_DETAIL_UNROLL_FULL
    for (int axis = 0; axis < rank_of<View>; ++axis) {
      last += (view.extent(axis) - 1) * stride_of(view, axis);
      signs |= stride_of(view, axis);
    }
    if (static_cast<std::ptrdiff_t>(signs) < 0) return;
    first = reinterpret_cast<std::uintptr_t>(view.data());
    end = first + (last + 1) * sizeof(typename View::value_type);
  }
};

/// `overlap` for two Views, in a few instructions where they lie apart.
template <class One, class Other>
[[gnu::always_inline]] inline bool share_elements(One const& one, Other const& other) {
  ByteRange const a(one), b(other);
  return a.first < b.end && b.first < a.end && overlap(footprint_of(one), footprint_of(other));
}

/// Whether, of every two axes, one steps over the whole of the other. Then no two indices name one element.
template <class View>
[[gnu::always_inline]] inline bool strides_nest(View const& view) {
  bool nest = true;
  THALWEG_DETAIL_UNROLL_FULL
  for (int axis = 0; axis < rank_of<View>; ++axis) {
    nest = nest && static_cast<std::ptrdiff_t>(stride_of(view, axis)) > 0;
    THALWEG_DETAIL_UNROLL_FULL
    for (int other = 0; other < axis; ++other) {
      nest = nest && (stride_of(view, axis) >= view.extent(other) * stride_of(view, other) ||
                      stride_of(view, other) >= view.extent(axis) * stride_of(view, axis));
    }
  }
  return nest;
}

/// Refuses an output on whose elements threads would race. Only strides of the caller's own can make one.
template <class View>
void require_own_elements(char const* call, char const* name, View const& view) {
  if constexpr (std::is_same_v<typename View::array_layout, Kokkos::LayoutStride>) {
    if (!strides_nest(view) && overlaps_itself(footprint_of(view)))
      refuse(call, "the strides of ", name, " give two indices one element");
  }
}

}  // namespace thalweg::detail
