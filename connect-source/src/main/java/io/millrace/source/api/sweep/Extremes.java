package io.millrace.source.api.sweep;

import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** The lower and the higher of two cursor values, where null is no value. */
final class Extremes {
  private Extremes() {}

  static @Nullable BigDecimal lower(@Nullable BigDecimal left, @Nullable BigDecimal right) {
    return left == null ? right : right == null ? left : left.min(right);
  }

  static @Nullable BigDecimal higher(@Nullable BigDecimal left, @Nullable BigDecimal right) {
    return left == null ? right : right == null ? left : left.max(right);
  }
}
