package io.millrace.source.api;

import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/**
 * Which page to ask for.
 *
 * @param page the value of {@code $page}: a number or a token
 * @param link the address that the API gave for this page, if it gave one
 * @param seen how many records the pages before it held
 */
record Pointer(@Nullable Object page, @Nullable HttpUrl link, long seen) {}
