package io.millrace.common.http;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import okhttp3.Dns;

/**
 * Keeps requests from link-local addresses, where a cloud hands out the worker's own credentials.
 * As a client's {@link Dns} it judges the very addresses that will be dialled.
 */
record LinkLocal(Dns names) implements Dns {
  private static final Pattern NUMERIC = Pattern.compile("(?:.*\\.)?(?:\\d+|0x\\p{XDigit}*)\\.?");
  private static final Pattern DOTTED_QUAD =
      Pattern.compile("(?:(?:0|[1-9]\\d{0,2})\\.){3}(?:0|[1-9]\\d{0,2})");
  // In hexadecimal: link-local IPv4 inside IPv6 (compatible, mapped, NAT64), and the address that
  // stands in for it on EC2's IPv6 networks.
  private static final Pattern IPV6_STAND_INS =
      Pattern.compile("(?:0{24}|0{20}ffff|0064ff9b0{16})a9fe.{4}|fd000ec20{20}0254");

  static boolean covers(InetAddress address) {
    return address.isLinkLocalAddress()
        || IPV6_STAND_INS.matcher(HexFormat.of().formatHex(address.getAddress())).matches();
  }

  @Override
  public List<InetAddress> lookup(String host) throws UnknownHostException {
    List<InetAddress> addresses = names.lookup(host);
    if (addresses.stream().anyMatch(LinkLocal::covers)) {
      throw new Refused(host + " is a link-local address");
    }
    return addresses;
  }

  /**
   * Judges what the client will not look up: an address in figures, and any name that it hands to a
   * proxy. A name that only the proxy knows is left to it.
   */
  void check(String host, boolean lookUpName) throws Refused {
    boolean isIpv6 = host.contains(":");
    boolean isIpv4 = !isIpv6 && NUMERIC.matcher(host).matches();
    if (isIpv4 && !DOTTED_QUAD.matcher(host).matches()) {
      // Programs disagree on what octal, hexadecimal and shortened forms mean.
      throw new Refused(host + " may be a link-local address in an unusual form");
    }
    try {
      if (isIpv4 || isIpv6 || lookUpName) {
        lookup(host);
      }
    } catch (Refused e) {
      throw e;
    } catch (UnknownHostException e) {
      // The request itself will say so, if it matters.
    }
  }

  /** Of the one type that a {@link Dns} may throw. */
  static final class Refused extends UnknownHostException {
    Refused(String message) {
      super(message);
    }
  }
}
