package io.millrace.common.adapter;

import io.millrace.common.config.SettingException;
import io.millrace.common.config.Settings;
import io.millrace.common.config.Suggestions;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import org.apache.kafka.common.config.ConfigDef;

/** The settings {@code accounts} and {@code account.<id>.<setting>}. */
public final class Accounts {
  /** The record header that names an account. */
  public static final String HEADER = "millrace.account";

  public static final String SETTING = "accounts";

  static final String PREFIX = "account.";

  private static final Pattern OF_THE_API =
      Pattern.compile("(auth|param|ssl|rate)\\..+|base\\.url|proxy\\.url");

  private final ConfigDef definition;
  private final Set<String> others;

  /** An account may have its own settings of the API, and these {@code others}. */
  public Accounts(ConfigDef definition, String... others) {
    this.definition = definition;
    this.others = Set.of(others);
  }

  /**
   * Hands over each account's id with all the settings that hold for it. Where no accounts are
   * listed there is one, with an empty id.
   */
  public void forEach(
      Settings settings,
      Map<String, String> properties,
      BiConsumer<String, Map<String, String>> parser) {
    Map<String, String> common = new HashMap<>(properties);
    // With the list in them, each account's settings would take as long to parse as all accounts.
    common.keySet().removeIf(name -> name.startsWith(PREFIX) || name.equals(SETTING));
    ownSettings(settings, properties)
        .forEach(
            (account, own) -> {
              Map<String, String> merged = new HashMap<>(common);
              merged.putAll(own);
              try {
                parser.accept(account, merged);
              } catch (SettingException e) {
                // A setting that is wrong or missing for this account alone is the account's.
                boolean isOwn =
                    !account.isEmpty()
                        && (own.containsKey(e.setting()) || !common.containsKey(e.setting()))
                        && mayBeOwn(e.setting());
                throw isOwn ? e.under(PREFIX + account + ".") : e;
              }
            });
  }

  private Map<String, Map<String, String>> ownSettings(
      Settings settings, Map<String, String> properties) {
    Map<String, Map<String, String>> accounts = new LinkedHashMap<>();
    for (String id : settings.getList(SETTING)) {
      if (!id.matches("[\\w-]+")) {
        throw new SettingException(
            SETTING, "'" + id + "' is not an id of letters, digits, dashes and underscores");
      }
      accounts.put(id, new HashMap<>());
    }
    Settings.under(PREFIX, properties)
        .forEach(
            (name, value) -> {
              String id = name.substring(0, Math.max(0, name.indexOf('.')));
              String setting = name.substring(name.indexOf('.') + 1);
              Map<String, String> own = accounts.get(id);
              if (own == null) {
                throw new SettingException(
                    PREFIX + name,
                    "accounts does not list '"
                        + id
                        + "'; "
                        + Suggestions.hint(id, accounts.keySet()));
              }
              if (!setting.startsWith("param.") && !definition.names().contains(setting)) {
                throw new SettingException(
                    PREFIX + name,
                    "unknown setting; " + Suggestions.hint(setting, definition.names()));
              }
              if (!mayBeOwn(setting)) {
                throw new SettingException(
                    PREFIX + name, "holds for all accounts, and cannot be set for one");
              }
              own.put(setting, value);
            });
    return accounts.isEmpty() ? Map.of("", Map.of()) : accounts;
  }

  private boolean mayBeOwn(String setting) {
    return others.contains(setting) || OF_THE_API.matcher(setting).matches();
  }
}
