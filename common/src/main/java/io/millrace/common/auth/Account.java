package io.millrace.common.auth;

import io.millrace.common.config.Node;
import io.millrace.common.config.SettingException;
import io.millrace.common.expression.Template;
import io.millrace.common.expression.Variables;
import io.millrace.common.state.StateSettings;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import okhttp3.HttpUrl;

/** What a user has set that a login depends on. {@code variables} holds {@code $params}. */
public record Account(
    Credentials credentials, Variables variables, Optional<HttpUrl> baseUrl, StateSettings state) {
  static final String MANIFEST = "adapter.manifest";
  static final Set<String> VARIABLES = Set.of("params");

  /** Runs what fills a manifest's template, and lays a failure at the manifest's door. */
  static <T> T render(Supplier<T> template) {
    return SettingException.blame(MANIFEST, template);
  }

  static Template template(Node node) {
    return node.as(text -> Template.compile(text, VARIABLES));
  }
}
