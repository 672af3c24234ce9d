package io.millrace.transform.mapping;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.common.config.Node;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.apache.kafka.common.config.types.Password;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;

/** The steps that hide a value. */
final class Concealment {
  private static final int MAX_KEPT = 1000;

  private enum Algorithm {
    MD5("MD5"),
    SHA1("SHA-1"),
    SHA256("SHA-256"),
    SHA512("SHA-512");

    private final String digestName;

    Algorithm(String digestName) {
      this.digestName = digestName;
    }
  }

  private Concealment() {}

  /** Given a secret or none, the digest of the UTF-8 text in hexadecimal; with one, its HMAC. */
  static Function<Optional<Password>, Steps.Edit> hash(Node given) {
    Node options = Options.expand(given, "algorithm");
    if (options.fields().containsKey("secret")) {
      throw options
          .get("secret")
          .error("belongs in the setting hash.secret, since Connect logs the mapping");
    }
    Algorithm algorithm =
        options
            .allow("algorithm")
            .get("algorithm")
            .optional(
                node -> node.with(List.of(), node.text().replace("-", "")).choice(Algorithm.class))
            .orElse(Algorithm.SHA256);
    return secret -> {
      try {
        UnaryOperator<byte[]> digest = digest(algorithm, secret.map(Password::value).orElse(null));
        return text -> HexFormat.of().formatHex(digest.apply(text.getBytes(UTF_8)));
      } catch (GeneralSecurityException e) {
        throw new ConnectException("This Java runtime does not offer " + algorithm.digestName, e);
      }
    };
  }

  static Steps.Edit mask(Node options) {
    options.allow("keep_first", "keep_last", "with");
    int first = kept(options.get("keep_first"));
    int last = kept(options.get("keep_last"));
    String filler = Options.character(options.get("with"), "*");
    return text -> {
      int length = Options.length(text);
      if (length <= first + last) {
        return filler.repeat(length);
      }
      return text.substring(0, text.offsetByCodePoints(0, first))
          + filler.repeat(length - first - last)
          + text.substring(text.offsetByCodePoints(text.length(), -last));
    };
  }

  private static int kept(Node count) {
    return count.isPresent() ? count.number(0, MAX_KEPT) : 0;
  }

  private static UnaryOperator<byte[]> digest(Algorithm algorithm, @Nullable String secret)
      throws GeneralSecurityException {
    if (secret == null) {
      return MessageDigest.getInstance(algorithm.digestName)::digest;
    }
    Mac mac = Mac.getInstance("Hmac" + algorithm.name());
    mac.init(new SecretKeySpec(secret.getBytes(UTF_8), mac.getAlgorithm()));
    return mac::doFinal;
  }
}
