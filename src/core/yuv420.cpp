#include "core/yuv420.hpp"

#include "core/parallel.hpp"

namespace oriel {

void copy_planes(const Yuv420Frame& from, const Yuv420View& to) {
  parallel_for(to.cb.height(), [&](int row) {
    for (const int y : {2 * row, 2 * row + 1}) std::copy_n(from.y.row(y), to.y.width(), to.y.row(y));
    std::copy_n(from.cb.row(row), to.cb.width(), to.cb.row(row));
    std::copy_n(from.cr.row(row), to.cr.width(), to.cr.row(row));
  });
}

}  // namespace oriel
