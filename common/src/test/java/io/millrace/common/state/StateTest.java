package io.millrace.common.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import io.millrace.common.task.Leases;
import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class StateTest {
  private static final Duration LONG = Duration.ofHours(1);

  private final MemoryLog log = new MemoryLog();

  @AutoClose
  private final State state =
      new State("test/", new Leases<String, Log>(Log::letGo).take("", () -> log));

  @Test
  void theFirstLiveClaimWins() throws InterruptedException {
    String first = state.claim("a", LONG).orElseThrow();

    assertThat(state.claim("a", LONG)).isEmpty();
    assertThat(state.claim("ab", LONG)).isPresent();
    state.remove(first);
    assertThat(state.claim("a", LONG)).isPresent();
  }

  @Test
  void aClaimLapsesAndIsClearedAway() throws InterruptedException {
    assertThat(state.claim("a", Duration.ZERO)).isPresent();

    String second = state.claim("a", LONG).orElseThrow();

    assertThat(state.read("")).containsOnlyKeys(second);
  }

  @Test
  void aNewerFormatIsRefused() throws InterruptedException {
    log.append("test/old", "v1:kept");
    log.append("test/new", "v2:unknown");

    assertThat(state.read("old")).containsExactly(entry("old", "kept"));
    assertThatThrownBy(() -> state.read("new")).hasMessageContaining("upgrade Millrace");
  }

  @Test
  void aSealedValueOpensOnlyWithItsSecretAndUnderItsKey() {
    Vault vault = new Vault("one secret");
    String sealed = vault.seal("key", "token");

    assertThat(vault.open("key", sealed)).isEqualTo("token");
    assertThat(vault.seal("key", "token")).isNotEqualTo(sealed);
    assertThatThrownBy(() -> vault.open("other", sealed)).hasMessageContaining("state.secret");
    assertThatThrownBy(() -> new Vault("another").open("key", sealed))
        .hasMessageContaining("state.secret");
  }
}
