package io.millrace.common.storage.backend;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.utils.Md5Utils;

/** A new object, sent in parts once it outgrows one. Nobody sees it before {@link #complete}. */
final class S3Upload extends OutputStream {
  private static final Logger LOG = LoggerFactory.getLogger(S3Upload.class);
  // S3 takes 10,000 parts, of at least 5 MiB and at most 5 GiB.
  private static final int PART_BYTES = 8 << 20;
  private static final long COPIED_PART_BYTES = 1 << 30;
  private static final String TYPE = "application/octet-stream";

  private final S3Client client;
  private final S3Name name;
  private final S3Traits traits;
  private final List<CompletedPart> parts = new ArrayList<>();
  private byte[] buffer = new byte[0];
  private int size;
  private @Nullable String id;

  S3Upload(S3Client client, S3Name name, S3Traits traits) {
    this.client = client;
    this.name = name;
    this.traits = traits;
  }

  @Override
  public void write(int value) {
    write(new byte[] {(byte) value}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) {
    for (int done = 0; done < length; ) {
      if (size == PART_BYTES) {
        sendPart();
      }
      int count = Math.min(length - done, PART_BYTES - size);
      if (size + count > buffer.length) {
        buffer = Arrays.copyOf(buffer, Math.min(PART_BYTES, 2 * (size + count)));
      }
      System.arraycopy(bytes, offset + done, buffer, size, count);
      size += count;
      done += count;
    }
  }

  /**
   * Takes another object's bytes, which the store copies itself. A plain copy would stop at 5 GiB,
   * and few stores let it refuse to overwrite.
   */
  boolean completeAsCopy(S3Name source, HeadObjectResponse head) {
    if (head.contentLength() == 0) {
      return put();
    }
    String upload = begin();
    for (long from = 0; from < head.contentLength(); from += COPIED_PART_BYTES) {
      // Amazon refuses a range of a small object.
      String range =
          head.contentLength() <= COPIED_PART_BYTES
              ? null
              : "bytes="
                  + from
                  + "-"
                  + (Math.min(from + COPIED_PART_BYTES, head.contentLength()) - 1);
      addPart(
          client
              .uploadPartCopy(
                  request ->
                      request
                          .sourceBucket(source.bucket())
                          .sourceKey(source.key())
                          .copySourceIfMatch(head.eTag())
                          .copySourceRange(range)
                          .destinationBucket(name.bucket())
                          .destinationKey(name.key())
                          .uploadId(upload)
                          .partNumber(parts.size() + 1))
              .copyPartResult()
              .eTag());
    }
    return complete();
  }

  /** False if the name is taken. */
  boolean complete() {
    if (id == null) {
      return put();
    }
    if (size > 0) {
      sendPart();
    }
    boolean isMade =
        ifFree(
            () ->
                client.completeMultipartUpload(
                    request ->
                        request
                            .bucket(name.bucket())
                            .key(name.key())
                            .uploadId(id)
                            .ifNoneMatch("*")
                            .multipartUpload(upload -> upload.parts(parts))));
    id = isMade ? null : id;
    return isMade;
  }

  /** Frees the parts of an upload that was not completed. */
  void discard() {
    try {
      if (id != null) {
        client.abortMultipartUpload(
            request -> request.bucket(name.bucket()).key(name.key()).uploadId(id));
      }
    } catch (SdkException e) {
      LOG.debug("The parts of {} stay in the store", name);
    }
  }

  private boolean put() {
    return ifFree(
        () ->
            client.putObject(
                request ->
                    request
                        .bucket(name.bucket())
                        .key(name.key())
                        .contentType(TYPE)
                        .overrideConfiguration(traits::addTo)
                        .contentMD5(digest())
                        .ifNoneMatch("*"),
                buffered()));
  }

  private String begin() {
    String upload =
        client
            .createMultipartUpload(
                request ->
                    request
                        .bucket(name.bucket())
                        .key(name.key())
                        .contentType(TYPE)
                        .overrideConfiguration(traits::addTo))
            .uploadId();
    id = upload;
    return upload;
  }

  private void sendPart() {
    String upload = id == null ? begin() : id;
    addPart(
        client
            .uploadPart(
                request ->
                    request
                        .bucket(name.bucket())
                        .key(name.key())
                        .uploadId(upload)
                        .contentMD5(digest())
                        .partNumber(parts.size() + 1),
                buffered())
            .eTag());
    size = 0;
  }

  private void addPart(String tag) {
    parts.add(CompletedPart.builder().partNumber(parts.size() + 1).eTag(tag).build());
  }

  // The one checksum that every store knows. A bucket with Object Lock takes no upload without.
  private String digest() {
    try {
      return Md5Utils.md5AsBase64(new ByteArrayInputStream(buffer, 0, size));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private RequestBody buffered() {
    return RequestBody.fromContentProvider(
        () -> new ByteArrayInputStream(buffer, 0, size), size, TYPE);
  }

  private static boolean ifFree(Supplier<Object> request) {
    return S3Faults.unless(Set.of(S3Faults.PRECONDITION_FAILED), request).isPresent();
  }
}
