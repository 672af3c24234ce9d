package io.millrace.testing;

import io.millrace.testing.FakeApi.Request;
import io.millrace.testing.FakeApi.Response;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** An OAuth token endpoint whose refresh tokens work once. Reuse revokes every token. */
public final class RotatingTokens implements FakeApi.Handler {
  private final List<String> presented = new ArrayList<>();
  private final Set<String> spent = new HashSet<>();
  private String refreshToken;
  private String accessToken = "";
  private int issued;

  public RotatingTokens(String first) {
    refreshToken = first;
  }

  @Override
  public synchronized Response answer(Request request) {
    String token = String.valueOf(request.form("refresh_token"));
    presented.add(token);
    if (spent.contains(token)) {
      grantAnew("revoked");
    }
    if (!token.equals(refreshToken)) {
      return Response.status(400, "{\"error\":\"invalid_grant\"}");
    }
    spent.add(token);
    issued++;
    refreshToken = "rotated-refresh-" + issued;
    accessToken = "rotated-access-" + issued;
    return Response.json(
        "{\"access_token\":\"%s\",\"refresh_token\":\"%s\",\"expires_in\":3600}"
            .formatted(accessToken, refreshToken));
  }

  /** Whether a request to the API has the live access token. */
  public synchronized boolean admits(Request request) {
    return !accessToken.isEmpty()
        && ("Bearer " + accessToken).equals(request.headers().get("Authorization"));
  }

  public synchronized void expire() {
    accessToken = "";
  }

  /** What a user's new consent does: only this refresh token works from now on. */
  public synchronized void grantAnew(String token) {
    refreshToken = token;
    expire();
  }

  /** The refresh token of each request so far. */
  public synchronized List<String> presented() {
    return List.copyOf(presented);
  }
}
