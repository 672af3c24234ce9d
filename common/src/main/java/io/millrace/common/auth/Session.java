package io.millrace.common.auth;

import static java.util.stream.Collectors.joining;

import io.millrace.common.config.Node;
import io.millrace.common.config.SettingException;
import io.millrace.common.expression.Expression;
import io.millrace.common.expression.ExpressionException;
import io.millrace.common.expression.Variables;
import io.millrace.common.http.Credential;
import io.millrace.common.http.NoReply;
import io.millrace.common.http.Reply;
import io.millrace.common.http.Transport;
import io.millrace.common.secret.Redactor;
import io.millrace.common.value.Values;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import okhttp3.Cookie;
import okhttp3.HttpUrl;
import okhttp3.Request;

/**
 * A manifest's {@code session}: a login request, whose token and cookies then go with each other.
 */
public final class Session implements Scheme {
  private static final SortedMap<String, String> SETTINGS_BY_VARIABLE =
      new TreeMap<>(
          Map.of(
              "username", Credentials.USERNAME,
              "password", Credentials.PASSWORD,
              "token", Credentials.TOKEN,
              "client_id", Credentials.CLIENT_ID,
              "client_secret", Credentials.CLIENT_SECRET));
  public static final Set<String> LOGIN_VARIABLES =
      Stream.concat(Account.VARIABLES.stream(), SETTINGS_BY_VARIABLE.keySet().stream())
          .collect(Collectors.toUnmodifiableSet());

  private final List<String> needs;
  private final BiFunction<Variables, Optional<HttpUrl>, Request> login;
  private final Optional<Expression> token;
  private final Optional<Expression> life;
  private final Placement placement;

  /** {@code login} renders the request from its variables and the user's {@code base.url}. */
  public Session(
      Node node,
      Predicate<String> loginUses,
      BiFunction<Variables, Optional<HttpUrl>, Request> login) {
    node.allow("type", "login", "token", "expires_in", "header", "query", "prefix");
    this.needs =
        SETTINGS_BY_VARIABLE.entrySet().stream()
            .filter(pair -> loginUses.test(pair.getKey()))
            .map(Map.Entry::getValue)
            .toList();
    this.login = login;
    this.token = node.get("token").optional(Session::selector);
    this.life = node.get("expires_in").optional(Session::selector);
    this.placement = Placement.parse(node);
    if (token.isEmpty()) {
      node.allow("type", "login", "token", "expires_in");
    }
  }

  @Override
  public List<String> needs(Credentials given) {
    return needs;
  }

  @Override
  public Opener bind(Account account) {
    try {
      request(account);
    } catch (IllegalArgumentException e) {
      throw new SettingException(
          Account.MANIFEST,
          "auth.login: " + Redactor.of(account.credentials().secrets()).describe(e));
    }
    return (transport, task) -> {
      Consumer<String> learner = task.redactor().learner();
      return RenewingLogin.repeatable(
          transport, task.id(), own -> logIn(request(account), own, learner, task.redactor()));
    };
  }

  private Token logIn(
      Request request, Transport transport, Consumer<String> learner, Redactor redactor)
      throws NoReply, InterruptedException {
    LoginReply reply = LoginReply.to(request, transport);
    List<Cookie> cookies =
        Cookie.parseAll(request.url(), reply.headers()).stream()
            .filter(cookie -> cookie.expiresAt() > System.currentTimeMillis())
            .toList();
    // A short cookie is a language or a flag, and hiding it would hide words.
    cookies.stream().map(Cookie::value).filter(Redactor::isDistinctive).forEach(learner);
    Optional<String> text = select(token, reply);
    text.ifPresent(learner);
    // A login form answers with a redirect.
    if (reply.status() >= 400 || (token.isPresent() ? text.isEmpty() : cookies.isEmpty())) {
      throw reply.failure(redactor);
    }
    Credential placed = text.map(placement::of).orElse(Credential.NONE);
    return new Token(
        text.orElse(""),
        new WithCookies(placed, cookies),
        reply.renewal(select(life, reply).orElse(null)));
  }

  // jq's own message would quote the reply, and with it the token.
  private static Optional<String> select(Optional<Expression> selector, LoginReply reply) {
    try {
      return selector
          .map(jq -> jq.one(reply.json(), reply.variables()))
          .map(Values::text)
          .filter(text -> !text.isBlank());
    } catch (ExpressionException e) {
      return Optional.empty();
    }
  }

  private Request request(Account account) {
    Variables variables = account.variables();
    for (Map.Entry<String, String> pair : SETTINGS_BY_VARIABLE.entrySet()) {
      variables =
          variables.with(pair.getKey(), account.credentials().find(pair.getValue()).orElse(null));
    }
    return login.apply(variables, account.baseUrl());
  }

  private static Expression selector(Node node) {
    String source = node.text();
    try {
      return Expression.compile(source, Reply.VARIABLES);
    } catch (ExpressionException e) {
      // The token itself may stand here by mistake.
      throw node.error("must be jq that selects from the login's reply, such as .session.id");
    }
  }

  private record WithCookies(Credential token, List<Cookie> cookies) implements Credential {
    @Override
    public Request sign(Request request) {
      String own =
          Stream.concat(
                  request.headers("Cookie").stream(),
                  cookies.stream().map(cookie -> cookie.name() + "=" + cookie.value()))
              .collect(joining("; "));
      return token.sign(
          cookies.isEmpty() ? request : Credential.header("Cookie", own).sign(request));
    }

    @Override
    public HttpUrl removeFrom(HttpUrl url) {
      return token.removeFrom(url);
    }
  }
}
