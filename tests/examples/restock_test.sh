#!/usr/bin/env bash
set -euo pipefail

examples/restock proto/shop.proto examples/data/order.binpb |
  diff - examples/restock.out
