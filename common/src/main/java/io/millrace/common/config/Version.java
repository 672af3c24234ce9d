package io.millrace.common.config;

/** The version of this build, as every plugin reports it. */
public final class Version {
  public static final String CURRENT = Resources.text(Version.class, "version.txt").strip();

  private Version() {}
}
