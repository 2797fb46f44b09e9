#pragma once

// Work on lists in host memory, by all host threads. No result depends on their number.

#include <algorithm>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "../../core/detail/pages.hpp"
#include "../../raster/detail/launch.hpp"
#include "list.hpp"

namespace thalweg::parts {

using namespace thalweg::detail;

template <class Exec>
using HostOf = std::conditional_t<runs_on_host<Exec>, Exec, Kokkos::DefaultHostExecutionSpace>;

/// The instance itself, if it runs on the host.
template <class Exec>
HostOf<Exec> host_of([[maybe_unused]] Exec const& exec) {
  if constexpr (runs_on_host<Exec>) {
    return exec;
  } else {
    return {};
  }
}

/// A new list. All threads map its pages, which would take one of them longer than all that is then done with it.
template <class T, class Host>
List<T> list_of(Host const& host, std::int64_t count) {
  constexpr std::int64_t page = 4096;
  List<T> list;
  list.reserve(static_cast<std::size_t>(count));
  auto* const bytes = reinterpret_cast<unsigned char volatile*>(list.data());
  prefer_huge_pages(list.data(), list.capacity() * sizeof(T));
  launch(host, "thalweg::parts::graph::map", count * std::int64_t{sizeof(T)} / page,
         [=](std::int64_t i) { bytes[i * page] = 0; });
  list.resize(count);
  return list;
}

inline constexpr int no_bucket = -1;

/// Each `item(i)` that has a `bucket_of(i)`, bucket by bucket and otherwise in order; and where each bucket ends.
template <class Host, class BucketOf, class Item>
auto in_buckets(Host const& host, std::int64_t count, int buckets, BucketOf const& bucket_of, Item const& item) {
  std::int64_t const blocks = host.concurrency();
  std::int64_t const pitch = buckets + 8;  // each block has cache lines of its own
  List<std::int64_t> places(blocks * pitch);
  auto const each = [&](auto const& body) {
    launch(host, "thalweg::parts::graph::bucket", blocks, [&](std::int64_t block) {
      for (std::int64_t i = count * block / blocks, end = count * (block + 1) / blocks; i < end; ++i) {
        if (int const bucket = bucket_of(i); bucket != no_bucket) body(i, places[block * pitch + bucket]++);
      }
    });
  };
  each([](std::int64_t, std::int64_t) {});
  List<std::int64_t> ends(buckets);
  std::int64_t total = 0;
  for (int bucket = 0; bucket < buckets; ends[bucket++] = total) {
    for (std::int64_t block = 0; block < blocks; ++block) total += std::exchange(places[block * pitch + bucket], total);
  }
  auto items = list_of<decltype(item(count))>(host, total);
  each([&](std::int64_t i, std::int64_t place) { items[place] = item(i); });
  return std::pair(std::move(items), std::move(ends));
}

/// Each `item(i)` that `is_kept(i)`.
template <class Host, class IsKept, class Item>
auto selected(Host const& host, std::int64_t count, IsKept const& is_kept, Item const& item) {
  return in_buckets(host, count, 1, [&](std::int64_t i) { return is_kept(i) ? 0 : no_bucket; }, item).first;
}

/// The same in rising order, for items that all differ: a sample sort.
template <class Host, class IsKept, class Item>
auto sorted(Host const& host, std::int64_t count, IsKept const& is_kept, Item const& item) {
  constexpr std::size_t samples_a_bucket = 64;
  std::int64_t const stride = count / (host.concurrency() * std::int64_t{samples_a_bucket}) | 1;
  List<decltype(item(count))> sample;
  for (std::int64_t i = 0; i < count; i += stride) {
    if (is_kept(i)) sample.push_back(item(i));
  }
  std::sort(sample.begin(), sample.end());
  int const buckets = sample.empty() ? 1 : host.concurrency();
  decltype(sample) bounds;
  for (int bucket = 1; bucket < buckets; ++bucket) bounds.push_back(sample[std::ssize(sample) * bucket / buckets]);

  auto const bucket_of = [&](std::int64_t i) {
    return is_kept(i) ? static_cast<int>(std::upper_bound(bounds.begin(), bounds.end(), item(i)) - bounds.begin())
                      : no_bucket;
  };
  auto all = in_buckets(host, count, buckets, bucket_of, item);
  launch(host, "thalweg::parts::graph::sort", buckets, [&all](std::int64_t bucket) {
    auto& [items, ends] = all;
    std::sort(items.begin() + (bucket == 0 ? 0 : ends[bucket - 1]), items.begin() + ends[bucket]);
  });
  return std::move(all.first);
}

/// As `carve`, from host memory that is kept in `block`.
template <class Host, class LayOut>
auto carve_host(Host const& host, List<unsigned char>& block, LayOut const& lay_out) {
  block = list_of<unsigned char>(host, static_cast<std::int64_t>(measure_scratch(lay_out)));
  Arena arena(block.data(), block.size());
  return lay_out(arena);
}

}  // namespace thalweg::parts
