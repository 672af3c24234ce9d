package io.millrace.source.mongo;

import com.mongodb.client.MongoCursor;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.Sorts;
import io.millrace.common.mongo.BsonTypes;
import io.millrace.common.value.Fingerprint;
import io.millrace.source.mongo.CursorField.Kind;
import io.millrace.source.mongo.CursorField.Mark;
import io.millrace.source.task.Position;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Deque;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.bson.BsonType;
import org.bson.BsonValue;
import org.bson.RawBsonDocument;
import org.bson.conversions.Bson;
import org.jspecify.annotations.Nullable;

/**
 * Polls by a field. The position is a <i>floor</i>: a value that lies more than the lookback below
 * both the greatest one read and the server's clock, so that nothing more can arrive at or below
 * it. Each run reads all above the floor, and sends what the last run has not met. Each type has a
 * floor of its own; a document whose value has none, such as a null, is met by every run.
 */
final class FieldPoll implements Traversal {
  private static final String FLOOR = "floor.";
  private static final String START = "start";
  private static final String MET = "met";
  // 1,000 fingerprints take 11 KB of an offset. A restart repeats the documents of the rest.
  private static final int MOST_STORED = 1_000;
  // Asking for one of these types would make each run scan the whole collection.
  private static final Set<BsonType> NOT_ASKED_FOR =
      Set.of(
          BsonType.END_OF_DOCUMENT,
          BsonType.NULL,
          BsonType.MIN_KEY,
          BsonType.ARRAY,
          BsonType.UNDEFINED);

  private final CursorField field;
  private final Selection selection;
  private final Map<Kind, Deque<Recent>> recent = new EnumMap<>(Kind.class);
  private final Map<Kind, BsonValue> floors = new EnumMap<>(Kind.class);
  private LongStream.Builder unmarked = LongStream.builder();
  private long @Nullable [] met;

  /**
   * The documents of one height, which a bulk update makes millions; the mark is the last one's.
   */
  private static final class Recent {
    Mark mark;
    private long[] fingerprints = new long[1];
    private int count;

    Recent(Mark mark) {
      this.mark = mark;
    }

    void add(Mark latest, long fingerprint) {
      if (count == fingerprints.length) {
        fingerprints = Arrays.copyOf(fingerprints, count * 2);
      }
      fingerprints[count++] = fingerprint;
      mark = latest;
    }

    LongStream fingerprints() {
      return Arrays.stream(fingerprints, 0, count);
    }
  }

  FieldPoll(CursorField field, Selection selection) {
    this.field = field;
    this.selection = selection;
  }

  @Override
  public void check(Position position) {
    position.allow(
        Stream.concat(Stream.of(START, MET), Stream.of(Kind.values()).map(kind -> FLOOR + kind))
            .toArray(String[]::new));
    position.get(MET, FieldPoll::decode);
    condition(position);
  }

  @Override
  public void read(OpenCollection collection, Documents out, Turn turn)
      throws InterruptedException {
    Position from =
        out.position().values().isEmpty()
            ? Position.START.with(START, field.resolvedStart().orElse(null))
            : out.position();
    // An attempt that broke off has left its documents too.
    long[] known =
        LongStream.concat(
                LongStream.of(
                    met != null ? met : from.get(MET, FieldPoll::decode).orElse(new long[0])),
                drain())
            .sorted()
            .toArray();
    met = known;
    long now = collection.serverMillis();
    try (MongoCursor<RawBsonDocument> cursor =
        collection.find(selection, condition(from), Sorts.ascending(field.path()))) {
      while (cursor.hasNext()) {
        RawBsonDocument document = cursor.next();
        long fingerprint = Fingerprint.of(document.getByteBuffer().asNIO());
        if (Arrays.binarySearch(known, fingerprint) < 0) {
          out.add(document);
        }
        remember(field.in(document), fingerprint, now);
        if (out.isFull()) {
          turn.flush(out, raised(from));
        }
      }
    }
    met = drain().toArray();
    out.flush(raised(from).with(MET, encode(met)));
  }

  private void remember(@Nullable Mark mark, long fingerprint, long now) {
    if (mark == null) {
      unmarked.add(fingerprint);
      return;
    }
    Deque<Recent> window = recent.computeIfAbsent(mark.kind(), first -> new ArrayDeque<>());
    if (window.isEmpty() || window.getLast().mark.height() != mark.height()) {
      window.addLast(new Recent(mark));
    }
    window.getLast().add(mark, fingerprint);
    // A value in the future must not hide those before it.
    long top = mark.kind() == Kind.NUMBER ? mark.height() : Math.min(mark.height(), now);
    long span = field.span(mark.kind());
    long settled = Math.max(top, Long.MIN_VALUE + span) - span;
    while (window.getFirst().mark.height() < settled) {
      floors.put(mark.kind(), window.removeFirst().mark.value());
    }
  }

  private LongStream drain() {
    long[] all =
        LongStream.concat(
                recent.values().stream().flatMap(Deque::stream).flatMapToLong(Recent::fingerprints),
                unmarked.build())
            .toArray();
    recent.clear();
    unmarked = LongStream.builder();
    return LongStream.of(all);
  }

  private Position raised(Position from) {
    Position position = from;
    for (Map.Entry<Kind, BsonValue> floor : floors.entrySet()) {
      position = position.with(FLOOR + floor.getKey(), BsonTypes.json(floor.getValue()));
    }
    return position;
  }

  /** Each branch is a range of the field's index. */
  private Bson condition(Position position) {
    Set<BsonType> others = EnumSet.complementOf(EnumSet.copyOf(NOT_ASKED_FOR));
    List<Bson> branches = new ArrayList<>(List.of(Filters.eq(field.path(), null)));
    for (Kind kind : Kind.values()) {
      position
          .get(FLOOR + kind, BsonTypes::parse)
          .ifPresent(
              floor -> {
                branches.add(Filters.gt(field.path(), floor));
                kind.types.forEach(others::remove);
              });
    }
    boolean hasFloor = branches.size() > 1;
    others.forEach(type -> branches.add(Filters.type(field.path(), type)));
    Bson above = hasFloor ? Filters.or(branches) : Filters.empty();
    return position.get(START, field::from).map(start -> Filters.and(start, above)).orElse(above);
  }

  private static String encode(long[] fingerprints) {
    int count = Math.min(fingerprints.length, MOST_STORED);
    ByteBuffer bytes = ByteBuffer.allocate(Long.BYTES * count);
    bytes.asLongBuffer().put(fingerprints, 0, count);
    return Base64.getEncoder().encodeToString(bytes.array());
  }

  private static long[] decode(String text) {
    LongBuffer stored = ByteBuffer.wrap(Base64.getDecoder().decode(text)).asLongBuffer();
    long[] fingerprints = new long[stored.remaining()];
    stored.get(fingerprints);
    return fingerprints;
  }
}
