package io.millrace.source.api;

import static java.util.Objects.requireNonNull;

import io.millrace.common.format.SpooledRecords;
import io.millrace.common.http.BodyReader;
import io.millrace.common.http.Origin;
import io.millrace.common.http.Reply;
import io.millrace.common.http.ReplyReader;
import io.millrace.common.task.Outage;
import io.millrace.source.task.Room;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import okhttp3.Response;
import okhttp3.ResponseBody;
import okio.Buffer;
import okio.BufferedSource;
import okio.Okio;

/**
 * Reads a reply into the heap only when the task has room for it. Until then it lies in a temporary
 * file, so that neither a connection nor a place in a rate limit waits for Kafka, and nobody holds
 * room while the API thinks. A request names its reader's {@link Room.Share} in a tag.
 */
record RoomedReplies(BodyReader reader) implements ReplyReader {
  private static final int SMALL_BYTES = 16 << 10;
  // Of a larger reply, the reader keeps no more than this in memory if it can stream it.
  private static final int STREAMED_BYTES = 4 << 20;

  @Override
  public Reply read(Response response) throws IOException {
    return reader.read(response);
  }

  @Override
  public Arrival receive(Response response) throws IOException {
    Room.Share share = requireNonNull(response.request().tag(Room.Share.class));
    BufferedSource body = response.body().source();
    SpooledRecords.checkSize(response.body().contentLength());
    long taken = 0;
    try {
      // Most replies do not say how long they are.
      for (long size = SMALL_BYTES; share.tryTake(heap(size) - taken); size *= 2) {
        taken = heap(size);
        if (size > STREAMED_BYTES || !body.request(size)) {
          Reply reply = readFor(share, response, body.getBuffer().size());
          return () -> reply;
        }
      }
    } finally {
      share.correct(-taken);
    }
    if (body.request(SMALL_BYTES)) {
      FileChannel file = SpooledRecords.spool(body.inputStream());
      return later(
          share, response, Okio.buffer(Okio.source(Channels.newInputStream(file))), file.size());
    }
    Buffer small = new Buffer();
    return later(share, response, small, body.readAll(small));
  }

  private Arrival later(Room.Share share, Response response, BufferedSource kept, long size) {
    ResponseBody body = ResponseBody.create(kept, response.body().contentType(), size);
    return () -> {
      try (body) {
        long taken = heap(Math.min(size, STREAMED_BYTES));
        share.take(taken);
        try {
          return readFor(share, response.newBuilder().body(body).build(), size);
        } finally {
          share.correct(-taken);
        }
      } catch (IOException e) {
        throw new Outage(Origin.describe(response.request()) + " got no whole reply", e);
      }
    };
  }

  /** What holds no records is dropped at once, and would add up over the attempts of an outage. */
  private Reply readFor(Room.Share share, Response response, long size) throws IOException {
    Reply reply = reader.read(response);
    if (response.isSuccessful() && reply.flaw() == null) {
      share.correct(Math.max(heap(reply.body().size()), Math.min(size, STREAMED_BYTES)));
    }
    return reply;
  }

  private static long heap(long bytes) {
    return Pager.HEAP_PER_BYTE * bytes;
  }
}
