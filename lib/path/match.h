// Match: a value that a path selects, with its field path.

#ifndef DYNMSG_PATH_MATCH_H_
#define DYNMSG_PATH_MATCH_H_

#include <string>

#include "dynmsg/source/view.h"

namespace dynmsg {

// One selected value. Valid during the callback that receives it. Strings read
// from bytes are views into those bytes, and valid as long as they are.
class Match {
 public:
  Match(const Match&) = delete;
  Match& operator=(const Match&) = delete;

  const ValueView& value() const { return value_; }

  // The path that selects just this value, such as `items[2].sku`.
  std::string path() const;

 protected:
  explicit Match(const ValueView& value) : value_(value) {}
  ~Match() = default;

  ValueView& mutable_value() { return value_; }

 private:
  ValueView value_;
};

}  // namespace dynmsg

#endif  // DYNMSG_PATH_MATCH_H_
