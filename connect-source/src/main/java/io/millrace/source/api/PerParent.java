package io.millrace.source.api;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.millrace.common.http.ApiRefusal;
import io.millrace.common.http.Verdict;
import io.millrace.common.value.Fingerprint;
import io.millrace.source.api.sweep.Sweep;
import io.millrace.source.task.Item;
import io.millrace.source.task.Page;
import io.millrace.source.task.Position;
import io.millrace.source.task.Reader;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads an endpoint once for each record of another. A parent's position is stored only behind all
 * the children of its page. A child's cursor is kept for each parent, since a parent may appear
 * long after its children were dated.
 */
final class PerParent implements Pipeline {
  private static final Logger LOG = LoggerFactory.getLogger(PerParent.class);
  private static final String PARENT = "parent.";
  private static final String CHILD = "child.";
  // Each takes about 50 bytes of the offset. The children of the rest are repeated after a restart.
  private static final int MOST_STORED = 80;

  private final Pipeline parents;
  private final boolean changedOnly;
  private final Function<Supplier<Object>, Pipeline> children;
  private final boolean childHasCursor;
  private final Map<String, Child> known = new HashMap<>();

  private final class Child {
    private Object parent = Map.of();
    private final Pipeline pipeline = children.apply(() -> parent);
    private Position position = Position.START;
  }

  PerParent(
      Pipeline parents,
      boolean changedOnly,
      Function<Supplier<Object>, Pipeline> children,
      boolean childHasCursor) {
    this.parents = parents;
    this.changedOnly = changedOnly;
    this.children = children;
    this.childHasCursor = childHasCursor;
  }

  @Override
  public void check(Position position) {
    position.allow(PARENT, CHILD);
    parents.check(position.under(PARENT));
    position
        .under(CHILD)
        .values()
        .values()
        .forEach(watermark -> new Child().pipeline.check(Sweep.since(watermark)));
  }

  @Override
  public Position read(Position from, Reader.Pages pages) throws InterruptedException {
    Map<String, String> watermarks = new HashMap<>(from.under(CHILD).values());
    AtomicReference<Position> safe = new AtomicReference<>(from);
    AtomicBoolean unsettled = new AtomicBoolean();
    Reader.Pages out =
        Pipeline.noting(
            Pipeline.relay(
                pages,
                page ->
                    pages.accept(
                        new Page(
                            page.items().stream().map(Item::withoutPosition).toList(),
                            requireNonNull(safe.get()),
                            page.bytes()))),
            unsettled);
    parents.read(
        from.under(PARENT),
        Pipeline.relay(
            pages,
            page -> {
              for (Item parent : page.items()) {
                readChildren(parent, watermarks, out);
              }
              // Children in doubt are read again only if their parent comes up again.
              Position parentPosition =
                  changedOnly && unsettled.get()
                      ? requireNonNull(safe.get()).under(PARENT)
                      : page.position();
              safe.set(
                  Position.START
                      .with(PARENT, parentPosition)
                      .with(CHILD, new Position(watermarks)));
              out.accept(new Page(List.of(), Position.START, 0));
            }));
    if (!changedOnly) {
      safe.set(requireNonNull(safe.get()).with(PARENT, Position.START));
      out.accept(new Page(List.of(), Position.START, 0));
    }
    return requireNonNull(safe.get());
  }

  private static Page unreadable(Item parent, String problem) {
    return new Page(
        List.of(parent.unreadable("its children cannot be read: " + problem)), Position.START, 0);
  }

  private void readChildren(Item parent, Map<String, String> watermarks, Reader.Pages out)
      throws InterruptedException {
    Object record = parent.value().value();
    if (parent.problem() != null) {
      out.accept(unreadable(parent, parent.problem()));
      return;
    }
    String key =
        Fingerprint.hex(requireNonNullElse(parent.key().value(), requireNonNullElse(record, "")));
    if (record == null) {
      known.remove(key);
      watermarks.remove(key);
      return;
    }
    Child child = childHasCursor ? known.computeIfAbsent(key, first -> new Child()) : new Child();
    child.parent = record;
    try {
      Position from =
          child.position.values().isEmpty() && watermarks.containsKey(key)
              ? Sweep.since(requireNonNull(watermarks.get(key)))
              : child.position;
      child.position = child.pipeline.read(from, out);
      Sweep.watermark(child.position)
          .filter(mark -> watermarks.containsKey(key) || watermarks.size() < MOST_STORED)
          .ifPresent(mark -> watermarks.put(key, mark));
    } catch (ApiRefusal e) {
      if (e.action() != Verdict.Action.SKIP) {
        throw e;
      }
      known.remove(key);
      LOG.debug("Skipped a parent by the manifest's rule");
      out.passedOver("a rule skipped a parent");
    } catch (IllegalArgumentException e) {
      known.remove(key);
      out.accept(unreadable(parent, String.valueOf(e.getMessage())));
    }
    child.parent = Map.of();
  }
}
