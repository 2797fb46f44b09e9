#pragma once

// A file's rows, a batch at a time from its first on, so that each of its blocks is decoded once.

#include <algorithm>
#include <thalweg/core/detail/arithmetic.hpp>
#include <vector>

#include "base/backend.hpp"
#include "files/rasters/input.hpp"

namespace terrain {

using thalweg::detail::round_up;

template <class T>
inline constexpr GDALDataType gdal_type = std::is_same_v<T, double>         ? GDT_Float64
                                          : std::is_same_v<T, float>        ? GDT_Float32
                                          : std::is_same_v<T, std::int32_t> ? GDT_Int32
                                                                            : GDT_Byte;

/// Whole blocks, and enough of them for all threads.
inline std::int64_t rows_a_batch(Input const& input) {
  std::int64_t const cells = std::int64_t{host_threads()} << 20;
  return std::max<std::int64_t>(1, cells / input.grid().columns / input.block_rows()) * input.block_rows();
}

/// Reads a window of a band. Returns any warning; a failure's message begins with `what`.
template <class T>
std::string read_window(GDALRasterBandH band, Cell first, Extent const& extent, T* values, std::string const& what) {
  GdalMessages const messages;
  auto const rows = static_cast<int>(extent.rows());
  auto const columns = static_cast<int>(extent.columns());
  messages.require(GDALRasterIOEx(band, GF_Read, static_cast<int>(first.column), static_cast<int>(first.row), columns,
                                  rows, values, columns, rows, gdal_type<T>, 0, 0, nullptr) == CE_None,
                   what);
  return messages.first_warning();
}

/// Reads an input from its patches, with all threads. The gaps between them are `missing`.
template <class T>
class PatchReader {
 public:
  explicit PatchReader(Input const& input) : input_(input), rows_read_(input.patches().size()) {}

  /// As `read_window`, for windows of the input's columns that follow each other.
  std::string read(Cell first, Extent const& extent, T* values, std::string const& what) {
    std::int64_t const known = std::ssize(pieces_);
    list_pieces(first, extent);
    int const band = GDALGetBandNumber(input_.band());
    std::vector<std::string> warnings(pieces_.size() + 1);
    in_parallel(std::ssize(pieces_) - known,
                [&](std::int64_t i) { warnings[i] = decode(pieces_[known + i], band, what); });
    std::ranges::stable_sort(pieces_, {}, &Piece::patch);

    Storage const own = storage_of(input_.band());
    T const blank = own.nodata && can_hold(own.type, *own.nodata) ? static_cast<T>(*own.nodata) : missing<T>;
    in_parallel(extent.rows(), [&](std::int64_t line) {
      std::span const row(values + line * extent.columns(), extent.columns());
      std::ranges::fill(row, missing<T>);
      for (Piece const& piece : pieces_) {
        if (piece.rows().holds(first.row + line))
          lay(piece.values.row(first.row + line - piece.place.row), row.subspan(piece.place.column - first.column),
              piece.patch->nodata, own, blank);
      }
    });
    std::erase_if(pieces_, [&](Piece const& piece) { return piece.rows().end() <= first.row + extent.rows(); });
    return std::ranges::max(warnings);
  }

 private:
  /// What one thread decodes: some blocks of a patch.
  struct Piece {
    Patch const* patch;
    Cell place;  ///< in the mosaic
    Raster<T> values;

    [[nodiscard]] Strip rows() const { return {place.row, values.rows()}; }
  };

  void list_pieces(Cell first, Extent const& extent) {
    for (std::size_t i = 0; i < rows_read_.size(); ++i) {
      Patch const& patch = input_.patches()[i];
      std::int64_t const left = std::max(first.column, patch.place.column);
      std::int64_t const right = std::min(first.column + extent.columns(), patch.place.column + patch.extent.columns());
      std::int64_t const top = std::max(rows_read_[i], first.row - patch.place.row);
      std::int64_t const wanted = std::min(patch.extent.rows(), first.row + extent.rows() - patch.place.row);
      if (left >= right || top >= wanted) continue;
      rows_read_[i] =
          std::min(patch.extent.rows(), round_up(patch.first.row + wanted, patch.block.rows()) - patch.first.row);
      add_pieces(patch, {top, left - patch.place.column}, {rows_read_[i], right - patch.place.column});
    }
  }

  /// Cuts the cells of a patch from `begin` up to `end` between its blocks. A piece is worth opening the file for.
  void add_pieces(Patch const& patch, Cell begin, Cell end) {
    constexpr std::int64_t cells = 1 << 18;
    std::int64_t const columns = round_up(std::max<std::int64_t>(1, cells / patch.block.rows()), patch.block.columns());
    std::int64_t const rows =
        round_up(std::max<std::int64_t>(1, cells / (end.column - begin.column)), patch.block.rows());
    for (Cell from = begin, to; from.row < end.row; from = {to.row, begin.column}) {
      to.row = std::min(end.row, round_up(patch.first.row + from.row + 1, rows) - patch.first.row);
      for (; from.column < end.column; from.column = to.column) {
        to.column = std::min(end.column, round_up(patch.first.column + from.column + 1, columns) - patch.first.column);
        pieces_.push_back({&patch,
                           {patch.place.row + from.row, patch.place.column + from.column},
                           {to.row - from.row, to.column - from.column}});
      }
    }
  }

  static std::string decode(Piece& piece, int band, std::string const& what) {
    Patch const& patch = *piece.patch;
    char const* const options[] = {"NUM_THREADS=1", nullptr};
    char const* const drivers[] = {"GTiff", nullptr};
    char const* const no_sidecars[] = {nullptr};  // so that the tiles' folder is not listed for each
    GdalMessages const messages;
    Dataset const tile(
        GDALOpenEx(patch.path.c_str(), GDAL_OF_RASTER | GDAL_OF_VERBOSE_ERROR, drivers, options, no_sidecars));
    messages.require(tile != nullptr, what);
    Cell const first{patch.first.row + piece.place.row - patch.place.row,
                     patch.first.column + piece.place.column - patch.place.column};
    return read_window(GDALGetRasterBand(tile.get(), patch.band.value_or(band)), first, piece.values,
                       piece.values.data(), what);
  }

  /// Where a patch's nodata has nothing beneath it, the mosaic has its own, `blank`.
  static void lay(std::span<T const> upper, std::span<T> row, std::optional<double> nodata, Storage const& own,
                  T blank) {
    if (!nodata) return void(std::ranges::copy(upper, row.begin()));
    NodataTest const is_nodata(own, *nodata);
    bool const nan_is_nodata = std::isnan(*nodata);
    std::ranges::transform(upper, row, row.begin(), [=](T value, T beneath) {
      return is_nodata(value) | (nan_is_nodata & is_missing(value)) ? (is_missing(beneath) ? blank : beneath) : value;
    });
  }

  Input const& input_;
  std::vector<std::int64_t> rows_read_;  // of each patch
  std::vector<Piece> pieces_;
};

}  // namespace terrain
