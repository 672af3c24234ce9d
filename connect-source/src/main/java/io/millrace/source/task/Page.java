package io.millrace.source.task;

import java.util.List;

/**
 * Some records, and the position that is safe once they and all before them are in Kafka.
 *
 * @param bytes the heap that the items hold, roughly
 * @param whenDelivered runs when Kafka has every item, on a thread that it must not block; it does
 *     not run if Connect may have lost one
 */
public record Page(List<Item> items, Position position, long bytes, Runnable whenDelivered) {
  public Page(List<Item> items, Position position, long bytes) {
    this(items, position, bytes, () -> {});
  }
}
