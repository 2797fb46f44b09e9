#include "files/outputs.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <regex>
#include <system_error>
#include <utility>

#include "base/ranks.hpp"
#include "files/interrupts.hpp"

namespace terrain {
namespace {

namespace fs = std::filesystem;
using Wait = FolderLock::Wait;

/// A name itself, and the files that GDAL would read with it.
constexpr char const* sidecars[] = {"", ".aux.xml", ".ovr", ".msk", "-journal", "-wal", "-shm"};

void remove_if_empty(std::vector<std::string> const& folders) {
  std::error_code ignored;
  for (auto const& folder : folders) fs::remove(folder, ignored);
}

}  // namespace

Outputs::Outputs(Destination const& destination, std::vector<std::string> names, std::vector<std::string> const& inputs,
                 char const* series)
    : folder_(destination.folder),
      wants_overviews_(destination.wants_overviews),
      names_(std::move(names)),
      series_(series) {
  if (!is_leader()) return;
  if (folder_.empty()) fail("-o names no folder");
  refuse_to_replace(inputs);
  try {
    make_staging();
  } catch (fs::filesystem_error const& error) {
    remove_if_empty(new_folders_);
    fail("cannot write to the folder ", folder_.string(), ": ", error.code().message());
  }
}

Outputs::~Outputs() {
  if (!is_leader()) return;
  InterruptsHeld const held;
  std::error_code ignored;
  fs::remove_all(staging_, ignored);
  remove_if_empty(new_folders_);
  remove_on_interrupt({});
}

std::vector<std::string> Outputs::earlier_files(fs::path const& folder) const {
  std::vector<std::string> found;
  std::error_code absent;
  auto const look_for = [&](std::string const& name) {
    for (char const* const suffix : sidecars) {
      if (fs::exists(fs::symlink_status(folder / (name + suffix), absent))) found.push_back(name + suffix);
    }
  };
  std::ranges::for_each(names_, look_for);
  if (has_committed_) std::ranges::for_each(staged_in_series_, look_for);
  if (series_ == nullptr || has_committed_) return found;
  std::regex const series(series_);
  for (auto const& entry : fs::directory_iterator(folder, absent)) {
    if (std::string const name = entry.path().filename(); std::regex_match(name, series)) look_for(name);
  }
  return found;
}

void Outputs::refuse_to_replace(std::vector<std::string> const& inputs) const {
  std::error_code absent;
  fs::path const folder = fs::weakly_canonical(folder_, absent);  // it may lie behind a new one, as in "new/.."
  for (auto const& name : earlier_files(folder)) {
    if (fs::is_directory(folder / name, absent)) fail("cannot write ", destination(name), ": a folder has that name");
    for (auto const& input : inputs) {
      if (fs::equivalent(folder / name, input, absent)) {
        fail("writing ", destination(name), " would overwrite the input ", input, "; choose another folder with -o");
      }
    }
  }
}

void Outputs::make_staging() {
  fs::path const folder = fs::weakly_canonical(fs::absolute(folder_));
  std::string path = folder / text(staging_prefix, series_ != nullptr ? "series" : "XXXXXX");
  for (;; FolderLock(path, Wait::until_free)) {  // until the other run of a series has ended
    InterruptsHeld const held;
    for (fs::path outer = folder; !fs::exists(outer); outer = outer.parent_path()) new_folders_.push_back(outer);
    fs::create_directories(folder);
    FolderLock const turn(folder, Wait::until_free);
    settle_killed_runs(folder);
    if (series_ == nullptr && mkdtemp(path.data()) == nullptr) {
      throw fs::filesystem_error("", {errno, std::generic_category()});
    }
    if (series_ != nullptr && !fs::create_directory(path) && turn.is_held()) {
      if (FolderLock(path, Wait::never).is_held()) fail(path, " is another user's; remove it or choose another folder");
      continue;
    }
    staging_ = path;
    staging_lock_.emplace(staging_, Wait::until_free);
    mark_litter(names_);
    return;
  }
}

void Outputs::mark_litter(std::vector<std::string> const& names) const {
  std::vector<std::string> litter;
  for (auto const& name : names) {
    for (char const* const suffix : sidecars) litter.push_back(staged(name + suffix));
  }
  litter.push_back(staging_);
  litter.insert(litter.end(), new_folders_.begin(), new_folders_.end());
  remove_on_interrupt(std::move(litter));
}

std::string Outputs::add_to_series(std::string const& name) {
  InterruptsHeld const held;
  if (std::ranges::find(names_in_series_, name) == names_in_series_.end()) names_in_series_.push_back(name);
  staged_in_series_.push_back(name);
  std::vector<std::string> names = names_;
  names.insert(names.end(), staged_in_series_.begin(), staged_in_series_.end());
  mark_litter(names);
  return staged(name);
}

void Outputs::write_behind(std::function<void()> job) const {
  if (writing_.valid()) writing_.get();
  // The job's memory is freed as it ends, not with the future.
  if (job) writing_ = std::async(std::launch::async, [job = std::move(job)]() mutable { std::exchange(job, {})(); });
}

void Outputs::wait_for_writing() const {
  write_behind({});
  wait_for_ranks();
}

void Outputs::commit() {
  wait_for_writing();
  if (!is_leader()) return;
  FolderLock const turn(staging_.parent_path(), Wait::until_free);
  InterruptsHeld const held;
  settle_killed_runs(staging_.parent_path());
  replace_set(staging_, earlier_files(staging_.parent_path()));
  has_committed_ = true;
  staged_in_series_.clear();
  new_folders_.clear();
}

void Outputs::commit(Report& report) {
  std::vector<std::string> written;
  std::ranges::copy_if(names_, std::back_inserter(written),
                       [this](auto const& name) { return is_leader() && fs::exists(staged(name)); });
  commit();
  std::vector<std::string> paths;
  std::string heading = "Wrote";
  for (auto const& name : written) report.say(std::exchange(heading, ""), paths.emplace_back(destination(name)));
  for (auto const& name : names_in_series_) paths.push_back(destination(name));
  if (!names_in_series_.empty()) report.say("", paths.back());
  report.record("outputs", paths);
}

void recover_if_missing(fs::path const& path) {
  std::error_code absent;
  if (path.empty() || fs::exists(path, absent)) return;
  fs::path const folder = fs::absolute(path).parent_path();
  FolderLock const turn(folder, Wait::until_free);
  settle_killed_runs(folder);
}

}  // namespace terrain
