package io.millrace.common.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import javax.crypto.Cipher;
import javax.crypto.SecretKey;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.PBEKeySpec;
import javax.crypto.spec.SecretKeySpec;
import org.apache.kafka.connect.errors.ConnectException;

/** Encrypts text with {@code state.secret}, in AES-256-GCM, so that it opens only under its key. */
public final class Vault {
  private static final int NONCE_BYTES = 12;
  private static final int TAG_BITS = 128;
  private static final int ROUNDS = 100_000;
  private static final byte[] SALT = "io.millrace.state".getBytes(UTF_8);
  private static final SecureRandom RANDOM = new SecureRandom();
  // Deriving a key is slow by design, and a worker meets few secrets.
  private static final Map<String, SecretKey> KEYS = new ConcurrentHashMap<>();

  private final String secret;

  Vault(String secret) {
    this.secret = secret;
  }

  public String seal(String key, String text) {
    byte[] nonce = new byte[NONCE_BYTES];
    RANDOM.nextBytes(nonce);
    try {
      byte[] sealed = cipher(Cipher.ENCRYPT_MODE, key, nonce).doFinal(text.getBytes(UTF_8));
      return Base64.getEncoder()
          .encodeToString(
              ByteBuffer.allocate(NONCE_BYTES + sealed.length).put(nonce).put(sealed).array());
    } catch (GeneralSecurityException e) {
      throw new ConnectException("This JVM cannot encrypt state", e);
    }
  }

  public String open(String key, String sealed) {
    try {
      byte[] bytes = Base64.getDecoder().decode(sealed);
      Cipher cipher = cipher(Cipher.DECRYPT_MODE, key, bytes);
      return new String(cipher.doFinal(bytes, NONCE_BYTES, bytes.length - NONCE_BYTES), UTF_8);
    } catch (GeneralSecurityException | IllegalArgumentException e) {
      throw new ConnectException(
          "The stored token was not encrypted with this "
              + StateSettings.SECRET
              + "; bring back the earlier one, or set a new token",
          e);
    }
  }

  private Cipher cipher(int mode, String key, byte[] nonceFirst) throws GeneralSecurityException {
    Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
    cipher.init(
        mode,
        KEYS.computeIfAbsent(secret, Vault::derive),
        new GCMParameterSpec(TAG_BITS, nonceFirst, 0, NONCE_BYTES));
    cipher.updateAAD(key.getBytes(UTF_8));
    return cipher;
  }

  private static SecretKey derive(String secret) {
    try {
      SecretKey derived =
          SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256")
              .generateSecret(new PBEKeySpec(secret.toCharArray(), SALT, ROUNDS, 256));
      return new SecretKeySpec(derived.getEncoded(), "AES");
    } catch (GeneralSecurityException e) {
      throw new ConnectException("This JVM cannot encrypt state", e);
    }
  }
}
