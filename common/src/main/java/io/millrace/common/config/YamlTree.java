package io.millrace.common.config;

import java.io.StringReader;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/**
 * Turns YAML into plain values and notes the line of each. Only what JSON would also read as a
 * number or a boolean becomes one, so {@code 007}, {@code no} and {@code 12:30} stay text.
 */
final class YamlTree {
  private static final int MAX_DEPTH = 50;
  // Aliases can multiply a short document.
  private static final int MAX_VALUES = 200_000;
  private static final Pattern NUMBER = Pattern.compile("-?(0|[1-9]\\d{0,99})(\\.\\d{1,100})?");

  private static final Pattern JSON_START = Pattern.compile("[\\s\\uFEFF]*[{\\[][\\s{]*\"");
  private static final Pattern ESCAPE = Pattern.compile("\\\\.");

  private final Map<String, Integer> lines = new HashMap<>();
  private int values;

  static Node parse(String text) {
    LoaderOptions options = new LoaderOptions();
    options.setMergeOnCompose(true);
    options.setNestingDepthLimit(MAX_DEPTH);
    try {
      org.yaml.snakeyaml.nodes.Node root =
          new Yaml(options).compose(new StringReader(jsonAsYaml(text)));
      YamlTree tree = new YamlTree();
      return new Node("", root == null ? null : tree.convert(root, "", 0), tree.lines);
    } catch (MarkedYAMLException e) {
      // The library's own message quotes the line, which may hold a credential.
      throw new DocumentException(
          "", e.getProblemMark().getLine() + 1, "not valid YAML: " + e.getProblem());
    } catch (YAMLException e) {
      throw new DocumentException("", null, "not valid YAML: " + e.getMessage());
    }
  }

  // JSON is YAML but for two things that SnakeYAML refuses: tabs between tokens, and \/ for a
  // slash.
  private static String jsonAsYaml(String text) {
    if (!JSON_START.matcher(text).lookingAt()) {
      return text;
    }
    return ESCAPE
        .matcher(text.replace('\t', ' '))
        .replaceAll(escape -> escape.group().equals("\\/") ? "/" : "$0");
  }

  private @Nullable Object convert(org.yaml.snakeyaml.nodes.Node node, String path, int depth) {
    int line = node.getStartMark().getLine() + 1;
    if (++values > MAX_VALUES || depth > MAX_DEPTH) {
      throw new DocumentException(
          "", line, "past the limit of " + MAX_VALUES + " values or " + MAX_DEPTH + " levels");
    }
    lines.putIfAbsent(path, line);
    if (node instanceof MappingNode mapping) {
      return object(mapping, path, depth);
    }
    if (node instanceof SequenceNode sequence) {
      List<@Nullable Object> items = new ArrayList<>();
      for (org.yaml.snakeyaml.nodes.Node item : sequence.getValue()) {
        items.add(convert(item, path + "[" + items.size() + "]", depth + 1));
      }
      return items;
    }
    return scalar((ScalarNode) node);
  }

  private Map<String, @Nullable Object> object(MappingNode mapping, String path, int depth) {
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    for (NodeTuple field : mapping.getValue()) {
      int line = field.getKeyNode().getStartMark().getLine() + 1;
      if (!(field.getKeyNode() instanceof ScalarNode key)) {
        throw new DocumentException(path, line, "a value that begins with {{ must stand in quotes");
      }
      String child = Node.join(path, key.getValue());
      if (fields.containsKey(key.getValue())) {
        throw new DocumentException(child, line, "this key stands twice");
      }
      lines.put(child, line);
      fields.put(key.getValue(), convert(field.getValueNode(), child, depth + 1));
    }
    return fields;
  }

  private static @Nullable Object scalar(ScalarNode node) {
    String text = node.getValue();
    if (node.getTag().equals(Tag.STR)) {
      return text;
    }
    if (node.getTag().equals(Tag.NULL)) {
      return null;
    }
    if (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false")) {
      return Boolean.valueOf(text);
    }
    if (!NUMBER.matcher(text).matches()) {
      return text;
    }
    BigDecimal number = new BigDecimal(text);
    if (number.scale() == 0 && number.unscaledValue().bitLength() < Long.SIZE) {
      return number.longValue();
    }
    return number;
  }
}
