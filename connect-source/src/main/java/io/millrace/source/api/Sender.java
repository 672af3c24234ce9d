package io.millrace.source.api;

import io.millrace.common.adapter.Exchange;
import io.millrace.common.format.Layout;
import io.millrace.common.http.Reply;
import okhttp3.Request;

/** Sends a request under an exchange's rules and limits, and returns the accepted reply. */
interface Sender {
  Reply send(Exchange exchange, Layout layout, Request request) throws InterruptedException;
}
