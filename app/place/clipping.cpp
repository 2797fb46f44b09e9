#include "place/clipping.hpp"

#include <ogr_spatialref.h>

#include <algorithm>

#include "base/text.hpp"

namespace terrain {
namespace {

/// Calls `use(curve)` for a line, or for each ring of a polygon.
template <class Use>
void each_curve(OGRGeometry& shape, Use const& use) {
  if (shape.getDimension() == 1) use(*shape.toLineString());
  if (shape.getDimension() != 2) return;
  for (OGRLinearRing* const ring : *shape.toPolygon()) use(*ring);
}

std::unique_ptr<OGRGeometry> moved_east(OGRGeometry const& shape, double by) {
  std::unique_ptr<OGRGeometry> copy(shape.clone());
  if (copy->getDimension() == 0) copy->toPoint()->setX(copy->toPoint()->getX() + by);
  each_curve(*copy, [by](OGRSimpleCurve& curve) {
    for (int i = 0; i < curve.getNumPoints(); ++i) curve.setPoint(i, curve.getX(i) + by, curve.getY(i));
  });
  return copy;
}

/// The shares of the way between which a segment is in a box. The first is greater if it never is.
std::pair<double, double> shares_within(OGREnvelope const& box, Point from, Point to) {
  std::pair shares(std::isfinite(from.x + from.y + to.x + to.y) ? 0.0 : 2.0, 1.0);
  auto const narrow = [&](double start, double by, double low, double high) {
    if (by != 0) {
      shares.first = std::max(shares.first, ((by > 0 ? low : high) - start) / by);
      shares.second = std::min(shares.second, ((by > 0 ? high : low) - start) / by);
    } else if (start < low || start > high) {
      shares.first = 2;
    }
  };
  narrow(from.x, to.x - from.x, box.MinX, box.MaxX);
  narrow(from.y, to.y - from.y, box.MinY, box.MaxY);
  return shares;
}

}  // namespace

Clipper::Clipper(Grid const& grid, Crs const& crs, std::string const& name)
    : is_degrees_(grid.crs && grid.crs->IsGeographic() != 0) {
  auto const rows = static_cast<double>(grid.rows);
  auto const columns = static_cast<double>(grid.columns);
  constexpr double inset = 1e-3;  // of a cell
  OGRLinearRing rim;
  for (auto const& [row, column] : {std::pair(0.0, 0.0), {0, columns}, {rows, columns}, {rows, 0}, {0, 0}}) {
    box_.Merge(grid.point_at(row, column).x, grid.point_at(row, column).y);
    Point const inner = grid.point_at(std::clamp(row, inset, rows - inset), std::clamp(column, inset, columns - inset));
    rim.addPoint(inner.x, inner.y);
  }
  frame_.addRing(&rim);
  if (wraps_across(grid.wrap)) box_.MinX = -(box_.MaxX = HUGE_VAL);
  if (is_on_globe(crs) && is_on_globe(grid.crs) && !lies_alike_in(grid, crs) && !convert_.emplace(crs, grid.crs))
    fail("cannot convert ", name, " to ", grid.crs_name());
}

Overlap Clipper::add(OGRGeometry const& shape) {
  std::size_t const before = parts.size();
  has_lost_any_ = false;
  std::unique_ptr<OGRGeometry> const whole(shape.getLinearGeometry());
  whole->flattenTo2D();
  for (std::vector<OGRGeometry*> waiting{whole.get()}; !waiting.empty();) {
    OGRGeometry& next = *waiting.back();
    waiting.pop_back();
    OGRwkbGeometryType const type = next.getGeometryType();
    if (OGR_GT_IsSubClassOf(type, wkbGeometryCollection) != 0) {
      waiting.insert(waiting.end(), next.toGeometryCollection()->begin(), next.toGeometryCollection()->end());
    } else if (next.IsEmpty() == 0 && (type == wkbPoint || type == wkbLineString || type == wkbPolygon)) {
      add_simple(next);
    }
  }
  return parts.size() == before ? Overlap::none : has_lost_any_ ? Overlap::part : Overlap::whole;
}

void Clipper::convert(OGRSimpleCurve& curve, bool is_ring) const {
  for (int i = 0; i < curve.getNumPoints(); ++i) {
    Point point{curve.getX(i), curve.getY(i)};
    if (convert_) point = (*convert_)(point);
    // Where longitudes start again, go the short way. A ring that was drawn in degrees may span the globe.
    if (is_degrees_ && i > 0 && (convert_ || !is_ring) && std::isfinite(curve.getX(i - 1)))
      point.x -= 360 * std::round((point.x - curve.getX(i - 1)) / 360);
    curve.setPoint(i, point.x, point.y);
  }
}

void Clipper::add_simple(OGRGeometry& shape) {
  if (shape.getDimension() == 0 && convert_) {
    Point const point = (*convert_)({shape.toPoint()->getX(), shape.toPoint()->getY()});
    *shape.toPoint() = OGRPoint(point.x, point.y);
  }
  bool has_place = shape.IsEmpty() == 0;
  each_curve(shape, [&](OGRSimpleCurve& curve) {
    convert(curve, shape.getDimension() == 2);
    for (int i = 0; i < curve.getNumPoints(); ++i) has_place &= std::isfinite(curve.getX(i) + curve.getY(i));
  });
  shape.closeRings();
  bool is_whole = false;
  for (double const turn : {0, -360, 360}) {  // longitudes may run from 0 to 360
    if (is_whole || (turn != 0 && !is_degrees_)) break;
    auto moved = moved_east(shape, turn);
    OGREnvelope own;
    moved->getEnvelope(&own);
    is_whole = has_place && box_.Contains(own) != 0;
    if (shape.getDimension() == 1) {
      add_pieces(*moved->toLineString());
    } else if (is_whole || (has_place && box_.Intersects(own) != 0 && moved->Intersects(&frame_) != 0)) {
      parts.push_back(std::move(moved));
    }
  }
  has_lost_any_ |= !is_whole;
}

void Clipper::add_pieces(OGRLineString const& line) {
  OGRLineString* piece = nullptr;
  for (int i = 1; i < line.getNumPoints(); ++i) {
    Point const from{line.getX(i - 1), line.getY(i - 1)};
    Point const to{line.getX(i), line.getY(i)};
    auto const add_point = [&](double share) {
      piece->addPoint(std::lerp(from.x, to.x, share), std::lerp(from.y, to.y, share));
    };
    auto const [first, last] = shares_within(box_, from, to);
    if (first < last && piece == nullptr) {
      piece = parts.emplace_back(std::make_unique<OGRLineString>())->toLineString();
      add_point(first);
    }
    if (first < last) add_point(last);
    if (first >= last || last < 1) piece = nullptr;
  }
}

}  // namespace terrain
