package io.millrace.common.expression;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.millrace.common.format.Malformed;
import io.millrace.common.value.JsonReader;
import io.millrace.common.value.Values;
import java.math.BigDecimal;
import java.util.AbstractList;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/**
 * Shows plain values to jq as Jackson nodes without copying them. An object or list that jq passes
 * through comes back as the very same value, so selecting costs little and changes nothing.
 */
final class JsonViews {
  private JsonViews() {}

  static JsonNode wrap(@Nullable Object value) {
    if (value == null || value instanceof Malformed) {
      return NullNode.getInstance();
    }
    if (value instanceof String text) {
      return TextNode.valueOf(text);
    }
    if (value instanceof Boolean flag) {
      return BooleanNode.valueOf(flag);
    }
    if (value instanceof BigDecimal number) {
      return DecimalNode.valueOf(number);
    }
    if (value instanceof Double || value instanceof Float) {
      // Through its text, or the float 0.1 would gain digits.
      return DoubleNode.valueOf(
          value instanceof Double number ? number : Double.parseDouble(value.toString()));
    }
    if (value instanceof Number number) {
      return LongNode.valueOf(number.longValue());
    }
    if (value instanceof Map<?, ?> fields) {
      return new ObjectView(fields);
    }
    if (value instanceof List<?> items) {
      return new ArrayView(items);
    }
    return value instanceof Struct struct
        ? new ObjectView(Values.fields(struct))
        : TextNode.valueOf(Values.text(value));
  }

  static boolean isView(JsonNode node) {
    return node instanceof ObjectView || node instanceof ArrayView;
  }

  static @Nullable Object unwrap(JsonNode node) {
    return unwrap(node, 0);
  }

  private static @Nullable Object unwrap(JsonNode node, int depth) {
    if (node instanceof ObjectView view) {
      return view.fields;
    }
    if (node instanceof ArrayView view) {
      return view.items;
    }
    if (depth == JsonReader.MAX_DEPTH && node.isContainerNode()) {
      throw new LimitException("is past the nesting limit of " + JsonReader.MAX_DEPTH + " levels");
    }
    if (node.isObject()) {
      Map<String, @Nullable Object> fields = new LinkedHashMap<>();
      node.properties()
          .forEach(field -> fields.put(field.getKey(), unwrap(field.getValue(), depth + 1)));
      return fields;
    }
    if (node.isArray()) {
      List<@Nullable Object> items = new ArrayList<>(node.size());
      node.forEach(item -> items.add(unwrap(item, depth + 1)));
      return items;
    }
    if (node.isNumber()) {
      return number(node);
    }
    return node.isBoolean() ? Boolean.valueOf(node.booleanValue()) : node.textValue();
  }

  private static Object number(JsonNode node) {
    if (node.isBigDecimal() || node.isBigInteger()) {
      return node.decimalValue();
    }
    if (node.isIntegralNumber()) {
      return node.longValue();
    }
    return node.doubleValue();
  }

  @SuppressWarnings("unchecked") // ObjectNode's own deepCopy narrows its return type.
  private static final class ObjectView extends ObjectNode {
    private final Map<?, ?> fields;

    ObjectView(Map<?, ?> fields) {
      super(JsonNodeFactory.instance, new WrappedFields(fields));
      this.fields = fields;
    }
  }

  @SuppressWarnings("unchecked") // ArrayNode's own deepCopy narrows its return type.
  private static final class ArrayView extends ArrayNode {
    private final List<?> items;

    ArrayView(List<?> items) {
      super(JsonNodeFactory.instance, new WrappedItems(items));
      this.items = items;
    }
  }

  private static final class WrappedFields extends AbstractMap<String, JsonNode> {
    private final Map<?, ?> fields;

    WrappedFields(Map<?, ?> fields) {
      this.fields = fields;
    }

    @Override
    public @Nullable JsonNode get(Object name) {
      Object value = fields.get(name);
      return value != null || fields.containsKey(name) ? wrap(value) : null;
    }

    @Override
    public int size() {
      return fields.size();
    }

    @Override
    public Set<Entry<String, JsonNode>> entrySet() {
      Map<String, JsonNode> wrapped = new LinkedHashMap<>();
      fields.forEach((name, value) -> wrapped.put(String.valueOf(name), wrap(value)));
      return wrapped.entrySet();
    }
  }

  private static final class WrappedItems extends AbstractList<JsonNode> {
    private final List<?> items;

    WrappedItems(List<?> items) {
      this.items = items;
    }

    @Override
    public JsonNode get(int index) {
      return wrap(items.get(index));
    }

    @Override
    public int size() {
      return items.size();
    }
  }
}
