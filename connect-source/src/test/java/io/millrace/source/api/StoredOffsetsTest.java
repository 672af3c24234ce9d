package io.millrace.source.api;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.common.config.Node;
import io.millrace.common.value.JsonWriter;
import io.millrace.testing.FakeApi.Response;
import io.millrace.testing.InTurn;
import io.millrace.testing.Sample;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The stored manifest, read on from each kind of stored offset. */
class StoredOffsetsTest extends ApiFixture {
  private static final String FIRST = "{id: 1, updated: '2024-03-01T10:00:00Z'}";
  private static final String SECOND = "{id: 2, updated: '2024-03-01T12:00:00Z'}";
  private static final String THIRD = "{id: 3, updated: '2024-03-01T14:00:00Z'}";

  @Test
  void aListGoesOnAtItsPage() throws InterruptedException {
    api.answerInTurn(reply("items: [{id: 2}]"));

    resume("v1/api-pages.json", "products");

    assertThat(worker.runKeys()).containsExactly("2");
    assertThat(requested()).containsExactly("/v1/north/products?after=p2");
  }

  @Test
  void aCursorLooksBackFromItsWatermarkAndKnowsWhatItSent() throws InterruptedException {
    api.answerInTurn(reply("items: [" + THIRD + ", " + SECOND + "]"));

    resume("v1/api-cursor.json", "orders");

    assertThat(worker.runKeys()).containsExactly("3");
    assertThat(since()).containsExactly("2024-03-01T11:55:00Z");
  }

  @Test
  void aSweepThatWasBrokenOffIsFinished() throws InterruptedException {
    api.answerInTurn(reply("items: [" + FIRST + "]"));

    resume("v1/api-sweep.json", "orders");

    assertThat(worker.runKeys()).containsExactly("1");
    assertThat(since()).startsWith("2024-01-01T00:00:00Z");
    assertThat(api.requests().get(0).query("after")).isEqualTo("p2");
    assertThat(worker.storedOffset()).containsEntry("watermark", "2024-03-01T14:00:00Z");
  }

  @Test
  void changesFollowTheirTokenWithoutASecondLoad() throws InterruptedException {
    api.answerInTurn(reply("items: [{id: 2}], mark: m9"));

    resume("v1/api-changes.json", "invoices");

    assertThat(worker.runKeys()).containsExactly("2");
    assertThat(requested()).containsExactly("/v1/north/events?since=m8");
  }

  @Test
  void deletionsHaveAPositionOfTheirOwn() throws InterruptedException {
    api.answerInTurn(reply("items: [], mark: m9"));

    resume("v1/api-deletions.json", "customers");
    worker.run();

    assertThat(since()).containsExactly("2024-03-01T09:55:00Z", "m8");
  }

  @Test
  void eachParentsChildrenHaveTheirWatermark() throws InterruptedException {
    api.answerInTurn(reply("items: [{id: 7}, {id: 8}]"), reply("items: []"));

    resume("v1/api-children.json", "notes");
    worker.run();

    assertThat(since()).containsExactly(null, "2024-03-01T09:55:00Z", null);
  }

  private void resume(String sample, String endpoint) {
    Sample.of(sample).restore(worker);
    begin(endpoint);
  }

  private void begin(String endpoint, String... settings) {
    Map<String, String> config =
        config(LIST, "endpoints", endpoint, "param.store", "north", "auth.token", "key");
    config.put("adapter.manifest", Sample.of("v1/manifest.yaml").text());
    config.put("poll.interval.ms", "600000");
    config.putAll(InTurn.map(settings));
    worker.start(new ApiSourceTask(), config);
  }

  private List<String> since() {
    return api.requests().stream().map(request -> request.query("since")).toList();
  }

  private static Response reply(String yamlFields) {
    return Response.json(JsonWriter.text(Node.parse("{" + yamlFields + "}").value()));
  }
}
