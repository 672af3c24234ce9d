package io.millrace.common.auth;

import io.millrace.common.config.Node;
import io.millrace.common.value.JsonWriter;
import java.time.Instant;
import java.util.Map;

/**
 * The tokens after {@code number} refreshes. The access token is for the {@code purpose} that was
 * asked for. {@code spendingSince} is 0 unless a refresh has begun and its outcome is not stored.
 */
record Generation(
    long number,
    String refreshToken,
    Rotation rotation,
    String accessToken,
    String purpose,
    Instant renewAt,
    long spendingSince) {
  static Generation first(String refreshToken, Rotation rotation) {
    return new Generation(0, refreshToken, rotation, "", "", Instant.EPOCH, 0);
  }

  static Generation parse(long number, String json) {
    Node fields = Node.parse(json);
    return new Generation(
        number,
        fields.get("refresh_token").text(),
        fields.get("rotation").choice(Rotation.class),
        fields.get("access_token").text(),
        fields.get("purpose").text(),
        Instant.ofEpochMilli(fields.get("renew_at").number()),
        fields.get("spending_since").number());
  }

  String json() {
    return JsonWriter.text(
        Map.of(
            "refresh_token", refreshToken,
            "rotation", rotation.name(),
            "access_token", accessToken,
            "purpose", purpose,
            "renew_at", renewAt.toEpochMilli(),
            "spending_since", spendingSince));
  }

  Generation spendingSince(long epochMs) {
    return new Generation(number, refreshToken, rotation, accessToken, purpose, renewAt, epochMs);
  }

  /** The same, but in need of a refresh. */
  Generation withoutAccess() {
    return new Generation(number, refreshToken, rotation, "", "", Instant.EPOCH, spendingSince);
  }

  /** A reply without a refresh token leaves the old one in force. */
  Generation next(LoginReply reply, String granted, String forPurpose) {
    String successor = reply.field("refresh_token").orElse(refreshToken);
    boolean rotates = rotation == Rotation.ROTATES || !successor.equals(refreshToken);
    return new Generation(
        number + 1,
        successor,
        rotates ? Rotation.ROTATES : Rotation.STAYS,
        granted,
        forPurpose,
        TokenEndpoint.renewal(reply),
        0);
  }

  @Override
  public String toString() {
    return "generation " + number;
  }
}
