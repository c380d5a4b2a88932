#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "dynmsg/base/color.h"
#include "dynmsg/inspect/sizes.h"

namespace dynmsg {
namespace {

constexpr int kBarWidth = 10;

int ComputeColumnWidth(absl::string_view header, uint64_t max_value) {
  return static_cast<int>(
      std::max(header.size(), absl::StrCat(max_value).size()));
}

std::string FormatBar(double share) {
  std::string bar(static_cast<size_t>(std::lround(share * kBarWidth)), '#');
  bar.resize(kBarWidth, ' ');
  return bar;
}

absl::string_view FormatRowNote(const SizeRow& row) {
  if (row.aggregates_remaining_keys) return "  (other keys)";
  return row.is_recursive ? "  (recursive)" : "";
}

}  // namespace

std::string FormatSizeTable(absl::Span<const SizeRow> rows, bool color) {
  uint64_t total = 0;
  uint64_t max_count = 0;
  for (const SizeRow& row : rows) {
    total = std::max(total, row.bytes);
    max_count = std::max(max_count, row.count);
  }
  const int width = ComputeColumnWidth("BYTES", total);
  const int count_width = ComputeColumnWidth("COUNT", max_count);
  std::string table = ColorizeText(
      color, AnsiStyle::kBold,
      absl::StrFormat("%*s  %*s  %6s %s  %*s  PATH", width, "BYTES", width,
                      "OWN", "SHARE", FormatBar(0), count_width, "COUNT"));
  table.push_back('\n');
  for (const SizeRow& row : rows) {
    const double share = total == 0 ? 1
                                    : static_cast<double>(row.bytes) /
                                          static_cast<double>(total);
    absl::StrAppendFormat(
        &table, "%*d  %*d  %5.1f%% %s  %*d  %s%s\n", width, row.bytes, width,
        row.own_bytes, 100 * share,
        ColorizeText(color, AnsiStyle::kCyan, FormatBar(share)), count_width,
        row.count, row.path,
        ColorizeText(color, AnsiStyle::kFaint, FormatRowNote(row)));
  }
  return table;
}

}  // namespace dynmsg
