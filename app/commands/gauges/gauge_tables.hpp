#pragma once

// What the vectors, the tables and the summary say of each gauge.

#include <cpl_json.h>

#include "commands/gauges/catchments.hpp"
#include "files/vectors/geopackage.hpp"

namespace terrain {

/// The columns of the gauges' file, to follow some findings, under headings that those have not taken.
class GivenColumns {
 public:
  GivenColumns(Fields const& headings, std::vector<Gauge> const& gauges, Attributes const& findings);

  [[nodiscard]] Attributes after(Attributes findings, Gauge const& gauge) const;

 private:
  std::vector<std::pair<std::string, std::size_t>> columns_;
};

Attributes findings_of(Catchment const& catchment, Gauges const& gauges, Routed const& routed, Inputs const& inputs);

CPLJSONObject json_of(Attributes const& attributes);

/// Stages watershed_skipped.csv, and lists its gauges in the summary.
void write_skipped(Outputs const& outputs, Gauges const& gauges, Report& report);

}  // namespace terrain
