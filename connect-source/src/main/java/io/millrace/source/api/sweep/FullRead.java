package io.millrace.source.api.sweep;

import io.millrace.common.adapter.Paging;
import io.millrace.common.http.ApiRefusal;
import io.millrace.common.http.Verdict;
import io.millrace.common.secret.Redactor;
import io.millrace.common.value.Fingerprint;
import io.millrace.common.value.JsonWriter;
import io.millrace.common.value.Values;
import io.millrace.source.task.Position;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;

/** Reads every page of a list that has no cursor, or one that only the API understands. */
public final class FullRead implements Strategy {
  private static final String PAGE = "page";
  private static final String TOKEN = "token";

  private final Tools tools;
  private final boolean recurs;

  /**
   * A read that {@code recurs} gets a missed record on its next run, and so may resume unproven.
   */
  public FullRead(Tools tools, boolean recurs) {
    this.tools = tools;
    this.recurs = recurs && tools.read().opaque().isEmpty();
  }

  /** The position from which an opaque cursor reads what comes after {@code token}. */
  public static Position at(Object token, Redactor redactor) {
    String text = Values.text(token);
    if (redactor.quotes(text)) {
      throw new ConnectException(
          "The API's position holds a secret, which no offset may; let cursor.next select only its token");
    }
    return Position.START.with(TOKEN, text);
  }

  @Override
  public void check(Position position) {
    position.allow(
        tools.read().opaque().isPresent() ? new String[] {PAGE, TOKEN} : new String[] {PAGE});
    resume(position);
  }

  @Override
  public Position read(Position from, Output output) throws InterruptedException {
    Query query =
        new Query(
            tools,
            new Lister.Bounds(from.get(TOKEN).orElse(null), null, null),
            listing -> false,
            tools.read().opaque().isPresent()
                ? entry -> Fingerprint.of(entry.record())
                : Entry::identity);
    Pointer resume = resume(from);
    boolean isProvable = tools.paging().stable() || (resume != null && resume.boundary() != null);
    Walk walk =
        resume == null || isProvable
            ? Walk.of(query, true, resume)
            : new Restarts(resume, pointer -> new PlainWalk(query, pointer));
    try {
      return follow(walk, from, output);
    } catch (ApiRefusal e) {
      throw e.action() == Verdict.Action.RESTART && from.get(TOKEN).isPresent()
          ? new Expired("The API no longer knows the stored position: " + e.getMessage())
          : e;
    } finally {
      walk.cancel();
    }
  }

  private Position follow(Walk walk, Position from, Output output) throws InterruptedException {
    Position position = from;
    Object token = null;
    boolean isFirstPass =
        recurs && !tools.paging().stable() && tools.paging().type() != Paging.Type.OFFSET;
    while (true) {
      Walk.Step step = walk.next();
      Listing listing = step.listing();
      isFirstPass &= listing.next() != null;
      // A pass that only checks an earlier one may see further than it is itself checked.
      token =
          listing.position() != null && (token == null || tools.paging().stable())
              ? listing.position()
              : token;
      if (step.state() == Walk.State.MORE) {
        Pointer resume = tools.storable(isFirstPass ? listing.next() : step.resume());
        position =
            resume == null ? position : position.with(PAGE, JsonWriter.text(resume.stored()));
        output.accept(step.entries(), listing.bytes(), position);
        continue;
      }
      Position end =
          step.state() == Walk.State.UNSETTLED || token == null
              ? from.with(PAGE, (String) null)
              : at(token, tools.redactor());
      // A gap that fails the task must leave the position before it.
      output.accept(
          step.entries(), listing.bytes(), step.state() == Walk.State.DONE ? end : position);
      if (step.state() == Walk.State.CAPPED) {
        output.gap(
            "The list is longer than the "
                + tools.paging().reach()
                + " records that one query can reach");
      } else if (step.state() == Walk.State.UNSETTLED) {
        output.unsettled(
            "The list kept shifting while it was read, or fell short of its total, so records may be missing until a later run");
      }
      output.moveTo(end);
      return end;
    }
  }

  private static @Nullable Pointer resume(Position position) {
    return position.get(PAGE, text -> Pointer.of(Tools.parseJson(text))).orElse(null);
  }
}
