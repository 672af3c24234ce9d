package io.millrace.common.auth;

import io.millrace.common.config.Node;
import io.millrace.common.expression.Template;
import io.millrace.common.value.Values;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** Names with templates for values, of which a null one is left out. */
final class Pairs {
  private final Map<String, Template> templates = new LinkedHashMap<>();

  Pairs(Node node) {
    node.fields().forEach((name, value) -> templates.put(name, Account.template(value)));
  }

  Map<String, String> render(Account account) {
    Map<String, String> pairs = new LinkedHashMap<>();
    templates.forEach(
        (name, template) ->
            Account.render(() -> Optional.ofNullable(template.value(null, account.variables())))
                .ifPresent(value -> pairs.put(name, Values.text(value))));
    return pairs;
  }
}
