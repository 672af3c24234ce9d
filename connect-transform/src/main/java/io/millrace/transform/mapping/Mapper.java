package io.millrace.transform.mapping;

import static java.util.Objects.requireNonNull;

import io.millrace.common.schema.Memo;
import io.millrace.common.schema.Naming;
import io.millrace.common.schema.Schemas;
import io.millrace.common.schema.WideningSchema;
import io.millrace.common.value.Members;
import io.millrace.common.value.Values;
import java.util.Optional;
import org.apache.kafka.common.config.types.Password;
import org.apache.kafka.connect.connector.ConnectRecord;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/** Applies a mapping, with one plan for each schema that it meets. For one thread at a time. */
public final class Mapper {
  private record Plan(Column.Reader reader, @Nullable WideningSchema schema) {}

  private final Mapping mapping;
  private final Decimals decimals;
  private final Optional<Password> hashSecret;
  private final boolean keepsName;
  private final Memo<Input, Plan> plans = new Memo<>(this::compile);

  private Mapper(
      Mapping mapping, Decimals decimals, Optional<Password> hashSecret, boolean keepsName) {
    this.mapping = mapping;
    this.decimals = decimals;
    this.hashSecret = hashSecret;
    this.keepsName = keepsName;
  }

  /** A mapper whose structs have the name of the input's schema. */
  public static Mapper of(Mapping mapping, Decimals decimals, Optional<Password> hashSecret) {
    return new Mapper(mapping, decimals, hashSecret, true);
  }

  /** A mapper whose structs have no name, so that a value and its tombstone give the same key. */
  public static Mapper ofKey(Mapping mapping, Decimals decimals, Optional<Password> hashSecret) {
    return new Mapper(mapping, decimals, hashSecret, false);
  }

  /**
   * Maps the record's value or key. The result has a schema if that has one, unless it is a map.
   */
  public SchemaAndValue map(ConnectRecord<?> record, @Nullable Schema schema, Object root) {
    return map(record, schema, root, schema != null && schema.type() != Schema.Type.MAP, false);
  }

  /** Applies the rules to the key of a record that has no value. */
  public SchemaAndValue mapTombstone(ConnectRecord<?> record) {
    Object key = record.key();
    boolean structured =
        key instanceof Struct || Schemas.is(record.valueSchema(), Schema.Type.STRUCT);
    return map(record, record.keySchema(), key, structured, !Members.isObject(key));
  }

  private SchemaAndValue map(
      ConnectRecord<?> record,
      @Nullable Schema schema,
      Object root,
      boolean structured,
      boolean bareKey) {
    Schema actual = root instanceof Struct struct ? struct.schema() : schema;
    Plan plan =
        plans.get(
            new Input(
                structured ? actual : null,
                record.keySchema(),
                structured,
                bareKey,
                decimals.resolve(record),
                hashSecret));
    Object result =
        requireNonNull(plan.reader().read(record, structured ? root : Values.plain(actual, root)));
    WideningSchema derived = plan.schema();
    return derived == null ? new SchemaAndValue(null, result) : derived.fit(result);
  }

  private Plan compile(Input input) {
    Column column = mapping.bind(input);
    Schema root = input.root();
    String name =
        keepsName && root != null && root.type() == Schema.Type.STRUCT ? root.name() : null;
    return new Plan(
        column.reader(),
        input.structured() ? new WideningSchema(column.shape(), new Naming(name, false)) : null);
  }
}
