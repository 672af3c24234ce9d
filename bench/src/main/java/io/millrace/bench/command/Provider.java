package io.millrace.bench.command;

import static java.util.Objects.requireNonNull;

import io.millrace.testing.Child;
import io.millrace.testing.FakeApi;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import okhttp3.HttpUrl;

/** An OAuth provider on loopback, with the manifest {@code shop.yaml}, and its user's browser. */
final class Provider implements AutoCloseable {
  private static final String MANIFEST =
      """
      id: shop
      base_url: %1$s
      auth: [{type: oauth2, token_url: '%1$s/token', authorize_url: '%1$s/consent'}]
      endpoints: {orders: {read: {path: /orders, records: '.[]', id: .id}}}
      """;

  private final FakeApi api = new FakeApi();
  private final Set<String> opened = new HashSet<>();

  Provider(Path folder) throws IOException {
    api.answer(
        request -> FakeApi.Response.json("{\"access_token\":\"a\",\"refresh_token\":\"r\"}"));
    Files.writeString(folder.resolve("shop.yaml"), MANIFEST.formatted(api.url()));
  }

  /** Goes where the consent page leads, once the command has printed its address. */
  void consent(Child login) {
    login
        .output()
        .lines()
        .filter(line -> line.startsWith(api.url()) && opened.add(line))
        .map(HttpUrl::get)
        .forEach(Provider::redirect);
  }

  @Override
  public void close() {
    api.close();
  }

  private static void redirect(HttpUrl page) {
    HttpUrl callback =
        HttpUrl.get(requireNonNull(page.queryParameter("redirect_uri")))
            .newBuilder()
            .addQueryParameter("code", "granted")
            .addQueryParameter("state", page.queryParameter("state"))
            .build();
    try {
      callback.url().openStream().close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
