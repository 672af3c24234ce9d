package io.millrace.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.millrace.common.value.JsonReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A workload whose yardstick is a plain batched loop on the same driver, without Kafka. */
interface LoopWorkload extends Workload {
  int BATCH = 3000;

  /** Writes the records into an empty target, and returns how many it wrote per second. */
  double loop();

  /** Records that are ready in memory, so that the loop's clock covers only the driver. */
  static List<Map<?, ?>> records(int count) {
    List<Map<?, ?>> records = new ArrayList<>(count);
    try {
      for (int id = 1; id <= count; id++) {
        records.add(
            (Map<?, ?>)
                requireNonNull(
                    JsonReader.DECIMALS.read(Samples.json(id, Upsert.REVISION).getBytes(UTF_8))));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return records;
  }
}
