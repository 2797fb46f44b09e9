#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/report.hpp"
#include "files/formats/open.hpp"
#include "files/rasters/storage.hpp"
#include "place/ground.hpp"

namespace terrain {

// Items of the metadata in which a result says what it holds.
inline constexpr char const* encoding_key = "THALWEG_ENCODING";
inline constexpr char const* steps_key = "THALWEG_STEPS";
inline constexpr char const* content_key = "THALWEG_CONTENT";
inline constexpr char const* wrap_key = "THALWEG_WRAP";

/// What a raster is read as.
enum class Role { heights, directions, quantities, mask };

/// The user's word on stored values, in every raster of a run.
struct Verdicts {
  std::vector<double> missing;
  std::vector<double> real;
};

/// A raster as the user names it, with what overrides the file's own word.
struct Source {
  std::vector<std::string> paths;  ///< several are the tiles of a mosaic
  std::optional<int> band{};
  std::optional<double> nodata{};
  std::optional<std::string> crs{};
  Verdicts verdicts{};
  char const* nodata_flag = "--nodata";
};

/// One band of any raster that GDAL reads. Opening checks all that can be known without keeping the cells.
class Input {
 public:
  /// Opens the main raster of a run.
  Input(Source const& source, Role role, Report& report);

  /// Opens the raster of a flag, to which --band, --nodata and --crs do not apply.
  static Input of_flag(std::string const& path, Role role, Verdicts const& verdicts, Report& report);

  /// The same for one that must lie on this grid.
  [[nodiscard]] Input beside(std::string const& flag, std::string const& path, Role role, Report& report) const;

  /// The same with its own word on nodata. If it lies elsewhere, the message ends with the `advice`.
  [[nodiscard]] Input beside(std::string const& flag, Source source, Role role, std::string const& advice,
                             Report& report) const;

  void join_edges(Wrap wrap) { grid_.wrap = wrap; }

  /// From now on, it is only the cells from `first` up to `end`.
  void crop(Cell first, Cell end);
  /// The file's row and column at which `grid` begins.
  [[nodiscard]] Cell offset() const { return offset_; }

  [[nodiscard]] std::string const& name() const { return name_; }
  [[nodiscard]] Source const& source() const { return source_; }
  [[nodiscard]] Role role() const { return role_; }
  [[nodiscard]] bool is_main() const { return is_main_; }
  [[nodiscard]] Grid const& grid() const { return grid_; }
  [[nodiscard]] Storage const& storage() const { return storage_; }
  [[nodiscard]] GDALRasterBandH band() const { return band_; }
  [[nodiscard]] std::vector<std::string> const& files() const { return opened_.files; }

  [[nodiscard]] std::vector<Patch> const& patches() const { return opened_.patches; }

  /// The rows that are decoded together.
  [[nodiscard]] int block_rows() const;

  /// Every stored value that marks a cell without data.
  [[nodiscard]] std::vector<double> tags() const;

  /// The bands that are 0 where `band` has no data.
  [[nodiscard]] std::vector<GDALRasterBandH> masks() const;

  /// Whether its maker's array began in the south or in the east.
  [[nodiscard]] Turn turn_of_array() const;

  /// An item of the file's metadata, or nothing.
  [[nodiscard]] std::string metadata(char const* key) const;

  /// Fails if the cells' size may be in degrees or in metres.
  [[nodiscard]] Ground ground(Report& report) const;

  /// By the band's unit or the vertical CRS, and 1 without either. Fails on an unknown unit, or if they disagree.
  [[nodiscard]] double metres_per_height_unit() const;

  /// Adds the name, size, type and CRS to the summary.
  void describe(Report& report) const;

 private:
  Input(Source source, Role role, bool is_main, Report& report);
  void require_content() const;
  void locate(Report& report);

  Source source_;
  std::string name_;
  Role role_;
  bool is_main_;
  Opened opened_;
  GDALRasterBandH band_;
  Grid grid_;
  Storage storage_;
  Crs replaced_crs_;
  Cell offset_;
};

}  // namespace terrain
