package io.millrace.common.config;

import java.io.StringReader;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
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
  private static final int MAX_WRITTEN_OUT = 1 << 24;
  private static final Pattern NUMBER = Pattern.compile("-?(0|[1-9]\\d{0,99})(\\.\\d{1,100})?");

  private static final Pattern JSON_START = Pattern.compile("[\\s\\uFEFF]*[{\\[][\\s{]*\"");
  private static final Pattern NO_BREAK_SPACE = Pattern.compile(" *+(?:[\\w.-]++:|-)?\\u00A0");
  private static final Pattern JSON_COMMENT = Pattern.compile(" *+// ");
  private static final Pattern ESCAPE = Pattern.compile("\\\\.");

  private final Map<String, Integer> lines = new HashMap<>();
  private int values;
  private long characters;

  static Node parse(String text) {
    if (text.length() > Node.MAX_CHARACTERS) {
      throw new DocumentException(
          "", null, "past the limit of " + Node.MAX_CHARACTERS + " characters");
    }
    org.yaml.snakeyaml.nodes.Node root = compose(jsonAsYaml(text));
    YamlTree tree = new YamlTree();
    return new Node("", root == null ? null : tree.convert(root, "", 0), tree.lines);
  }

  private static org.yaml.snakeyaml.nodes.@Nullable Node compose(String yaml) {
    LoaderOptions options = new LoaderOptions();
    options.setMaxAliasesForCollections(Integer.MAX_VALUE);
    options.setNestingDepthLimit(MAX_DEPTH);
    try {
      return new Yaml(options).compose(new StringReader(yaml));
    } catch (MarkedYAMLException e) {
      // The library's own message quotes the line, which may hold a credential.
      throw notYaml(yaml, e.getProblemMark().getLine(), e.getProblem());
    } catch (YAMLException e) {
      throw new DocumentException("", null, "not valid YAML: " + e.getMessage());
    } catch (IllegalArgumentException e) {
      throw new DocumentException("", null, "not valid YAML: an escape stands for no character");
    }
  }

  // Two slips pass for text, so that the parser stumbles only on a later line.
  private static DocumentException notYaml(String yaml, int index, String problem) {
    List<String> lines = yaml.lines().limit(index + 1L).toList();
    for (int i = 0; i < lines.size(); i++) {
      if (NO_BREAK_SPACE.matcher(lines.get(i)).lookingAt()) {
        return new DocumentException(
            "", i + 1, "not valid YAML: a no-break space stands in place of a plain one");
      }
      if (JSON_COMMENT.matcher(lines.get(i)).lookingAt()) {
        return new DocumentException(
            "", i + 1, "not valid YAML: a comment begins with #, not with //");
      }
    }
    return new DocumentException("", index + 1, "not valid YAML: " + problem);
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
    count(node, path, depth);
    lines.putIfAbsent(path, line(node));
    if (node instanceof MappingNode mapping) {
      Map<String, @Nullable Object> fields = new LinkedHashMap<>();
      addFields(mapping, fields, path, depth);
      return fields;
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

  /** Adds those that {@code fields} lacks: an object's own, and then the ones that it merges in. */
  private void addFields(
      MappingNode mapping, Map<String, @Nullable Object> fields, String path, int depth) {
    Set<String> own = new HashSet<>();
    List<org.yaml.snakeyaml.nodes.Node> merged = new ArrayList<>();
    for (NodeTuple field : mapping.getValue()) {
      org.yaml.snakeyaml.nodes.Node value = field.getValueNode();
      if (!(field.getKeyNode() instanceof ScalarNode key)) {
        throw new DocumentException(
            path, line(field.getKeyNode()), "a value that begins with {{ must stand in quotes");
      }
      String child = Node.join(path, key.getValue());
      if (key.getTag().equals(Tag.MERGE)) {
        count(value, child, depth);
        merged.addAll(value instanceof SequenceNode several ? several.getValue() : List.of(value));
      } else if (!own.add(key.getValue())) {
        throw new DocumentException(child, line(key), "this key stands twice");
      } else if (fields.containsKey(key.getValue())) {
        count(value, child, depth);
      } else {
        lines.put(child, line(key));
        fields.put(key.getValue(), convert(value, child, depth + 1));
      }
    }
    // SnakeYAML's own merging has no limit, and never ends for an object that merges itself.
    for (org.yaml.snakeyaml.nodes.Node other : merged) {
      if (!(other instanceof MappingNode object)) {
        throw new DocumentException(path, line(other), "<< takes an object, or a list of them");
      }
      count(other, path, depth + 1);
      addFields(object, fields, path, depth + 1);
    }
  }

  private void count(org.yaml.snakeyaml.nodes.Node node, String path, int depth) {
    if (++values > MAX_VALUES || depth > MAX_DEPTH) {
      throw new DocumentException(
          "",
          line(node),
          "past the limit of " + MAX_VALUES + " values or " + MAX_DEPTH + " levels");
    }
    characters += path.length() + (node instanceof ScalarNode text ? text.getValue().length() : 0);
    if (characters > MAX_WRITTEN_OUT) {
      throw new DocumentException(
          "",
          line(node),
          "written out, it is past the limit of " + MAX_WRITTEN_OUT + " characters");
    }
  }

  private static int line(org.yaml.snakeyaml.nodes.Node node) {
    return node.getStartMark().getLine() + 1;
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
