package io.millrace.common.auth;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.common.config.Node;
import io.millrace.common.config.SettingException;
import io.millrace.common.expression.Template;
import io.millrace.common.expression.Variables;
import java.net.URLEncoder;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import okhttp3.HttpUrl;
import okhttp3.Request;

/** A manifest's {@code oauth2}. The credentials that are set pick the grant. */
public final class OAuth implements Scheme {
  private static final String JWT_BEARER = "urn:ietf:params:oauth:grant-type:jwt-bearer";

  private enum Grant {
    REFRESH_TOKEN(Credentials.REFRESH_TOKEN),
    JWT_BEARER(Credentials.PRIVATE_KEY),
    CLIENT_CREDENTIALS(Credentials.CLIENT_SECRET);

    private final String setting;

    Grant(String setting) {
      this.setting = setting;
    }
  }

  private enum ClientAuth {
    HEADER,
    BODY
  }

  private final Set<Grant> grants = EnumSet.noneOf(Grant.class);
  private final Optional<Template> tokenUrl;
  private final Optional<Template> authorizeUrl;
  private final List<String> scopes;
  private final Pairs params;
  private final Pairs headers;
  private final Pairs claims;
  private final ClientAuth clientAuth;
  private final Rotation rotation;
  private final Placement placement;

  private OAuth(Node node) {
    node.get("grants").items().forEach(grant -> grants.add(grant.choice(Grant.class)));
    if (grants.isEmpty()) {
      grants.addAll(EnumSet.allOf(Grant.class));
    }
    tokenUrl = node.get("token_url").optional(Account::template);
    authorizeUrl = node.get("authorize_url").optional(Account::template);
    scopes = node.get("scopes").items().stream().map(Node::text).toList();
    params = new Pairs(node.get("token_params"));
    headers = new Pairs(node.get("token_headers"));
    claims = new Pairs(node.get("claims"));
    clientAuth =
        node.get("client_auth")
            .optional(way -> way.choice(ClientAuth.class))
            .orElse(ClientAuth.HEADER);
    rotation =
        node.get("rotates")
            .optional(flag -> flag.flag(false) ? Rotation.ROTATES : Rotation.STAYS)
            .orElse(Rotation.UNKNOWN);
    placement = Placement.parse(node);
  }

  public static OAuth parse(Node node) {
    return new OAuth(
        node.allow(
            "type",
            "grants",
            "token_url",
            "authorize_url",
            "scopes",
            "token_params",
            "token_headers",
            "client_auth",
            "claims",
            "rotates",
            "header",
            "query",
            "prefix"));
  }

  /** The page on which a user grants the first refresh token. */
  public Optional<HttpUrl> authorizeUrl(Variables variables) {
    return authorizeUrl.map(template -> url("authorize_url", template, variables));
  }

  public List<String> scopes() {
    return scopes;
  }

  public boolean takesRefreshToken() {
    return grants.contains(Grant.REFRESH_TOKEN);
  }

  /** Begins the consent that gives the first refresh token. */
  public CodeGrant codeGrant(Account account) {
    return new CodeGrant(endpoint(account, Grant.REFRESH_TOKEN), account.credentials());
  }

  @Override
  public List<String> needs(Credentials given) {
    return List.of(Credentials.CLIENT_ID, grant(given).setting);
  }

  @Override
  public boolean maySpendToken(Credentials given) {
    return rotation != Rotation.STAYS && given.has(Credentials.REFRESH_TOKEN);
  }

  @Override
  public Opener bind(Account account) {
    Credentials given = account.credentials();
    authorizeUrl(account.variables());
    TokenEndpoint endpoint = endpoint(account, grant(given));
    Map<String, String> scope =
        scopes.isEmpty() ? Map.of() : Map.of("scope", String.join(" ", scopes));
    return switch (grant(given)) {
      case REFRESH_TOKEN -> Refresh.opener(endpoint, account, rotation);
      case CLIENT_CREDENTIALS -> endpoint.opener(TokenEndpoint.CLIENT_CREDENTIALS, () -> scope);
      case JWT_BEARER -> {
        Assertions assertions = new Assertions(given, endpoint.url(), claims.render(account));
        yield endpoint.opener(
            JWT_BEARER,
            () -> {
              Map<String, String> form = new HashMap<>(scope);
              form.put("assertion", assertions.next());
              return form;
            });
      }
    };
  }

  // With none of their settings, the last: it is the one that asks the least of the user.
  private Grant grant(Credentials given) {
    return grants.stream()
        .filter(grant -> given.has(grant.setting))
        .findFirst()
        .orElseGet(() -> Collections.max(grants));
  }

  private TokenEndpoint endpoint(Account account, Grant grant) {
    Credentials given = account.credentials();
    Request.Builder request = TokenEndpoint.request(tokenUrl(account));
    headers.render(account).forEach((name, value) -> header(request, name, value));
    Map<String, String> form = new LinkedHashMap<>();
    if (given.has(Credentials.CLIENT_SECRET) && clientAuth == ClientAuth.HEADER) {
      request.header(
          "Authorization",
          TokenEndpoint.basic(
              given.get(Credentials.CLIENT_ID), given.get(Credentials.CLIENT_SECRET)));
    } else if (given.has(Credentials.CLIENT_SECRET) || grant != Grant.JWT_BEARER) {
      form.put("client_id", given.get(Credentials.CLIENT_ID));
      given.find(Credentials.CLIENT_SECRET).ifPresent(secret -> form.put("client_secret", secret));
    }
    return new TokenEndpoint(request.build(), form, params.render(account), placement);
  }

  private HttpUrl tokenUrl(Account account) {
    Optional<String> own = account.credentials().find(Credentials.TOKEN_URL);
    if (own.isPresent()) {
      return SettingException.blame(
          Credentials.TOKEN_URL, () -> TokenEndpoint.url("the address", own.get()));
    }
    return url(
        "token_url",
        tokenUrl.orElseThrow(
            () ->
                new SettingException(
                    Credentials.TOKEN_URL, "is required, as the manifest has no token_url")),
        account.variables());
  }

  private static void header(Request.Builder request, String name, String value) {
    try {
      request.header(name, value);
    } catch (IllegalArgumentException e) {
      // Its message quotes the value.
      throw new SettingException(
          Account.MANIFEST, "auth.token_headers." + name + ": is not a valid header");
    }
  }

  private static HttpUrl url(String key, Template template, Variables variables) {
    return Account.render(
        () ->
            TokenEndpoint.url(
                "auth." + key,
                template.text(
                    null,
                    variables,
                    value -> URLEncoder.encode(value, UTF_8).replace("+", "%20"))));
  }
}
