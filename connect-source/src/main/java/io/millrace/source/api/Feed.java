package io.millrace.source.api;

import io.millrace.common.adapter.Read;
import io.millrace.common.expression.Variables;
import java.math.BigDecimal;
import java.util.Map;
import java.util.Optional;
import okhttp3.HttpUrl;

/**
 * One endpoint as a connector reads it. {@code variables} hold what is the same in each request.
 */
record Feed(
    String endpoint,
    Read read,
    HttpUrl home,
    Variables variables,
    Optional<BigDecimal> start,
    Map<String, String> partition,
    String topic) {}
