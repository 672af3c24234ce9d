package io.millrace.common.expression;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.millrace.common.value.Tokens;
import java.util.Map;

/**
 * Limits how many values a list or object that jq builds has when written out. A value may be used
 * twice in the next, so sixty steps can build one that no comparison, sort or copy would get
 * through, and those run inside jackson-jq, where the {@link Meter} cannot stop them.
 */
final class Weights {
  // A list of the greatest length fits into any heap.
  private static final long MOST = Math.max(Tokens.MOST, Growth.MOST_ITEMS + 1);
  private static final int CHARACTERS_IN_A_VALUE = 64;

  private Weights() {}

  /** An equal value that knows its weight, so that no part is weighed twice. */
  static JsonNode checked(JsonNode value) {
    // What comes from the input has met the input's limits.
    if (!value.isContainerNode()
        || value instanceof Items
        || value instanceof Fields
        || JsonViews.isView(value)) {
      return value;
    }
    if (value.isArray()) {
      Items list = new Items(value.size());
      for (JsonNode item : value) {
        JsonNode part = checked(item);
        list.add(part);
        list.weight = plus(list.weight, part);
      }
      return list;
    }
    Fields object = new Fields();
    for (Map.Entry<String, JsonNode> field : value.properties()) {
      JsonNode part = checked(field.getValue());
      object.set(field.getKey(), part);
      object.weight = plus(object.weight, part);
    }
    return object;
  }

  private static long plus(long weight, JsonNode part) {
    long sum = weight + of(part);
    if (sum > MOST) {
      throw new LimitException(
          "is past the limit of " + MOST + " values in one list or object, with each use counted");
    }
    return sum;
  }

  private static long of(JsonNode value) {
    if (value instanceof Items list) {
      return list.weight;
    }
    if (value instanceof Fields object) {
      return object.weight;
    }
    return value.isTextual() ? 1 + value.textValue().length() / CHARACTERS_IN_A_VALUE : 1;
  }

  @SuppressWarnings("unchecked") // ArrayNode's own deepCopy narrows its return type.
  private static final class Items extends ArrayNode {
    long weight = 1;

    Items(int size) {
      super(JsonNodeFactory.instance, size);
    }
  }

  @SuppressWarnings("unchecked") // ObjectNode's own deepCopy narrows its return type.
  private static final class Fields extends ObjectNode {
    long weight = 1;

    Fields() {
      super(JsonNodeFactory.instance);
    }
  }
}
