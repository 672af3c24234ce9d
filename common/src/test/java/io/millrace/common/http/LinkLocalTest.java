package io.millrace.common.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.common.config.Settings;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.config.ConfigDef;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The rule alone: addresses in figures are only parsed, and names go to a fake resolver. */
class LinkLocalTest {
  private final LinkLocal guard =
      new LinkLocal(
          host ->
              switch (host) {
                case "mixed.test" ->
                    List.of(InetAddress.getLoopbackAddress(), InetAddress.getByName("169.254.0.7"));
                case "home.test" -> List.of(InetAddress.getLoopbackAddress());
                case "unknown.test" -> throw new UnknownHostException(host);
                default -> List.of(InetAddress.getByName(host));
              });

  @ParameterizedTest
  @ValueSource(
      strings = {
        "169.254.0.7",
        "169.254.255.255",
        "fe80::1",
        "febf::1",
        "::ffff:169.254.0.7",
        "::169.254.0.7",
        "64:ff9b::a9fe:7",
        "fd00:ec2::254",
        "2851995655",
        "0xa9fe0007",
        "0251.0376.0.7",
        "169.254.7",
        "169.254.0.7.",
        "mixed.test"
      })
  void refusesEveryWayToNameOne(String host) {
    assertThatThrownBy(() -> guard.check(host, true))
        .isInstanceOf(LinkLocal.Refused.class)
        .hasMessageContaining("link-local");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "127.0.0.1",
        "10.0.0.7",
        "169.253.0.7",
        "::1",
        "fd00::7",
        "home.test",
        "unknown.test"
      })
  void letsOthersPass(String host) {
    assertThatCode(() -> guard.check(host, true)).doesNotThrowAnyException();
  }

  @Test
  void judgesANameAgainWhenTheClientLooksItUp() throws UnknownHostException {
    assertThatThrownBy(() -> guard.lookup("mixed.test")).isInstanceOf(LinkLocal.Refused.class);
    assertThat(guard.lookup("home.test")).containsExactly(InetAddress.getLoopbackAddress());
  }

  @Test
  void everyClientResolvesThroughTheRule() {
    Network network =
        new Network(new Settings(Network.define(new ConfigDef()), Map.of()), Map.of());

    assertThat(List.of(true, false))
        .allMatch(identify -> network.newClient(identify).build().dns() instanceof LinkLocal);
  }
}
