package io.millrace.common.http;

import java.util.List;
import java.util.function.Function;
import okhttp3.HttpUrl;

/** What holds for the requests of one endpoint: its origin, its rules and its limits. */
public record Route(HttpUrl home, Function<Reply, Verdict> rules, List<RateLimiter> limiters) {}
