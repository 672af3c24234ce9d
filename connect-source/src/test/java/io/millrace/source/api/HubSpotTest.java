package io.millrace.source.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.testing.FakeApi.Response;
import io.millrace.testing.Shared;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HubSpotTest extends ApiFixture {
  @ParameterizedTest
  @CsvSource({"v3, /crm/v3/objects/contacts", "2026-09, /crm/objects/2026-09/contacts"})
  void listsContactsByTheAfterToken(String version, String path) throws Exception {
    api.answerInTurn(
        Response.json(Shared.text("recorded/hubspot/contacts-list-b.json")),
        Response.status(503, ""),
        Response.json("{\"results\":[]}"));
    startHubSpot(Map.of("param.api_version", version, "fields", "email,firstname"));

    assertThat(worker.run())
        .singleElement()
        .satisfies(
            record -> {
              assertThat(record.topic()).isEqualTo("hubspot.contacts");
              assertThat(record.key()).isEqualTo("51");
            });
    assertThat(requested().get(0)).isEqualTo(path + "?limit=100&properties=email%2Cfirstname");
    assertThat(requested().get(2))
        .isEqualTo(path + "?limit=100&after=52&properties=email%2Cfirstname");
    assertThat(api.requests().get(0).headers()).containsEntry("Authorization", "Bearer pat-1234");
  }

  @Test
  void aMissingScopeFailsWithHubSpotsMessage() throws IOException {
    api.answerInTurn(Response.status(403, Shared.text("recorded/hubspot/error-403-scopes-a.json")));
    startHubSpot(Map.of());

    assertThatThrownBy(worker::next)
        .hasMessageContaining("hasn't been granted all required scopes");
  }

  private void startHubSpot(Map<String, String> settings) {
    Map<String, String> config = new HashMap<>(settings);
    config.putAll(Map.of("base.url", api.url(), "auth.token", "pat-1234", "retry.backoff.ms", "1"));
    HubSpotSourceConnector connector = new HubSpotSourceConnector();
    assertThat(connector.validate(config).configValues())
        .allMatch(value -> value.errorMessages().isEmpty());
    connector.start(config);
    worker.start(new ApiSourceTask(), connector.taskConfigs(1).get(0));
  }
}
