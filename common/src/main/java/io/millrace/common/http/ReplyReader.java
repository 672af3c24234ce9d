package io.millrace.common.http;

import java.io.IOException;
import okhttp3.Response;

/** Takes in a reply's whole body. An {@link IOException} has the request sent again. */
public interface ReplyReader {
  Reply read(Response response) throws IOException;

  /** Takes in the body while its connection is open, and may leave the parsing for later. */
  default Arrival receive(Response response) throws IOException {
    Reply reply = read(response);
    return () -> reply;
  }

  /** A body that has arrived. It is asked once, when its request holds no place in any limit. */
  interface Arrival {
    Reply reply() throws InterruptedException;
  }
}
