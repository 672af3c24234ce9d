package io.millrace.common.auth;

/** What is known of whether a refresh spends its refresh token. */
enum Rotation {
  UNKNOWN,
  STAYS,
  ROTATES
}
