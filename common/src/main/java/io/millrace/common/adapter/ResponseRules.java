package io.millrace.common.adapter;

import io.millrace.common.config.Durations;
import io.millrace.common.config.Node;
import io.millrace.common.expression.Expression;
import io.millrace.common.expression.ExpressionException;
import io.millrace.common.expression.Template;
import io.millrace.common.expression.Variables;
import io.millrace.common.http.Reply;
import io.millrace.common.http.Verdict;
import io.millrace.common.http.Verdict.Action;
import io.millrace.common.http.Waits;
import io.millrace.common.value.Values;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A manifest's {@code responses}: the request's own, then those at the top, then the defaults. */
public final class ResponseRules {
  private static final Logger LOG = LoggerFactory.getLogger(ResponseRules.class);
  private static final Set<Action> REPEATING =
      Set.of(Action.RETRY, Action.THROTTLE, Action.REAUTHENTICATE);

  private final List<Rule> rules;
  private final IntFunction<Verdict> defaults;

  private ResponseRules(List<Rule> rules, IntFunction<Verdict> defaults) {
    this.rules = rules;
    this.defaults = defaults;
  }

  static ResponseRules parse(Node request, Node root) {
    return new ResponseRules(
        Stream.of(request, root)
            .flatMap(level -> level.get("responses").items().stream())
            .map(Rule::parse)
            .toList(),
        Verdict::byDefault);
  }

  ResponseRules withDefaults(IntFunction<Verdict> others) {
    return new ResponseRules(rules, others);
  }

  public Verdict judge(Reply reply) {
    for (int i = 0; i < rules.size(); i++) {
      Rule rule = rules.get(i);
      if (ask(rule.when, rule.when::holds, reply).isPresent()) {
        return rule.verdict(i, reply);
      }
    }
    return defaults.apply(reply.status());
  }

  // A rule about an API's error body also meets its lists, and the HTML page of a gateway.
  private static Optional<String> ask(Object source, Question question, Reply reply) {
    try {
      return Optional.ofNullable(question.about(reply.json(), reply.describe(Variables.NONE)))
          .filter(answer -> !answer.equals(false))
          .map(Values::text);
    } catch (ExpressionException e) {
      LOG.debug("`{}` does not apply to a reply with status {}", source, reply.status());
      return Optional.empty();
    }
  }

  private interface Question {
    @Nullable Object about(@Nullable Object body, Variables variables);
  }

  private record Rule(
      Expression when,
      Action then,
      Optional<Template> pause,
      int attempts,
      Optional<Template> message) {
    static Rule parse(Node node) {
      node.allow("when", "then", "wait", "attempts", "message");
      Action then = node.get("then").choice(Action.class);
      return new Rule(
          node.get("when").as(source -> Expression.compile(source, Reply.VARIABLES)),
          then,
          node.get("wait").optional(wait -> wait.as(Rule::pause)),
          node.get("attempts")
              .optional(count -> attempts(count, then))
              .orElse(then.defaultAttempts()),
          node.get("message")
              .optional(text -> text.as(source -> Template.compile(source, Reply.VARIABLES))));
    }

    // A duration stands for itself; anything else is jq, with or without its braces.
    private static Template pause(String text) {
      boolean isTemplate = Durations.isDuration(text) || text.strip().startsWith("{{");
      return Template.compile(isTemplate ? text.strip() : "{{ " + text + " }}", Reply.VARIABLES);
    }

    private static int attempts(Node count, Action then) {
      if (!REPEATING.contains(then)) {
        throw count.error("goes with retry, throttle or reauthenticate");
      }
      return count.number(1, Integer.MAX_VALUE);
    }

    Verdict verdict(int index, Reply reply) {
      String wait = pause.flatMap(text -> ask(text, text::value, reply)).orElse(null);
      String remark =
          message.map(text -> ask(text, text::value, reply).orElseGet(text::toString)).orElse(null);
      return new Verdict(then, Waits.parse(wait, reply.headers()), remark, index, attempts);
    }
  }
}
