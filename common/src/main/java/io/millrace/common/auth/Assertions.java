package io.millrace.common.auth;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JOSEObjectType;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.JWSObject;
import com.nimbusds.jose.JWSSigner;
import com.nimbusds.jose.Payload;
import com.nimbusds.jose.crypto.ECDSASigner;
import com.nimbusds.jose.crypto.RSASSASigner;
import io.millrace.common.config.SettingException;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.interfaces.ECPrivateKey;
import java.security.spec.InvalidKeySpecException;
import java.security.spec.PKCS8EncodedKeySpec;
import java.time.Instant;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import okhttp3.HttpUrl;
import org.apache.kafka.connect.errors.ConnectException;

/** Signs the short-lived JWTs of the JWT bearer grant (RFC 7523). */
final class Assertions {
  // Short, as servers refuse one that would be good for long.
  private static final long LIFE_SECONDS = 180;
  private static final Pattern PEM =
      Pattern.compile("-----BEGIN PRIVATE KEY-----([^-]+)-----END PRIVATE KEY-----");

  private final JWSSigner signer;
  private final JWSHeader header;
  private final Map<String, Object> claims = new LinkedHashMap<>();

  Assertions(Credentials given, HttpUrl audience, Map<String, String> ownClaims) {
    signer = signer(given.get(Credentials.PRIVATE_KEY));
    header =
        new JWSHeader.Builder(
                signer instanceof ECDSASigner ec
                    ? ec.supportedECDSAAlgorithm()
                    : JWSAlgorithm.RS256)
            .type(JOSEObjectType.JWT)
            .keyID(given.find(Credentials.PRIVATE_KEY_ID).orElse(null))
            .build();
    String client = given.get(Credentials.CLIENT_ID);
    claims.put("iss", client);
    claims.put("sub", given.find(Credentials.USERNAME).orElse(client));
    claims.put("aud", audience.toString());
    claims.putAll(ownClaims);
  }

  String next() {
    long now = Instant.now().getEpochSecond();
    Map<String, Object> timed = new LinkedHashMap<>(claims);
    timed.put("iat", now);
    timed.put("exp", now + LIFE_SECONDS);
    timed.put("jti", UUID.randomUUID().toString());
    JWSObject jwt = new JWSObject(header, new Payload(timed));
    try {
      jwt.sign(signer);
    } catch (JOSEException e) {
      throw new ConnectException("Cannot sign with " + Credentials.PRIVATE_KEY, e);
    }
    return jwt.serialize();
  }

  private static JWSSigner signer(String text) {
    // A key that was copied out of a JSON file still has its line ends escaped.
    Matcher pem = PEM.matcher(text.replace("\\n", "\n"));
    if (!pem.find()) {
      throw new SettingException(
          Credentials.PRIVATE_KEY,
          "must be PEM that begins with BEGIN PRIVATE KEY; `openssl pkcs8 -topk8 -nocrypt` converts other keys");
    }
    try {
      return signer(new PKCS8EncodedKeySpec(Base64.getMimeDecoder().decode(pem.group(1))));
    } catch (GeneralSecurityException | JOSEException | IllegalArgumentException e) {
      throw new SettingException(
          Credentials.PRIVATE_KEY, "is neither an RSA key of 2048 bits or more nor an EC key");
    }
  }

  private static JWSSigner signer(PKCS8EncodedKeySpec key)
      throws GeneralSecurityException, JOSEException {
    try {
      return new RSASSASigner(KeyFactory.getInstance("RSA").generatePrivate(key));
    } catch (InvalidKeySpecException notRsa) {
      return new ECDSASigner((ECPrivateKey) KeyFactory.getInstance("EC").generatePrivate(key));
    }
  }
}
