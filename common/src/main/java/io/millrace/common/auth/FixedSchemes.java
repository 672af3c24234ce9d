package io.millrace.common.auth;

import io.millrace.common.config.Node;
import io.millrace.common.config.SettingException;
import io.millrace.common.http.Credential;
import java.util.List;
import java.util.function.Function;

/** The schemes whose credential comes straight from the settings. */
public final class FixedSchemes {
  public static final Scheme NONE = new Fixed(List.of(), given -> Credential.NONE);
  public static final Scheme BASIC =
      new Fixed(
          List.of(Credentials.USERNAME),
          given ->
              Credential.basic(
                  given.get(Credentials.USERNAME), given.find(Credentials.PASSWORD).orElse("")));

  private FixedSchemes() {}

  /** The node says where the token goes. */
  public static Scheme token(Node node) {
    Placement placement = Placement.parse(node);
    return new Fixed(
        List.of(Credentials.TOKEN),
        given ->
            SettingException.blame(
                Credentials.TOKEN, () -> placement.of(given.get(Credentials.TOKEN))));
  }

  private record Fixed(List<String> settings, Function<Credentials, Credential> credential)
      implements Scheme {
    @Override
    public List<String> needs(Credentials given) {
      return settings;
    }

    @Override
    public Opener bind(Account account) {
      return Opener.fixed(credential.apply(account.credentials()));
    }
  }
}
