package io.millrace.common.auth;

import io.millrace.common.http.Login;
import io.millrace.common.http.Transport;
import io.millrace.common.secret.Redactor;
import io.millrace.common.task.TaskId;
import java.util.List;
import java.util.Map;
import okhttp3.Request;

/** OAuth's client credentials grant, for a client that has no manifest. */
public final class ClientCredentials {
  private final TokenEndpoint endpoint;
  private final Map<String, String> fields;
  private final List<String> secrets;

  /** Throws {@link IllegalArgumentException} for a wrong address. The scope may be empty. */
  public ClientCredentials(String tokenUrl, String id, String secret, String scope) {
    Request request =
        TokenEndpoint.request(TokenEndpoint.url("the address", tokenUrl))
            .header("Authorization", TokenEndpoint.basic(id, secret))
            .build();
    endpoint = new TokenEndpoint(request, Map.of(), Map.of(), Placement.BEARER);
    fields = scope.isEmpty() ? Map.of() : Map.of("scope", scope);
    secrets = List.of(secret, TokenEndpoint.basicLogin(id, secret));
  }

  /** The redactor learns the client's secret, and each token. */
  public Login open(Transport transport, TaskId owner, Redactor redactor) {
    secrets.forEach(redactor.learner());
    return endpoint.login(
        TokenEndpoint.CLIENT_CREDENTIALS, () -> fields, transport, owner, redactor);
  }
}
