package io.millrace.common.adapter;

import io.millrace.common.config.Node;
import io.millrace.common.config.Suggestions;
import io.millrace.common.format.Layout;
import io.millrace.common.signal.Signal;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.connect.data.Schema;

/**
 * How to list one endpoint's records.
 *
 * @param inJava the variables that a Java adapter's {@code fetch} honours, if that does the listing
 * @param isLog for changes: whether they can have several for one record, which must keep their
 *     order
 * @param schema the types of fields, for records with a schema
 */
public record Read(
    Exchange exchange,
    Optional<Set<String>> inJava,
    Layout layout,
    RecordSelector records,
    Shaping shaping,
    Paging paging,
    Optional<Cursor> cursor,
    Optional<OpaqueCursor> opaque,
    Optional<Read> changes,
    boolean isLog,
    Optional<Read> deletions,
    Optional<Parent> parent,
    Optional<Lookup> discover,
    Optional<Schema> schema,
    Optional<SignalFields> signal) {
  private static final String[] KEYS = {
    "fetch",
    "format",
    "compression",
    "delimiter",
    "records",
    "id",
    "deleted",
    "detail",
    "normalize",
    "nested",
    "paging",
    "cursor"
  };
  private static final String[] FIRST_READ_KEYS =
      keysAnd("changes", "deletions", "parent", "discover", "schema", "signal");

  private static final String FROM_NOW =
      "must be a time, or a token with initial, so that its position can be taken before the first load";

  private enum Compression {
    NONE,
    GZIP
  }

  /** The endpoint for each of whose records this one is read. */
  public record Parent(String endpoint, boolean changedOnly) {
    private static Parent parse(Node node) {
      return node.value() instanceof Map
          ? new Parent(
              node.allow("endpoint", "changed_only").get("endpoint").text(),
              node.get("changed_only").flag(false))
          : new Parent(node.text(), false);
    }
  }

  static Read ofEndpoint(Node endpoint, Node root) {
    Node node = endpoint.get("read");
    Read read = parse(node, root, FIRST_READ_KEYS);
    if (read.parent.isEmpty() && read.uses("parent")) {
      throw node.error("$parent needs a parent");
    }
    if (read.changes.isPresent() && !read.changes.get().isIncremental()) {
      throw node.get("changes").error("needs a cursor");
    }
    if (read.changes.filter(Read::startsFromNow).isEmpty() && read.changes.isPresent()) {
      throw node.get("changes").get("cursor").error(FROM_NOW);
    }
    if (read.parent.isPresent()
        && (read.changes.isPresent() || read.deletions.isPresent() || read.opaque.isPresent())) {
      throw node.get("parent").error("does not go with changes, deletions or a token cursor");
    }
    Node externalId = node.get("signal").get(Signal.EXTERNAL_ID);
    if (externalId.isPresent() && read.hasTombstones()) {
      throw externalId.error("does not go with deletions, as a tombstone has only its id");
    }
    return read;
  }

  /** Whether the request, or the Java code in its place, takes this variable into account. */
  public boolean uses(String variable) {
    return inJava
        .map(variables -> variables.contains(variable))
        .orElseGet(() -> exchange.request().uses(variable));
  }

  public boolean isIncremental() {
    return cursor.isPresent() || opaque.isPresent() || changes.isPresent();
  }

  public boolean hasTombstones() {
    return shaping.deleted().isPresent()
        || shaping.detail().filter(detail -> detail.missing() == Detail.Missing.DELETED).isPresent()
        || deletions.isPresent()
        || changes.filter(Read::hasTombstones).isPresent();
  }

  private boolean startsFromNow() {
    return cursor.filter(time -> time.format().isTime()).isPresent()
        || opaque.flatMap(OpaqueCursor::initial).isPresent();
  }

  private static String[] keysAnd(String... more) {
    return Stream.concat(Stream.of(KEYS), Stream.of(more)).toArray(String[]::new);
  }

  private static Read deletions(Node node, Node root) {
    Read read =
        parse(
            node.get("deleted").isPresent() ? node : node.with(List.of("deleted"), "true"),
            root,
            KEYS);
    if (!read.startsFromNow()) {
      throw node.get("cursor").error(FROM_NOW);
    }
    return read;
  }

  static Read parse(Node given, Node root, String... keys) {
    Optional<Set<String>> inJava = given.get("fetch").optional(Read::honoured);
    Node node = inJava.isPresent() ? withJavaDefaults(given) : given;
    Exchange exchange = Exchange.parse(node, root, Names.REQUEST, keys);
    Layout.Format format = node.get("format").choiceOr(Layout.Format.JSON);
    boolean isList = format == Layout.Format.JSONL || format == Layout.Format.CSV;
    RecordSelector records =
        isList && !node.get("records").isPresent()
            ? RecordSelector.parse(".[]")
            : node.get("records").as(RecordSelector::parse);
    if (format == Layout.Format.XML
        ? records.path().orElse(List.of()).isEmpty()
        : isList && !records.path().equals(Optional.of(List.of()))) {
      throw node.get("records")
          .error(
              isList
                  ? "must begin with .[]"
                  : "must begin with the path of the elements, as in .feed.entry[]");
    }
    Node cursor = node.get("cursor");
    Read read =
        new Read(
            exchange,
            inJava,
            new Layout(
                format,
                node.get("compression").choiceOr(Compression.NONE) == Compression.GZIP,
                delimiter(node.get("delimiter"), format),
                records.path()),
            records,
            Shaping.parse(node, root),
            Paging.parse(node.get("paging")),
            OpaqueCursor.describes(cursor) ? Optional.empty() : cursor.optional(Cursor::parse),
            OpaqueCursor.describes(cursor)
                ? Optional.of(OpaqueCursor.parse(cursor, root))
                : Optional.empty(),
            node.get("changes").optional(changes -> parse(changes, root, keysAnd("log"))),
            node.get("log").flag(true),
            node.get("deletions").optional(deletions -> deletions(deletions, root)),
            node.get("parent").optional(Parent::parse),
            node.get("discover").optional(discover -> Lookup.parse(discover, root)),
            node.get("schema").optional(DeclaredSchema::parse),
            node.get("signal").optional(SignalFields::parse));
    read.checkVariables(node);
    return read;
  }

  /** Each fact that the engine will rely on must be one that the request can act on. */
  private void checkVariables(Node node) {
    if (paging.needsPageVariable() && !uses("page")) {
      throw node.get("paging")
          .error("the request never uses $page, so each page would be the first");
    }
    if (cursor.isEmpty() && (uses("to") || (uses("from") && opaque.isEmpty()))) {
      throw node.error("$from and $to need a cursor");
    }
    if (!uses("from")
        && (opaque.isPresent()
            || cursor
                .filter(facts -> facts.unique() || facts.tiebreak().isPresent())
                .isPresent())) {
      throw node.get("cursor").error("the request never uses $from");
    }
    if (cursor.flatMap(Cursor::tiebreak).isPresent() != uses("after_id")) {
      throw node.error("$after_id and cursor.tiebreak go together");
    }
    if (cursor.flatMap(Cursor::maxWindow).isPresent() && !(uses("from") && uses("to"))) {
      throw node.get("cursor").get("max_window").error("needs a request that uses $from and $to");
    }
  }

  private static Set<String> honoured(Node fetch) {
    Set<String> variables = new HashSet<>(Set.of("page"));
    for (Node variable : fetch.items()) {
      if (!Names.REQUEST.contains(variable.text())) {
        throw variable.error(
            "unknown variable; " + Suggestions.hint(variable.text(), Names.REQUEST));
      }
      variables.add(variable.text());
    }
    return variables;
  }

  // A Java adapter's page is read as if the API had sent {"records": [...], "next": ...}.
  private static Node withJavaDefaults(Node node) {
    for (String key : List.of("path", "query", "body", "records")) {
      if (node.get(key).isPresent()) {
        throw node.get(key).error("does not go with fetch, which makes its own requests");
      }
    }
    return node.with(List.of("path"), "/")
        .with(List.of("records"), ".records[]")
        .with(List.of("paging", "type"), "token")
        .with(List.of("paging", "next"), ".next");
  }

  private static char delimiter(Node node, Layout.Format format) {
    if (node.isPresent() && (format != Layout.Format.CSV || !node.text().matches("[^\"\\r\\n]"))) {
      throw node.error("is one character, for the format csv");
    }
    return node.optional(Node::text).orElse(",").charAt(0);
  }
}
