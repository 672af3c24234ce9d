package io.millrace.converter.json;

import io.millrace.common.value.FieldException;
import io.millrace.common.value.JsonOutput;
import io.millrace.converter.data.BoundedCache;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/** From Connect data to JSON. Thread-safe. */
public final class JsonEncoder {
  private static final int LARGEST_BUFFER_KEPT = 1 << 20;

  private final boolean envelope;
  private final TypedWriters writers;
  private final BoundedCache<Schema, Plan> plans;
  private final Plan schemaless;
  private final AtomicReference<@Nullable JsonOutput> spare = new AtomicReference<>();
  private volatile Plan last;

  public JsonEncoder(JsonSettings settings) {
    envelope = settings.envelope();
    writers = new TypedWriters(settings.nulls(), settings.numericDecimals());
    plans = new BoundedCache<>(settings.cacheSize(), (schema, plan) -> plan.opening.length);
    schemaless = compile(null);
    last = schemaless;
  }

  public byte[] encode(@Nullable Schema schema, @Nullable Object value) {
    try {
      return write(planFor(schema), value);
    } catch (FieldException e) {
      throw new DataException("Cannot write JSON: " + e.getMessage(), e);
    }
  }

  private byte[] write(Plan plan, @Nullable Object value) {
    JsonOutput reused = spare.getAndSet(null);
    JsonOutput out = reused != null ? reused : JsonOutput.escapingPairs();
    if (envelope) {
      out.raw(plan.opening);
      plan.writer.write(out, value);
      out.raw('}');
    } else {
      plan.writer.write(out, value);
    }
    byte[] json = out.drain();
    if (out.capacity() <= LARGEST_BUFFER_KEPT) {
      spare.lazySet(out);
    }
    return json;
  }

  @SuppressWarnings("ReferenceEquality") // Saves the look-up for a run of records of one schema.
  private Plan planFor(@Nullable Schema schema) {
    if (schema == null) {
      return schemaless;
    }
    Plan plan = last;
    if (plan.schema != schema) {
      plan = plans.get(schema, this::compile);
      last = plan;
    }
    return plan;
  }

  private Plan compile(@Nullable Schema schema) {
    int depth = envelope ? 1 : 0;
    ValueWriter writer = writers.of(schema, depth);
    JsonOutput opening = JsonOutput.escapingPairs();
    opening.raw("{\"schema\":");
    SchemalessWriter.at(depth).write(opening, SchemaJson.describeIfAny(schema, writers));
    opening.raw(",\"payload\":");
    return new Plan(schema, opening.drain(), writer);
  }

  private static final class Plan {
    private final @Nullable Schema schema;
    private final byte[] opening;
    private final ValueWriter writer;

    Plan(@Nullable Schema schema, byte[] opening, ValueWriter writer) {
      this.schema = schema;
      this.opening = opening;
      this.writer = writer;
    }
  }
}
