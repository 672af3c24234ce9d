package io.millrace.common.storage.backend;

import static java.util.stream.Collectors.joining;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import software.amazon.awssdk.awscore.AwsRequestOverrideConfiguration;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.Tag;
import software.amazon.awssdk.utils.http.SdkHttpUtils;

/** What an object has beside its bytes, as the headers with which it is created. */
record S3Traits(Map<String, String> headers) {
  static final S3Traits NONE = new S3Traits(Map.of());

  private static final String METADATA = "x-amz-meta-";
  private static final String ENCRYPTION = "x-amz-server-side-encryption";
  private static final Pattern KEPT =
      Pattern.compile(
          "content-(type|encoding|language|disposition)|cache-control|expires|x-amz-storage-class|x-amz-meta-.*");

  /**
   * A copy by parts gets none of the original's by itself. A key of KMS is kept within its bucket.
   */
  static S3Traits of(HeadObjectResponse original, List<Tag> tags, boolean staysInBucket) {
    boolean keepsKey = staysInBucket && original.ssekmsKeyId() != null;
    Map<String, String> headers = new HashMap<>();
    original
        .sdkHttpResponse()
        .forEachHeader(
            (given, values) -> {
              String name = given.toLowerCase(Locale.ROOT);
              String value = String.join(",", values);
              // A request's header holds only ASCII.
              if ((KEPT.matcher(name).matches() || (keepsKey && name.startsWith(ENCRYPTION)))
                  && value.matches("[ -~]*")) {
                headers.put(name, value);
              }
            });
    if (!tags.isEmpty()) {
      headers.put(
          "x-amz-tagging",
          tags.stream()
              .map(
                  tag ->
                      SdkHttpUtils.urlEncode(tag.key()) + "=" + SdkHttpUtils.urlEncode(tag.value()))
              .collect(joining("&")));
    }
    return new S3Traits(headers);
  }

  S3Traits withMetadata(String name, String value) {
    Map<String, String> more = new HashMap<>(headers);
    more.put(METADATA + name, value);
    return new S3Traits(more);
  }

  void addTo(AwsRequestOverrideConfiguration.Builder request) {
    headers.forEach(request::putHeader);
  }
}
