package io.millrace.common.adapter;

import io.millrace.common.config.Durations;
import io.millrace.common.config.Node;
import io.millrace.common.expression.Expression;
import io.millrace.common.expression.ExpressionException;
import io.millrace.common.expression.Variables;
import io.millrace.common.http.Reply;
import io.millrace.common.http.Verdict;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A manifest's {@code responses}: the request's own, then those at the top, then the defaults. */
public final class ResponseRules {
  private static final Logger LOG = LoggerFactory.getLogger(ResponseRules.class);

  private final List<Rule> rules;

  private ResponseRules(List<Rule> rules) {
    this.rules = rules;
  }

  static ResponseRules parse(Node request, Node root) {
    return new ResponseRules(
        Stream.of(request, root)
            .flatMap(level -> level.get("responses").items().stream())
            .map(Rule::parse)
            .toList());
  }

  public Verdict judge(Reply reply) {
    Variables variables = reply.describe(Variables.NONE);
    for (Rule rule : rules) {
      if (rule.matches(reply, variables)) {
        return rule.verdict;
      }
    }
    return Verdict.byDefault(reply.status());
  }

  private record Rule(Expression when, Verdict verdict) {
    static Rule parse(Node node) {
      node.allow("when", "then", "wait", "message");
      Duration wait =
          node.get("wait").optional(text -> text.as(Durations::parse)).orElse(Duration.ZERO);
      return new Rule(
          Names.jq(node.get("when"), Reply.VARIABLES),
          new Verdict(
              node.get("then").choice(Verdict.Action.class),
              wait,
              node.get("message").optional(Node::text).orElse(null)));
    }

    // A rule about an API's error body also meets its lists, and the HTML page of a gateway.
    boolean matches(Reply reply, Variables variables) {
      try {
        return when.holds(reply.json(), variables);
      } catch (ExpressionException e) {
        LOG.debug("The rule `{}` does not apply to a reply with status {}", when, reply.status());
        return false;
      }
    }
  }
}
