// Lists the fragile items of an order, and edits them, without generated code.
//
//   restock proto/shop.proto examples/data/order.binpb

#include <cstdint>
#include <iostream>
#include <string>

#include "absl/status/status.h"
#include "absl/status/status_macros.h"
#include "dynmsg/dynmsg.h"

namespace {

absl::Status Run(const std::string& schema_path, const std::string& data_path) {
  ABSL_ASSIGN_OR_RETURN(auto schema, dynmsg::LoadSchema({schema_path}));
  ABSL_ASSIGN_OR_RETURN(auto order, schema.FindType("shop.Order"));
  ABSL_ASSIGN_OR_RETURN(auto input, dynmsg::Input::Open(data_path));
  ABSL_ASSIGN_OR_RETURN(auto bytes, input.ReadAll());

  ABSL_ASSIGN_OR_RETURN(
      auto fragile,
      dynmsg::Path::Compile(order, R"(items[?tags == "fragile"].sku)"));
  ABSL_ASSIGN_OR_RETURN(auto skus, fragile.GetAll<std::string>(bytes));
  for (const std::string& sku : skus) std::cout << "fragile: " << sku << '\n';

  ABSL_ASSIGN_OR_RETURN(
      auto cups,
      dynmsg::Path::Compile(order, R"(items[?sku == "cup"].quantity)"));
  ABSL_ASSIGN_OR_RETURN(auto edit, dynmsg::Edit::Set(cups, 12));
  ABSL_ASSIGN_OR_RETURN(auto edited, edit.Apply(bytes));
  ABSL_ASSIGN_OR_RETURN(auto before, cups.GetOne<uint32_t>(bytes));
  ABSL_ASSIGN_OR_RETURN(auto after, cups.GetOne<uint32_t>(edited));
  std::cout << "cups: " << before << " -> " << after << '\n';
  return absl::OkStatus();
}

}  // namespace

int main(int argc, char** argv) {
  const absl::Status status =
      argc == 3 ? Run(argv[1], argv[2])
                : absl::InvalidArgumentError("usage: restock SCHEMA ORDER");
  if (!status.ok()) std::cerr << status.message() << '\n';
  return status.ok() ? 0 : 2;
}
