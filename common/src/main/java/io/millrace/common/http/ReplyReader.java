package io.millrace.common.http;

import java.io.IOException;
import okhttp3.Response;

/** Takes in a reply's whole body. An {@link IOException} has the request sent again. */
public interface ReplyReader {
  Reply read(Response response) throws IOException;
}
