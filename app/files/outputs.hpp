#pragma once

#include <filesystem>
#include <functional>
#include <future>
#include <optional>
#include <string>
#include <vector>

#include "base/report.hpp"
#include "files/staging.hpp"

namespace terrain {

/// What the command line says of the results.
struct Destination {
  std::string folder;
  bool wants_overviews = false;
};

/// The files of one run, which appear together or not at all. They are written to a staging folder, and `commit`
/// moves them out. A failure or an interrupt before that leaves all as it was.
/// One may exist at a time, and only the leader's has a staging folder.
class Outputs {
 public:
  /// Fails, before any work is done, if the folder cannot be written or a name would replace one of `inputs`.
  /// A run that commits more than once gives the pattern of its `series`: the further names that it may add. It waits
  /// for any other such run in the folder, and its first commit removes all earlier files of the series.
  Outputs(Destination const& destination, std::vector<std::string> names, std::vector<std::string> const& inputs,
          char const* series = nullptr);
  Outputs(Outputs const&) = delete;
  Outputs& operator=(Outputs const&) = delete;
  ~Outputs();

  [[nodiscard]] bool wants_overviews() const { return wants_overviews_; }

  /// Where to write the file. A name that is not written only removes an earlier run's file.
  [[nodiscard]] std::string staged(std::string const& name) const { return staging_ / name; }

  /// A folder on the same disk, which goes with this.
  [[nodiscard]] std::string scratch_folder() const { return staging_; }

  /// As `staged`, for a file of the series, new or to be replaced.
  [[nodiscard]] std::string add_to_series(std::string const& name);

  /// Where the user will find it.
  [[nodiscard]] std::string destination(std::string const& name) const { return folder_ / name; }

  /// Runs any `job` on a thread of its own, after the one before. Processes that write one file must take turns on most
  /// file systems, and so need not wait for each other.
  void write_behind(std::function<void()> job) const;

  /// Until those jobs have ended on all processes.
  void wait_for_writing() const;

  /// Replaces any earlier files, with the statistics and overviews that a GIS has left beside them.
  void commit();

  /// The last commit, which also lists the files in the summary.
  void commit(Report& report);

 private:
  [[nodiscard]] std::vector<std::string> earlier_files(std::filesystem::path const& folder) const;
  void refuse_to_replace(std::vector<std::string> const& inputs) const;
  void make_staging();
  void mark_litter(std::vector<std::string> const& names) const;

  std::filesystem::path folder_;
  bool wants_overviews_;
  std::vector<std::string> names_;
  char const* series_;
  std::vector<std::string> names_in_series_;
  std::vector<std::string> staged_in_series_;  ///< since the last commit
  bool has_committed_ = false;
  std::filesystem::path staging_;
  std::optional<FolderLock> staging_lock_;
  std::vector<std::string> new_folders_;  ///< innermost first
  mutable std::future<void> writing_;
};

/// If there is no file at `path`, finishes the work of any run that was killed while replacing it.
void recover_if_missing(std::filesystem::path const& path);

}  // namespace terrain
